#include "bodies/skin.hpp"

#include <algorithm>
#include <map>

#include "geometry/lines.hpp"
#include "geometry/mesh.hpp"
#include "geometry/tessellate.hpp"

namespace slosh {
namespace {

/// m: the integral of the mean curvature, which is half the sum of each edge's length times its bend.
double total_curvature(const Surface& surface, const Box& within) {
  std::vector<std::pair<std::array<unsigned, 2>, Vec3d>> spans;  // of the face to the left of each edge
  for (const Surface::Face& face : surface.faces) {
    for (int k = 0; k < 3; ++k)
      spans.push_back({{face[k], face[(k + 1) % 3]}, surface.triangle(face).span()});
  }
  const auto edge_of = [](const auto& entry) { return entry.first; };
  std::ranges::stable_sort(spans, {}, edge_of);
  double sum = 0;
  for (const auto& [edge, left] : spans) {
    const std::array back{edge[1], edge[0]};
    const auto right = std::ranges::lower_bound(spans, back, {}, edge_of);
    if (edge[0] > edge[1] || right == spans.end() || right->first != back) continue;
    const Vec3d along = surface.vertices[edge[1]] - surface.vertices[edge[0]];
    const auto [enter, leave] = passage_through(within, surface.vertices[edge[0]], along);
    const double length = norm(along) * (std::min(leave, 1.0) - std::max(enter, 0.0));
    if (length > 0)
      sum +=
          length * std::atan2(dot(cross(left, right->second), along), dot(left, right->second) * norm(along));
  }
  return std::max(sum / 2, 0.0);
}

}  // namespace

double mean_thickness(const Shape& shape) {
  const double area = shape.mesh() != nullptr ? shape.mesh()->surface().area() : tessellate(shape, {}).area();
  return 2 * shape.volume() / area;
}

BodySkin::BodySkin(const Shape& shape, const Box& within, const Vec3d& center, double depth, double spacing,
                   double density)
    : spacing_(spacing) {
  constexpr double patches_across = 10;
  const Box bounds = shape.bounds().clipped(within);
  const double patch_size = norm(bounds.size()) / patches_across;
  std::map<std::array<long, 6>, Patch> patches;  // by place and by the way that they face
  double area = 0;
  for (const Triangle& triangle : triangles_within(shape, within)) {
    const Vec3d normal = triangle.span() / norm(triangle.span());
    const std::vector<Vec3d> points = points_on(triangle, patch_size);
    const double part = norm(triangle.span()) / 2 / static_cast<double>(points.size());
    for (const Vec3d& point : points) {
      const Vec3d place = (point - bounds.center()) / patch_size;
      Patch& patch = patches[{std::lround(place.x), std::lround(place.y), std::lround(place.z),
                              std::lround(normal.x), std::lround(normal.y), std::lround(normal.z)}];
      patch.arm += (point + normal * (depth / 2) - center) * part;
      patch.share += part;
      area += part;
    }
  }
  for (const auto& [key, patch] : patches) patches_.push_back({patch.arm / patch.share, patch.share / area});

  // Steiner's formulas, for the volume within a distance of a surface and for the area at that distance.
  const double edges = total_curvature(tessellate(shape, {}), within);
  const double corners = bounds.size() == shape.bounds().size() ? 4 * std::numbers::pi : 0;
  full_mass_ = density * depth * (area + depth * (edges + depth * corners / 3));
  const double first_layer = depth + spacing / 2;
  full_film_ = film_layers * density * spacing * (area + first_layer * (2 * edges + first_layer * corners));
}

SkinLiquid BodySkin::liquid(const Matrix& film_mass, const Vec3d& gravity) const {
  if (patches_.empty() || film_mass.trace() <= 0) return {};
  const double wet_share = std::min(film_mass.trace() / full_film_, 1.0);
  const Vec3d up = gravity == Vec3d{} ? Vec3d{} : gravity / -norm(gravity);
  // The waterline is blurred over a spacing, as the particles' is.
  const auto wet_part = [&](const Patch& patch, double level) {
    return patch.share * std::clamp((level - dot(patch.arm, up)) / spacing_, 0.0, 1.0);
  };
  double low = HUGE_VAL;
  double high = -HUGE_VAL;
  for (const Patch& patch : patches_) {
    low = std::min(low, dot(patch.arm, up));
    high = std::max(high, dot(patch.arm, up) + spacing_);
  }
  for (int round = 0; round < 20 && wet_share < 1; ++round) {
    const double level = (low + high) / 2;
    double share = 0;
    for (const Patch& patch : patches_) share += wet_part(patch, level);
    (share < wet_share ? low : high) = level;
  }

  SkinLiquid liquid;
  for (const Patch& patch : patches_) {
    const double mass = full_mass_ * wet_part(patch, high);
    liquid.mass += mass;
    liquid.moment += patch.arm * mass;
    liquid.inertia =
        liquid.inertia + (Matrix::scalar(dot(patch.arm, patch.arm)) - Matrix::outer(patch.arm)) * mass;
  }
  return liquid;
}

}  // namespace slosh
