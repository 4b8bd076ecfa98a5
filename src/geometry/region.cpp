#include "geometry/region.hpp"

#include <algorithm>

#include "geometry/box_index.hpp"

namespace slosh {

Region::Region(Voxels voxels, std::vector<Mark> marks, std::optional<int> down)
    : voxels_(std::move(voxels)), marks_(std::move(marks)), down_(down), bounds_(voxels_.bounds()) {
  if (down && *down % 2 == 0) bounds_.min[*down / 2] = -HUGE_VAL;
  if (down && *down % 2 == 1) bounds_.max[*down / 2] = HUGE_VAL;
}

std::optional<bool> Region::plain_answer(const Box& box) const {
  if (!overlap(box, bounds_)) return false;
  if (voxels_.mesh_may_cross({box.min - voxels_.cell_size(), box.max + voxels_.cell_size()})) return {};
  const std::vector<int> cells = voxels_.near(box);
  const auto is_in = [&](int cell) { return marks_[cell] == Mark::in; };
  if (std::ranges::none_of(cells, is_in)) return false;
  if (std::ranges::all_of(cells, is_in) && bounds_.contains(box.min) && bounds_.contains(box.max))
    return true;
  return {};
}

bool Region::may_cross(const Box& box) const { return !plain_answer(box); }

bool Region::contains(const Vec3d& point) const {
  if (const auto answer = plain_answer({point, point})) return *answer;
  std::vector<std::pair<double, int>> cells;
  for (const int cell : voxels_.near({point, point})) {
    if (marks_[cell] != Mark::unknown) cells.emplace_back(norm(voxels_.center(cell) - point), cell);
  }
  std::ranges::sort(cells);
  for (const auto& [distance, cell] : cells) {
    if (!voxels_.mesh_blocks(point, voxels_.center(cell))) return marks_[cell] == Mark::in;
  }
  // In a corner too narrow for a cell.
  const Sight sight = voxels_.sight_from(point);
  return sight.count() >= 4 || (down_ && sight.along(*down_ ^ 1) && !sight.along(*down_));
}

std::vector<Vec3d> Region::points() const {
  std::vector<Vec3d> points;
  for (int cell = 0; cell < voxels_.count(); ++cell) {
    if (marks_[cell] == Mark::in) points.push_back(voxels_.center(cell));
  }
  return points;
}

}  // namespace slosh
