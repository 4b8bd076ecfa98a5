#include "geometry/shape.hpp"

#include "geometry/mesh.hpp"
#include "geometry/moments.hpp"

namespace slosh {

Shape Shape::box(const Box& box, const Rotation& rotation) {
  const Pose pose{rotation, box.center()};
  const Vec3d half = box.size() / 2;
  return {{ShapeKind::box, half}, pose, rotation.v == Vec3d{} ? box : pose(Box{-half, half})};
}

Shape Shape::sphere(const Vec3d& center, double radius) {
  return {{ShapeKind::sphere, {radius, radius, radius}}, {{}, center}, Box{center, center}.grown(radius)};
}

Shape Shape::cylinder(const Vec3d& from, const Vec3d& to, double radius) {
  const double length = norm(to - from);
  const Vec3d direction = (to - from) / length;
  Vec3d rim;
  for (int axis = 0; axis < 3; ++axis) {
    rim[axis] = radius * std::sqrt(greater(0.0, 1 - direction[axis] * direction[axis]));
  }
  return {{ShapeKind::cylinder, {radius, radius, length / 2}},
          {Rotation::z_onto(direction), (from + to) / 2},
          {lesser(from, to) - rim, greater(from, to) + rim}};
}

Shape Shape::plane(const Vec3d& point, const Vec3d& normal) {
  const Vec3d direction = normal / norm(normal);
  Box bounds = Box::everything();
  for (int axis = 0; axis < 3; ++axis) {
    if (normal[(axis + 1) % 3] != 0 || normal[(axis + 2) % 3] != 0) continue;
    (normal[axis] > 0 ? bounds.max : bounds.min)[axis] = point[axis];
  }
  return {{ShapeKind::plane, {}}, {Rotation::z_onto(direction), point}, bounds};
}

Shape Shape::of(Surface surface) {
  Shape shape({ShapeKind::mesh, {}}, {}, surface.bounds());
  shape.mesh_ = std::make_shared<const Mesh>(std::move(surface));
  if (shape.mesh_->open_edges() == 0) shape.mesh_volume_ = volume_moments(shape).volume;
  return shape;
}

Shape Shape::with(Surface surface) const {
  Shape shape = of(std::move(surface));
  shape.rounding = rounding;
  return shape;
}

bool Shape::contains(const Vec3d& point) const {
  return mesh_ ? mesh_->contains(point) : distance(point) < 0;
}

Facing Shape::nearest(const Vec3d& point, double limit) const {
  if (mesh_) return mesh_->nearest(point, limit);
  const Facing local = primitive_.nearest(pose_.undo(point));
  return {pose_.rotation(local.normal), local.distance};
}

bool Shape::may_cross(const Box& box) const {
  return mesh_ ? mesh_->may_cross(box) : std::abs(distance(box.center())) <= 0.501 * norm(box.size());
}

double Shape::volume() const {
  if (mesh_) return mesh_volume_;
  const Vec3d half = primitive_.half_size;
  const double octant = half.x * half.y * half.z;
  if (kind() == ShapeKind::box) return 8 * octant;
  if (kind() == ShapeKind::sphere) return 4 * std::numbers::pi / 3 * octant;
  return kind() == ShapeKind::cylinder ? 2 * std::numbers::pi * octant : HUGE_VAL;
}

}  // namespace slosh
