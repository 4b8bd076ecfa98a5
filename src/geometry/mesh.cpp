#include "geometry/mesh.hpp"

#include <algorithm>

#include "geometry/box_index.hpp"

namespace slosh {
namespace {

constexpr int leaf_size = 4;

/// Halves the triangles along their longest extent, and so on down.
void split(std::vector<Triangle>& triangles, int first, int count,
           std::vector<TreeNode>& nodes) {  // NOLINT(misc-no-recursion)
  const auto begin = triangles.begin() + first;
  const std::size_t index = nodes.size();
  Box bounds = Box::nothing();
  Box centers = Box::nothing();
  std::for_each(begin, begin + count, [&](const Triangle& triangle) {
    bounds = bounds.joined(triangle.bounds());
    centers = centers.joined({triangle.center(), triangle.center()});
  });
  nodes.push_back({bounds, 0, first, count <= leaf_size ? count : 0});
  if (count > leaf_size) {
    const Vec3d size = centers.size();
    const int wider = size.x >= size.y ? 0 : 1;
    const int axis = size[wider] >= size.z ? wider : 2;
    std::ranges::nth_element(begin, begin + count / 2, begin + count, {},
                             [axis](const Triangle& t) { return t.a[axis] + t.b[axis] + t.c[axis]; });
    split(triangles, first, count / 2, nodes);
    split(triangles, first + count / 2, count - count / 2, nodes);
  }
  nodes[index].after = static_cast<int>(nodes.size());
}

/// Which side of an edge a ray passes: 1 or -1. Swapping the ends exactly swaps the answer, even for a ray
/// through the edge, so that no ray slips between two triangles.
int side_of(const Vec3d& from, const Vec3d& to, const Vec3d& direction) {
  const bool in_order = std::tie(from.x, from.y, from.z) < std::tie(to.x, to.y, to.z);
  const bool left = dot(cross(in_order ? from : to, in_order ? to : from), direction) >= 0;
  return left == in_order ? 1 : -1;
}

}  // namespace

Mesh::Mesh(Surface surface) : surface_(std::move(surface)) {
  const Surface::Seams seams = surface_.seams();
  open_edges_ = seams.open_edges.size();
  build_tree();
  if (open_edges_ > 0) return;

  if (!seams.consistent) {
    const double nudge = 1e-9 * norm(bounds().size());
    for (Surface::Face& face : surface_.faces) {
      const Triangle triangle = surface_.triangle(face);
      const double length = norm(triangle.span());
      if (length > 0 && winding(triangle.center() + triangle.span() * (nudge / length)) % 2 != 0)
        std::swap(face[1], face[2]);
    }
    build_tree();
  } else if (volume() < 0) {
    for (Surface::Face& face : surface_.faces) std::swap(face[1], face[2]);
    for (Triangle& triangle : triangles_) std::swap(triangle.b, triangle.c);
  }
}

void Mesh::build_tree() {
  triangles_.clear();
  triangles_.reserve(surface_.faces.size());
  for (const Surface::Face& face : surface_.faces) triangles_.push_back(surface_.triangle(face));
  nodes_.clear();
  split(triangles_, 0, static_cast<int>(triangles_.size()), nodes_);
}

double Mesh::volume() const {
  if (open_edges_ > 0) return 0;
  double sum = 0;
  for (const Triangle& triangle : triangles_) sum += dot(triangle.a - bounds().center(), triangle.span());
  return sum / 6;
}

int Mesh::winding(const Vec3d& point) const {
  // No face of a drawn part is likely to lie along this.
  const Vec3d direction{0.8125367, 0.3547191, 0.4625573};
  const auto is_hit = [&](const Box& box) {
    double enter = 0;
    double leave = HUGE_VAL;
    for (int axis = 0; axis < 3; ++axis) {
      enter = std::max(enter, (box.min[axis] - point[axis]) / direction[axis]);
      leave = std::min(leave, (box.max[axis] - point[axis]) / direction[axis]);
    }
    return enter <= leave * (1 + 1e-12);
  };
  int turns = 0;
  tree().search(is_hit, [&](const Triangle& triangle) {
    const Triangle seen{triangle.a - point, triangle.b - point, triangle.c - point};
    const int side = side_of(seen.a, seen.b, direction);
    if (side != side_of(seen.b, seen.c, direction) || side != side_of(seen.c, seen.a, direction)) return;
    if (side * dot(seen.a, triangle.span()) > 0) turns += side;
  });
  return turns;
}

bool Mesh::contains(const Vec3d& point) const {
  return open_edges_ == 0 && bounds().contains(point) && winding(point) != 0;
}

bool Mesh::may_cross(const Box& box) const {
  const Box padded = box.grown(1e-9 * norm(bounds().size()));
  bool found = false;
  const auto meets = [&](const Box& other) { return !found && overlap(other, padded); };
  tree().search(meets, [&](const Triangle& triangle) {
    if (!meets(triangle.bounds())) return;
    const Vec3d span = triangle.span();
    found = std::abs(dot(padded.center() - triangle.a, span)) <= dot(padded.size(), greater(span, -span)) / 2;
  });
  return found;
}

Facing Mesh::nearest(const Vec3d& point, double limit) const {
  if (TriangleTree::squared_distance(bounds(), point) >= limit * limit) return {{}, limit};

  const Triangle* best = triangles_.data();
  double distance = limit;
  tree().nearest_first(point, distance, [&](const Triangle& triangle) {
    const double to_this = norm(point - triangle.nearest(point));
    if (to_this >= distance) return;
    distance = to_this;
    best = &triangle;
  });
  if (distance == 0) return {best->span() / std::max(norm(best->span()), 1e-300), 0};
  if (contains(point)) distance = -distance;
  if (std::abs(distance) == limit) return {{}, distance};
  return {(point - best->nearest(point)) / distance, distance};
}

}  // namespace slosh
