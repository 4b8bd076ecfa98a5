#pragma once

#include <memory>

#include "geometry/pose.hpp"
#include "geometry/primitive.hpp"
#include "scene/section.hpp"

namespace slosh {

class Mesh;
struct Surface;

/// A region of the scene. Cheap to copy, and safe to share between threads.
class Shape {
 public:
  /// `rotation` is about the box's centre.
  static Shape box(const Box& box, const Rotation& rotation = {});
  static Shape sphere(const Vec3d& center, double radius);
  static Shape cylinder(const Vec3d& from, const Vec3d& to, double radius);
  /// The half-space behind `normal`.
  static Shape plane(const Vec3d& point, const Vec3d& normal);
  static Shape of(Surface surface);
  /// A mesh from the same file, with another surface.
  Shape with(Surface surface) const;

  ShapeKind kind() const { return primitive_.kind; }
  /// Whether the shape is exactly its `bounds`.
  bool is_plain_box() const { return kind() == ShapeKind::box && pose_.rotation.v == Vec3d{}; }
  /// Those of a plane are infinite, but for the side that a plane across an axis closes.
  Box bounds() const { return bounds_; }
  /// To the nearest point of the surface; negative inside. An open mesh has no inside.
  double distance(const Vec3d& point) const { return nearest(point).distance; }
  /// For a mesh, much quicker than `distance`.
  bool contains(const Vec3d& point) const;
  /// The tangent plane at the nearest point. A mesh looks no farther than `limit`.
  Facing nearest(const Vec3d& point, double limit = HUGE_VAL) const;
  /// Whether the surface may pass through `box`. It errs towards yes.
  bool may_cross(const Box& box) const;
  /// m^3; infinite for a plane, and 0 for an open mesh. Parts that overlap count once.
  double volume() const;

  /// From the frame of `primitive` or `mesh` to the scene's.
  const Pose& pose() const { return pose_; }
  const Primitive& primitive() const { return primitive_; }
  /// Null for the other kinds.
  const Mesh* mesh() const { return mesh_.get(); }

  double rounding = 0;  ///< m by which the single precision of a mesh's file may have moved a vertex

 private:
  Shape(const Primitive& primitive, const Pose& pose, const Box& bounds)
      : primitive_(primitive), pose_(pose), bounds_(bounds) {}

  Primitive primitive_;
  Pose pose_;
  Box bounds_;
  std::shared_ptr<const Mesh> mesh_;
  double mesh_volume_ = 0;
};

/// As a scene would give it, for messages.
std::string point_text(const Vec3d& point);

/// Reads `shape` and the keys of that shape, for use as a region: a mesh must be closed. Given the particles'
/// `spacing`, a mesh sheds the triangles that they could not feel.
Shape read_shape(const Section& section, double spacing = 0);
/// The same, but a mesh may be open.
Shape read_shape_or_sheet(const Section& section, double spacing);
/// The same shape, but a mesh sheds the triangles that particles of that `spacing` could not feel.
Shape simplified(const Shape& shape, double spacing);

/// Refuses a shape that lies outside `tank`, or a mesh that dwarfs it or is far smaller than `spacing`, as a
/// mesh in other units is.
void require_in_tank(const Section& section, const Shape& shape, const Box& tank, double spacing = 0);

}  // namespace slosh
