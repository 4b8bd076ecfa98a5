#include "geometry/triangle_grid.hpp"

#include <algorithm>

#include "geometry/mesh.hpp"

namespace slosh {
namespace {

/// Triangles by their squared distance from a point, and their number.
using Ranking = std::vector<std::pair<double, int>>;

/// Cubic cells, as small as the reach if the triangles are many enough to be worth it.
TriangleGrid cells_round(const Mesh& mesh, double reach) {
  const double most_cells = std::clamp(128 * static_cast<double>(mesh.triangles().size()), 0x1p15, 0x1p22);
  TriangleGrid grid;
  grid.tree = mesh.tree();
  grid.reach = reach;
  grid.bounds = mesh.bounds().grown(reach);
  Vec3d counts;
  for (grid.cells_per_metre = 1 / reach;; grid.cells_per_metre *= 0.9) {
    for (int axis = 0; axis < 3; ++axis)
      counts[axis] = std::ceil(grid.bounds.size()[axis] * grid.cells_per_metre);
    if (counts.x * counts.y * counts.z <= most_cells) break;
  }
  grid.size = counts.as<int>();
  return grid;
}

/// Stops once it has found more than `most`.
void rank_triangles(const TriangleTree& tree, const Vec3d& point, double radius, std::size_t most,
                    Ranking& near) {
  near.clear();
  const auto in_reach = [&](const Box& box) {
    return near.size() <= most && TriangleTree::squared_distance(box, point) <= radius * radius;
  };
  tree.search(in_reach, [&](const Triangle& triangle) {
    if (!in_reach(triangle.bounds())) return;
    const Vec3d away = point - triangle.nearest(point);
    if (dot(away, away) <= radius * radius) near.emplace_back(dot(away, away), &triangle - tree.triangles);
  });
  std::ranges::sort(near);
}

/// Finds two planes that enclose the triangles, along their mean normal.
void enclose(const TriangleTree& tree, const Ranking& near, Patch& patch) {
  Vec3d sum;
  for (const auto& [distance2, number] : near) {
    const Vec3d span = tree.triangles[number].span();
    sum += dot(span, sum) < 0 ? -span : span;
  }
  if (norm(sum) > 0) patch.normal = sum / norm(sum);
  patch.low = HUGE_VAL;
  patch.high = -HUGE_VAL;
  for (const auto& [distance2, number] : near) {
    const Triangle& triangle = tree.triangles[number];
    for (const Vec3d& corner : {triangle.a, triangle.b, triangle.c}) {
      patch.low = std::min(patch.low, dot(corner, patch.normal));
      patch.high = std::max(patch.high, dot(corner, patch.normal));
    }
  }
}

}  // namespace

GriddedMesh::GriddedMesh(const Mesh& mesh, double reach) : grid(cells_round(mesh, reach)) {
  constexpr std::size_t most_members = 96;  // beyond that the tree is quicker
  const double radius = reach + std::sqrt(0.75) / grid.cells_per_metre;
  Ranking near;
  patch_numbers.resize(1UL * grid.size.x * grid.size.y * grid.size.z);
  for (int cell = 0; cell < std::ssize(patch_numbers); ++cell) {
    const Vec3<int> place{cell % grid.size.x, cell / grid.size.x % grid.size.y,
                          cell / grid.size.x / grid.size.y};
    const Vec3d center = grid.bounds.min + (place.as<double>() + Vec3d{0.5, 0.5, 0.5}) / grid.cells_per_metre;
    rank_triangles(grid.tree, center, radius, most_members, near);
    if (near.empty()) continue;

    Patch& patch = patches.emplace_back();
    patch_numbers[cell] = static_cast<int>(patches.size());
    patch.first = static_cast<int>(members.size());
    patch.count = near.size() > most_members ? Patch::too_many : static_cast<int>(near.size());
    if (patch.count == Patch::too_many) continue;
    enclose(grid.tree, near, patch);
    for (const auto& [distance2, number] : near) members.push_back(number);
  }
  grid.patch_numbers = patch_numbers.data();
  grid.patches = patches.data();
  grid.members = members.data();
}

}  // namespace slosh
