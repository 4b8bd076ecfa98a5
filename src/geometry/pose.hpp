#pragma once

#include <numbers>

#include "domains/box.hpp"

namespace slosh {

inline constexpr double radians_per_degree = std::numbers::pi / 180;

/// Bit k of `index` picks the upper end along axis k.
inline Vec3d corner_of(const Box& box, unsigned index) {
  Vec3d corner;
  for (int axis = 0; axis < 3; ++axis)
    corner[axis] = (index >> axis) % 2 == 1 ? box.max[axis] : box.min[axis];
  return corner;
}

/// A unit quaternion.
struct Rotation {
  double w = 1;
  Vec3d v;

  /// About `turn`, by its length in radians.
  static Rotation about(const Vec3d& turn) {
    const double angle = norm(turn);
    if (angle == 0) return {};
    return {std::cos(angle / 2), turn * (std::sin(angle / 2) / angle)};
  }
  /// About the fixed axes x, then y, then z.
  static Rotation from_degrees(const Vec3d& angles) {
    const Vec3d a = angles * radians_per_degree;
    return about({0, 0, a.z}) * about({0, a.y, 0}) * about({a.x, 0, 0});
  }
  /// A turn that takes the z axis to the unit vector `direction`.
  static Rotation z_onto(const Vec3d& direction) {
    if (direction.z < -1 + 1e-14) return {0, {1, 0, 0}};
    return Rotation{1 + direction.z, {-direction.y, direction.x, 0}}.normalized();
  }

  /// The inverse of `about`.
  Vec3d turn() const {
    const double sine = norm(v);
    return sine == 0 ? Vec3d{} : v * (std::copysign(2.0, w) * std::atan2(sine, std::abs(w)) / sine);
  }
  /// The inverse of `from_degrees`.
  Vec3d degrees() const {
    const Vec3d x = (*this)({1, 0, 0});
    return Vec3d{std::atan2((*this)({0, 1, 0}).z, (*this)({0, 0, 1}).z),
                 std::atan2(-x.z, std::hypot(x.x, x.y)), std::atan2(x.y, x.x)} /
           radians_per_degree;
  }
  Rotation normalized() const {
    const double length = std::sqrt(w * w + dot(v, v));
    return {w / length, v / length};
  }

  SLOSH_FN Rotation inverse() const { return {w, -v}; }
  /// First `b`, then this.
  SLOSH_FN Rotation operator*(const Rotation& b) const {
    return {w * b.w - dot(v, b.v), w * b.v + b.w * v + cross(v, b.v)};
  }
  SLOSH_FN Vec3d operator()(const Vec3d& p) const { return p + 2 * cross(v, cross(v, p) + w * p); }
};

/// A rigid map: a rotation about the origin, then a shift.
struct Pose {
  Rotation rotation;
  Vec3d shift;

  static Pose turning(const Rotation& rotation, const Vec3d& pivot) {
    return {rotation, pivot - rotation(pivot)};
  }

  SLOSH_FN Vec3d operator()(const Vec3d& p) const { return rotation(p) + shift; }
  /// The point that this takes to `p`.
  SLOSH_FN Vec3d undo(const Vec3d& p) const { return rotation.inverse()(p - shift); }
  SLOSH_FN Pose inverse() const { return {rotation.inverse(), -rotation.inverse()(shift)}; }
  /// First `b`, then this.
  SLOSH_FN Pose operator*(const Pose& b) const { return {rotation * b.rotation, (*this)(b.shift)}; }

  /// The bounds of a finite box's image.
  Box operator()(const Box& box) const {
    Vec3d half;
    for (int axis = 0; axis < 3; ++axis) {
      Vec3d edge;
      edge[axis] = box.size()[axis] / 2;
      half += greater(rotation(edge), -rotation(edge));
    }
    const Vec3d center = (*this)(box.center());
    return {center - half, center + half};
  }
};

}  // namespace slosh
