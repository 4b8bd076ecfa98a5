#pragma once

#include <vector>

#include "geometry/primitive.hpp"
#include "geometry/surface.hpp"
#include "geometry/triangle_tree.hpp"

namespace slosh {

/// A surface made ready for queries. The faces of a closed one look outwards, however they were given.
class Mesh {
 public:
  explicit Mesh(Surface surface);

  const Surface& surface() const { return surface_; }
  const std::vector<TreeNode>& nodes() const { return nodes_; }
  const std::vector<Triangle>& triangles() const { return triangles_; }  ///< in the order of the tree
  TriangleTree tree() const { return {nodes_.data(), triangles_.data()}; }
  Box bounds() const { return nodes_[0].bounds; }

  /// The edges that belong to one face alone; none for a closed mesh.
  std::size_t open_edges() const { return open_edges_; }
  /// Never for an open mesh. Where closed parts overlap, their union counts.
  bool contains(const Vec3d& point) const;
  /// Whether a triangle may pass through `box`. It errs towards yes.
  bool may_cross(const Box& box) const;
  /// Where no triangle is within `limit`, the distance is that limit with its sign, and the normal is zero.
  Facing nearest(const Vec3d& point, double limit = HUGE_VAL) const;

  struct Crossing {
    double at = 0;  ///< the line is at point + at * direction
    int turn = 0;   ///< 1 against a face's normal, which is into a closed mesh; otherwise -1
  };
  /// Where a line crosses the surface between `from` and `to`, in that order.
  std::vector<Crossing> crossings(const Vec3d& point, const Vec3d& direction, double from = -HUGE_VAL,
                                  double to = HUGE_VAL) const;
  /// Whether the surface lies across the way between two points.
  bool blocks(const Vec3d& from, const Vec3d& to) const { return !crossings(from, to - from, 0, 1).empty(); }

 private:
  void build_tree();
  /// Turns the faces of a closed mesh outwards.
  void orient(bool consistent);
  template <class Visit>
  void for_each_crossing(const Vec3d& point, const Vec3d& direction, double from, double to,
                         const Visit& visit) const;
  /// Exits less entries along a ray from `point`.
  int winding(const Vec3d& point) const;

  Surface surface_;
  std::vector<TreeNode> nodes_;
  std::vector<Triangle> triangles_;
  std::size_t open_edges_ = 0;
};

}  // namespace slosh
