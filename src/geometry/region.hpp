#pragma once

#include <optional>

#include "geometry/voxels.hpp"

namespace slosh {

/// A part of space that a mesh bounds, as a flood fill found it. It follows the mesh exactly, and its cells
/// only across openings.
class Region {
 public:
  enum class Mark : std::uint8_t { unknown, out, in };

  /// With `down`, a direction of Sight, it is the ground under the mesh, and goes on below the cells.
  Region(Voxels voxels, std::vector<Mark> marks, std::optional<int> down = {});

  bool contains(const Vec3d& point) const;
  /// Whether `contains` may change within `box`. It errs towards yes.
  bool may_cross(const Box& box) const;
  /// The centres of the cells that are in it.
  std::vector<Vec3d> points() const;

 private:
  /// The answer for all of `box`, if it is far from the region's boundary.
  std::optional<bool> plain_answer(const Box& box) const;

  Voxels voxels_;
  std::vector<Mark> marks_;
  std::optional<int> down_;
  Box bounds_;
};

}  // namespace slosh
