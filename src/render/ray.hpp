#pragma once

#include "geometry/pose.hpp"

namespace slosh {

/// Linear red, green and blue. A display shows their square roots.
using Color = Vec3f;

inline constexpr float far_away = 1e30F;

template <class T>
SLOSH_FN T clamped(T value, T low, T high) {
  return lesser(greater(value, low), high);
}
SLOSH_FN float saturated(float value) { return clamped(value, 0.0F, 1.0F); }
/// Rises smoothly from 0 at `from` to 1 at `to`.
SLOSH_FN float smoothstep(float from, float to, float value) {
  const float s = saturated((value - from) / (to - from));
  return s * s * (3 - 2 * s);
}
template <class T>
SLOSH_FN T mix(const T& a, const T& b, float share) {
  return a + (b - a) * share;
}
SLOSH_FN Vec3f times(const Vec3f& a, const Vec3f& b) { return {a.x * b.x, a.y * b.y, a.z * b.z}; }
SLOSH_FN Vec3f unit(const Vec3f& a) { return a * (1 / sqrtf(dot(a, a) + 1e-30F)); }

/// The part of a ray between two distances.
struct Interval {
  float from = 0, to = far_away;

  SLOSH_FN bool empty() const { return !(from < to); }
  SLOSH_FN Interval within(const Interval& other) const {
    return {greater(from, other.from), lesser(to, other.to)};
  }
};

struct Ray {
  Vec3f origin, direction;
  Vec3f inverse_direction;  ///< 1 / direction, and finite

  SLOSH_FN Ray(const Vec3f& from, const Vec3f& along)
      : origin(from),
        direction(along),
        inverse_direction{inverse(along.x), inverse(along.y), inverse(along.z)} {}

  SLOSH_FN Vec3f at(float distance) const { return origin + direction * distance; }

  /// Where the ray's whole line is in a box.
  SLOSH_FN Interval through(const Vec3f& low, const Vec3f& high) const {
    const Vec3f a = times(low - origin, inverse_direction);
    const Vec3f b = times(high - origin, inverse_direction);
    const Vec3f in = lesser(a, b);
    const Vec3f out = greater(a, b);
    return {greater(in.x, greater(in.y, in.z)), lesser(out.x, lesser(out.y, out.z))};
  }

 private:
  static SLOSH_FN float inverse(float value) { return 1 / (fabsf(value) < 1e-12F ? 1e-12F : value); }
};

/// The outward normal of the face nearest to `point`, for a box about the origin.
SLOSH_FN Vec3f box_normal(const Vec3f& half_size, const Vec3f& point) {
  const Vec3f gap = greater(point, -point) - half_size;
  if (gap.x > gap.y && gap.x > gap.z) return {copysignf(1, point.x), 0, 0};
  return gap.y > gap.z ? Vec3f{0, copysignf(1, point.y), 0} : Vec3f{0, 0, copysignf(1, point.z)};
}

/// Pictures are drawn in the tank's frame, about its centre and in units of half its diagonal. Single
/// precision then serves a scene of any size and place.
struct RenderFrame {
  Pose from_scene;
  double unit = 1;  ///< m

  SLOSH_FN Vec3f operator()(const Vec3d& point) const { return (from_scene(point) * (1 / unit)).as<float>(); }
};

}  // namespace slosh
