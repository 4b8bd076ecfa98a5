#pragma once

#include <vector>

#include "geometry/triangle_tree.hpp"

namespace slosh {

class Mesh;

/// The triangles within reach of a cell of a TriangleGrid.
struct Patch {
  static constexpr int too_many = -1;

  /// They all lie between two planes, at `low` and `high` along `normal`.
  Vec3d normal;
  double low = 0, high = 0;
  int first = 0;  ///< among the grid's members
  int count = 0;  ///< or `too_many` to list
};

/// Answers questions about the surroundings of a point, up to `reach` away, without a walk down the tree. Its
/// size follows the count of triangles. It lies in host or device memory, which it does not own.
struct TriangleGrid {
  TriangleTree tree;
  double reach = 0;
  Box bounds = Box::nothing();
  double cells_per_metre = 0;
  Vec3<int> size;
  const int* patch_numbers = nullptr;  ///< of each cell, from 1; 0 if no triangle is within reach
  const Patch* patches = nullptr;
  const int* members = nullptr;  ///< numbers of triangles; those of a patch begin with the nearest

  /// At most the distance to the surface, and at most `reach`.
  SLOSH_FN double clearance(const Vec3d& point) const {
    const Patch* patch = patch_at(point);
    if (patch == nullptr) return reach;
    const double height = dot(point, patch->normal);
    return lesser(greater(height - patch->high, patch->low - height), reach);
  }

  /// Visits at least those triangles that lie within `radius` of `point`, and whose boxes all satisfy
  /// `enter`.
  template <class Enter, class Visit>
  SLOSH_FN void search(const Vec3d& point, double radius, const Enter& enter, const Visit& visit) const {
    const Patch* patch = patch_at(point);
    if (radius > reach || (patch != nullptr && patch->count == Patch::too_many))
      return tree.search(enter, visit);
    if (patch == nullptr) return;
    for (int k = patch->first; k < patch->first + patch->count; ++k) visit(tree.triangles[members[k]]);
  }

 private:
  SLOSH_FN const Patch* patch_at(const Vec3d& point) const {
    if (!bounds.contains(point)) return nullptr;
    const Vec3<int> cell =
        lesser(((point - bounds.min) * cells_per_metre).as<int>(), size - Vec3<int>{1, 1, 1});
    const int number = patch_numbers[(cell.z * size.y + cell.y) * size.x + cell.x];
    return number == 0 ? nullptr : patches + (number - 1);
  }
};

/// The arrays of a TriangleGrid, on the host.
struct GriddedMesh {
  /// `mesh` must outlive this.
  GriddedMesh(const Mesh& mesh, double reach);
  GriddedMesh(const GriddedMesh&) = delete;
  GriddedMesh& operator=(const GriddedMesh&) = delete;
  ~GriddedMesh() = default;

  std::vector<int> patch_numbers, members;
  std::vector<Patch> patches;
  TriangleGrid grid;  ///< which points at them
};

}  // namespace slosh
