#include "geometry/tessellate.hpp"

#include <algorithm>

#include "geometry/mesh.hpp"

namespace slosh {
namespace {

constexpr int round_sides = 64;

/// Turns a profile of (radius, 0, height), listed from the bottom pole to the top one, about z.
Surface revolved(const std::vector<Vec3d>& profile) {
  Surface surface;
  for (const Vec3d& point : profile) {
    for (int k = 0; k < round_sides; ++k) {
      surface.vertices.push_back(Rotation::about({0, 0, 2 * std::numbers::pi * k / round_sides})(point));
    }
  }
  for (unsigned here = 0; here + round_sides < surface.vertices.size(); ++here) {
    const unsigned next = here - here % round_sides + (here + 1) % round_sides;
    surface.faces.push_back({here, next, next + round_sides});
    surface.faces.push_back({here, next + round_sides, here + round_sides});
  }
  surface.weld();
  return surface;
}

Surface sphere_surface(double radius) {
  std::vector<Vec3d> profile;
  for (int k = 0; k <= round_sides / 2; ++k) {
    const double angle = 2 * std::numbers::pi * k / round_sides;
    profile.push_back({k == round_sides / 2 ? 0 : radius * std::sin(angle), 0, -radius * std::cos(angle)});
  }
  return revolved(profile);
}

Surface box_surface(const Box& box) {
  Surface surface;
  for (unsigned index = 0; index < 8; ++index) surface.vertices.push_back(corner_of(box, index));
  for (int axis = 0; axis < 3; ++axis) {
    const unsigned across = 1U << axis;
    const unsigned u = 1U << (axis + 1) % 3;
    const unsigned v = 1U << (axis + 2) % 3;
    surface.faces.insert(surface.faces.end(),
                         {{0, v, u + v}, {0, u + v, u}, {across, across + u, 7}, {across, 7, across + v}});
  }
  return surface;
}

/// The polygon in which the plane z = 0 of `pose` cuts `box`, in the plane's frame.
Surface plane_surface(const Pose& pose, const Box& box) {
  Surface surface;
  Vec3d sum;
  for (unsigned index = 0; index < 8; ++index) {
    const Vec3d from = pose.inverse()(corner_of(box, index));
    for (const unsigned step : {1U, 2U, 4U}) {
      const Vec3d to = pose.inverse()(corner_of(box, index ^ step));
      if (from.z <= 0 && to.z > 0)
        sum += surface.vertices.emplace_back(from + (to - from) * (from.z / (from.z - to.z)));
    }
  }
  const Vec3d center = sum / static_cast<double>(std::max<std::size_t>(surface.vertices.size(), 1));
  std::ranges::sort(surface.vertices, {},
                    [&](const Vec3d& p) { return std::atan2(p.y - center.y, p.x - center.x); });
  for (unsigned k = 2; k < surface.vertices.size(); ++k) surface.faces.push_back({0, k - 1, k});
  return surface;
}

Surface local_surface(const Shape& shape, const Box& within) {
  const Vec3d half = shape.primitive().half_size;
  switch (shape.kind()) {
    case ShapeKind::box:
      return box_surface({-half, half});
    case ShapeKind::sphere:
      return sphere_surface(half.x);
    case ShapeKind::cylinder:
      return revolved({{0, 0, -half.z}, {half.x, 0, -half.z}, {half.x, 0, half.z}, {0, 0, half.z}});
    case ShapeKind::plane:
      return plane_surface(shape.pose(), within);
    default:
      return shape.mesh()->surface();
  }
}

}  // namespace

Surface tessellate(const Shape& shape, const Box& within) {
  Surface surface = local_surface(shape, within);
  for (Vec3d& vertex : surface.vertices) vertex = shape.pose()(vertex);
  return surface;
}

void for_each_piece(const Triangle& triangle, const Box& box,  // NOLINT(misc-no-recursion)
                    const std::function<void(const Triangle&)>& visit) {
  const Box bounds = triangle.bounds();
  for (int face = 0; face < 6; ++face) {
    const int axis = face / 2;
    const double level = face % 2 == 0 ? box.min[axis] : box.max[axis];
    if (!(bounds.min[axis] < level && level < bounds.max[axis])) continue;
    // Turn it until the plane cuts the edge from a to b.
    Triangle t = triangle;
    while (!(std::min(t.a[axis], t.b[axis]) < level && level < std::max(t.a[axis], t.b[axis])))
      t = {t.b, t.c, t.a};
    Vec3d cut = t.a + (t.b - t.a) * ((level - t.a[axis]) / (t.b[axis] - t.a[axis]));
    cut = lesser(greater(cut, bounds.min), bounds.max);  // or rounding could undo an earlier cut
    cut[axis] = level;
    for_each_piece({t.a, cut, t.c}, box, visit);
    for_each_piece({cut, t.b, t.c}, box, visit);
    return;
  }
  visit(triangle);
}

std::vector<Triangle> triangles_within(const Shape& shape, const Box& within) {
  const Surface surface = tessellate(shape, within);
  std::vector<Triangle> triangles;
  for (const Surface::Face& face : surface.faces) {
    for_each_piece(surface.triangle(face), within, [&](const Triangle& piece) {
      if (within.contains(piece.center()) && norm(piece.span()) > 0) triangles.push_back(piece);
    });
  }
  return triangles;
}

std::vector<Vec3d> points_on(const Triangle& triangle, double gap) {
  const int parts = 1 + static_cast<int>(norm(triangle.bounds().size()) / gap);
  std::vector<Vec3d> points;
  for (int i = 0; i <= parts; ++i) {
    for (int j = 0; i + j <= parts; ++j)
      points.push_back(triangle.a + ((triangle.b - triangle.a) * i + (triangle.c - triangle.a) * j) / parts);
  }
  return points;
}

}  // namespace slosh
