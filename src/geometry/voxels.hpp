#pragma once

#include <cstdint>
#include <functional>
#include <vector>

#include "geometry/shape.hpp"

namespace slosh {

/// The directions in which a point has a mesh in sight. Like a tank's faces, they are numbered 2 * axis for
/// the lower one, and one more for the upper.
struct Sight {
  std::uint8_t bits = 0;

  bool along(int direction) const { return (bits >> direction) % 2 == 1; }
  bool both_ways(int axis) const { return along(2 * axis) && along(2 * axis + 1); }
  int count() const;
};

/// A grid of cells round a mesh, for flood fills that the mesh stops. Its cost does not grow with the
/// particles: cells are coarser than asked once there would be more than 96 along an axis.
class Voxels {
 public:
  /// `pose` places `shape`, which is a mesh. Cells of about `size` (m) fill `box`, and one more layer, the
  /// margin, lies round it.
  Voxels(const Shape& shape, const Pose& pose, const Box& box, double size);

  int count() const { return static_cast<int>(cells_.size()); }
  const Vec3d& cell_size() const { return step_; }
  Vec3d center(int cell) const { return center(place(cell)); }
  Sight sight(int cell) const { return cells_[cell].sight; }
  /// Whether the centre lies inside a closed mesh.
  bool in_mesh(int cell) const { return cells_[cell].in_mesh; }
  bool in_margin(int cell, int direction) const;

  /// Floods breadth first from the cells of `queue`. `enter(from, to)` marks a cell, and says if it did.
  void flood(std::vector<int> queue, const std::function<bool(int, int)>& enter) const;

  /// The cells that `box` reaches, and those next to them. A box beyond the grid reaches its margin.
  std::vector<int> near(const Box& box) const;
  Box bounds() const { return {corner_, center(size_) - step_ / 2}; }

  Sight sight_from(const Vec3d& point) const;
  bool mesh_blocks(const Vec3d& from, const Vec3d& to) const;
  bool mesh_may_cross(const Box& box) const { return shape_.may_cross(to_mesh_(box)); }

 private:
  struct Cell {
    Sight sight;
    std::uint8_t walls = 0;  ///< a bit for each axis along which the mesh lies before the next cell
    bool in_mesh = false;
  };

  Vec3<int> place(int cell) const {
    return {cell % size_.x, cell / size_.x % size_.y, cell / size_.x / size_.y};
  }
  Vec3d center(const Vec3<int>& place) const;
  void scan_line(int first, int axis);

  Shape shape_;
  Pose to_mesh_;
  Vec3d corner_, step_;
  Vec3<int> size_, stride_;
  std::vector<Cell> cells_;
};

}  // namespace slosh
