#include "geometry/mesh.hpp"

#include <algorithm>

#include "geometry/box_index.hpp"
#include "geometry/lines.hpp"
#include "geometry/parts.hpp"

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
  if (open_edges_ == 0) orient(seams.consistent);
  build_tree();
}

void Mesh::orient(bool consistent) {
  const std::vector<std::vector<unsigned>> parts = surface_.parts();
  const auto volume = [&](const std::vector<unsigned>& part) { return signed_volume(surface_, part); };
  const auto is_inward = [&](const std::vector<unsigned>& part) { return volume(part) < 0; };
  if (consistent && std::ranges::none_of(parts, is_inward)) return;
  if (consistent && std::ranges::all_of(parts, is_inward)) {
    for (Surface::Face& face : surface_.faces) std::swap(face[1], face[2]);
  } else if (parts.size() > 1) {
    surface_ = with_parts_oriented(surface_, Nesting::by_turn);
  } else {
    build_tree();
    const double nudge = 1e-9 * norm(bounds().size());
    for (Surface::Face& face : surface_.faces) {
      const Triangle triangle = surface_.triangle(face);
      const double length = norm(triangle.span());
      if (length > 0 && winding(triangle.center() + triangle.span() * (nudge / length)) % 2 != 0)
        std::swap(face[1], face[2]);
    }
  }
}

void Mesh::build_tree() {
  triangles_.clear();
  triangles_.reserve(surface_.faces.size());
  for (const Surface::Face& face : surface_.faces) triangles_.push_back(surface_.triangle(face));
  nodes_.clear();
  split(triangles_, 0, static_cast<int>(triangles_.size()), nodes_);
}

template <class Visit>
void Mesh::for_each_crossing(const Vec3d& point, const Vec3d& direction, double from, double to,
                             const Visit& visit) const {
  const auto is_hit = [&](const Box& box) {
    const auto [enter, leave] = passage_through(box, point, direction);
    return std::max(enter, from) <= std::min(leave, to) + 1e-12 * std::abs(leave);
  };
  tree().search(is_hit, [&](const Triangle& triangle) {
    const Triangle seen{triangle.a - point, triangle.b - point, triangle.c - point};
    const int side = side_of(seen.a, seen.b, direction);
    if (side != side_of(seen.b, seen.c, direction) || side != side_of(seen.c, seen.a, direction)) return;
    const double at = dot(seen.a, triangle.span()) / dot(direction, triangle.span());
    if (at > from && at < to) visit(Crossing{at, -side});
  });
}

std::vector<Mesh::Crossing> Mesh::crossings(const Vec3d& point, const Vec3d& direction, double from,
                                            double to) const {
  std::vector<Crossing> found;
  for_each_crossing(point, direction, from, to, [&](const Crossing& crossing) { found.push_back(crossing); });
  std::ranges::sort(found, {}, &Crossing::at);
  return found;
}

int Mesh::winding(const Vec3d& point) const {
  int turns = 0;
  for_each_crossing(point, oblique, 0, HUGE_VAL, [&](const Crossing& crossing) { turns -= crossing.turn; });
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
