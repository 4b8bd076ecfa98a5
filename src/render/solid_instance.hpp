#pragma once

#include "geometry/primitive.hpp"
#include "geometry/triangle_tree.hpp"
#include "render/ray.hpp"

namespace slosh {

/// Where a ray ends.
struct Hit {
  float distance = far_away;
  Vec3f normal;
};

/// A posed solid, for ray casting. Of a container only the far side shows, so that one can look in.
struct SolidInstance {
  Primitive primitive;
  TriangleTree tree;  ///< of a mesh
  Pose to_shape;      ///< from the RenderFrame, scaled to metres
  double unit = 1;    ///< m
  Vec3f low, high;    ///< nothing outside this box of the RenderFrame is drawn
  bool container = false;
  Color color;

  /// Shortens `hit` if the solid comes first, and says whether it did.
  SLOSH_FN bool intersect(const Ray& ray, Hit& hit) const {
    const Interval shown = ray.through(low, high).within({0, hit.distance});
    if (shown.empty()) return false;
    // Starting at the box keeps the numbers small.
    const Vec3d origin = to_shape(ray.at(shown.from).as<double>() * unit);
    const Vec3d direction = to_shape.rotation(ray.direction.as<double>());
    const double reach = (shown.to - shown.from) * unit;
    const Facing found = primitive.kind == ShapeKind::mesh ? intersect_mesh(origin, direction, reach)
                                                           : intersect_primitive(origin, direction);
    if (!(found.distance < reach)) return false;

    hit.distance = shown.from + static_cast<float>(found.distance / unit);
    hit.normal = found.distance > 0 ? to_shape.rotation.inverse()(found.normal).as<float>()
                                    : box_normal((high - low) / 2, ray.at(shown.from) - (high + low) / 2);
    if (dot(hit.normal, ray.direction) > 0) hit.normal = -hit.normal;
    return true;
  }

 private:
  struct Span {
    double from = -HUGE_VAL, to = HUGE_VAL;

    /// Keeps the part where low < start + t * rate < high.
    SLOSH_FN void clip(double start, double rate, double low, double high) {
      const double inverse_direction = 1 / (rate == 0 ? 1e-100 : rate);
      const double a = (low - start) * inverse_direction;
      const double b = (high - start) * inverse_direction;
      from = greater(from, lesser(a, b));
      to = lesser(to, greater(a, b));
    }
    /// Keeps the part where |start + t * rate| < radius.
    SLOSH_FN void clip(const Vec3d& start, const Vec3d& rate, double radius) {
      const double square = greater(dot(rate, rate), 1e-100);
      const double middle = -dot(start, rate) / square;
      const Vec3d nearest = start + rate * middle;
      const double half = sqrt(greater(radius * radius - dot(nearest, nearest), 0.0) / square);
      from = greater(from, middle - half);
      to = lesser(to, middle + half);
    }
    SLOSH_FN bool empty() const { return !(greater(from, 0.0) < to); }
  };

  SLOSH_FN Facing intersect_primitive(const Vec3d& origin, const Vec3d& direction) const {
    const Vec3d& half = primitive.half_size;
    Span inside;
    if (primitive.kind == ShapeKind::plane) {
      inside.clip(origin.z, direction.z, -HUGE_VAL, 0);
    } else if (primitive.kind == ShapeKind::sphere) {
      inside.clip(origin, direction, half.x);
    } else if (primitive.kind == ShapeKind::cylinder) {
      inside.clip({origin.x, origin.y, 0}, {direction.x, direction.y, 0}, half.x);
      inside.clip(origin.z, direction.z, -half.z, half.z);
    } else {
      for (int axis = 0; axis < 3; ++axis)
        inside.clip(origin[axis], direction[axis], -half[axis], half[axis]);
    }
    if (inside.empty()) return {{}, HUGE_VAL};
    const double distance = container ? inside.to : greater(inside.from, 0.0);
    return {primitive.nearest(origin + direction * (distance - 1e-7 * unit)).normal, distance};
  }

  SLOSH_FN Facing intersect_mesh(const Vec3d& origin, const Vec3d& direction, double reach) const {
    Facing first{{}, reach};
    tree.search(
        [&](const Box& box) {
          Span inside{0, first.distance};
          const Box padded = box.grown(1e-9 * unit);  // a flat box must not be missed
          for (int axis = 0; axis < 3; ++axis) {
            inside.clip(origin[axis], direction[axis], padded.min[axis], padded.max[axis]);
          }
          return !inside.empty();
        },
        [&](const Triangle& triangle) {
          const Vec3d span = triangle.span();
          const double approach = dot(span, direction);
          const double distance = dot(span, triangle.a - origin) / approach;
          if (!(distance > 0 && distance < first.distance) || (container && approach < 0)) return;
          const Vec3d point = origin + direction * distance;
          const Vec3d a = triangle.a - point, b = triangle.b - point, c = triangle.c - point;
          if (dot(cross(a, b), span) < 0 || dot(cross(b, c), span) < 0 || dot(cross(c, a), span) < 0) return;
          first = {span / norm(span), distance};
        });
    return first;
  }
};

}  // namespace slosh
