#include "geometry/voxels.hpp"

#include <algorithm>
#include <bit>

#include "geometry/mesh.hpp"

namespace slosh {
namespace {

Vec3d unit_along(int axis) {
  Vec3d unit;
  unit[axis] = 1;
  return unit;
}

}  // namespace

int Sight::count() const { return std::popcount(bits); }

Voxels::Voxels(const Shape& shape, const Pose& pose, const Box& box, double size)
    : shape_(shape), to_mesh_(pose.inverse()) {
  constexpr double most_across = 96;
  // A little off round numbers, where the faces and edges of a drawn part would be.
  constexpr Vec3d offset{1.379e-4, -2.288e-4, 0.731e-4};
  for (int axis = 0; axis < 3; ++axis) {
    const double length = std::max(box.size()[axis], 0.01 * size);
    const double across = std::clamp(std::round(length / size), 2.0, most_across);
    step_[axis] = std::max(length / across, size / 4);
    corner_[axis] = box.center()[axis] - (across / 2 + 1 + offset[axis]) * step_[axis];
    size_[axis] = static_cast<int>(across) + 2;
  }
  stride_ = {1, size_.x, size_.x * size_.y};
  cells_.resize(1UL * stride_.z * size_.z);
  for (int cell = 0; cell < count(); ++cell) {
    for (int axis = 0; axis < 3; ++axis) {
      if (in_margin(cell, 2 * axis)) scan_line(cell, axis);
    }
  }
}

void Voxels::scan_line(int first, int axis) {
  const Mesh& mesh = *shape_.mesh();
  const auto crossings = mesh.crossings(to_mesh_(center(first)), to_mesh_.rotation(unit_along(axis)));
  auto next = crossings.begin();
  int winding = 0;
  for (int k = 0; k < size_[axis]; ++k) {
    for (; next != crossings.end() && next->at < k * step_[axis]; ++next) winding += next->turn;
    Cell& cell = cells_[first + k * stride_[axis]];
    if (next != crossings.begin()) cell.sight.bits |= 1U << 2 * axis;
    if (next != crossings.end()) cell.sight.bits |= 2U << 2 * axis;
    if (next != crossings.end() && next->at < (k + 1) * step_[axis]) cell.walls |= 1U << axis;
    if (winding != 0 && mesh.open_edges() == 0) cell.in_mesh = true;
  }
}

Vec3d Voxels::center(const Vec3<int>& place) const {
  return corner_ + Vec3d{(place.x + 0.5) * step_.x, (place.y + 0.5) * step_.y, (place.z + 0.5) * step_.z};
}

bool Voxels::in_margin(int cell, int direction) const {
  return place(cell)[direction / 2] == (direction % 2 == 0 ? 0 : size_[direction / 2] - 1);
}

void Voxels::flood(std::vector<int> queue, const std::function<bool(int, int)>& enter) const {
  for (std::size_t k = 0; k < queue.size(); ++k) {
    const int from = queue[k];
    for (int direction = 0; direction < 6; ++direction) {
      if (in_margin(from, direction)) continue;
      const int axis = direction / 2;
      const int to = from + (direction % 2 == 0 ? -stride_[axis] : stride_[axis]);
      if ((cells_[std::min(from, to)].walls >> axis) % 2 == 0 && enter(from, to)) queue.push_back(to);
    }
  }
}

std::vector<int> Voxels::near(const Box& box) const {
  Vec3<int> first;
  Vec3<int> last;
  for (int axis = 0; axis < 3; ++axis) {
    const auto place_of = [&](double x, int more) {
      return static_cast<int>(
          std::clamp(std::floor((x - corner_[axis]) / step_[axis]) + more, 0.0, size_[axis] - 1.0));
    };
    first[axis] = place_of(box.min[axis], -1);
    last[axis] = place_of(box.max[axis], 1);
  }
  std::vector<int> cells;
  for (Vec3<int> at = first; at.z <= last.z; ++at.z) {
    for (at.y = first.y; at.y <= last.y; ++at.y) {
      for (at.x = first.x; at.x <= last.x; ++at.x) cells.push_back(dot(at, stride_));
    }
  }
  return cells;
}

Sight Voxels::sight_from(const Vec3d& point) const {
  Sight sight;
  for (int axis = 0; axis < 3; ++axis) {
    for (const auto& crossing :
         shape_.mesh()->crossings(to_mesh_(point), to_mesh_.rotation(unit_along(axis))))
      sight.bits |= (crossing.at < 0 ? 1U : 2U) << 2 * axis;
  }
  return sight;
}

bool Voxels::mesh_blocks(const Vec3d& from, const Vec3d& to) const {
  return shape_.mesh()->blocks(to_mesh_(from), to_mesh_(to));
}

}  // namespace slosh
