#include "fluid/start/wet_sides.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "bodies/containers.hpp"

namespace slosh {
namespace {

void keep_dry(const SolidsScene& solids, int number, Fill& fill) {
  const Solid& solid = solids.solids[number];
  const Basin& basin = solids.basin;
  const PlacedMesh mesh = solid.placed(basin);
  Box bounds = fill.bounds;
  for (int axis = 0; axis < 3; ++axis) {
    // What of the mesh lies beyond a periodic side is on the tank's other side.
    if (!basin.periodic[axis] ||
        (mesh.bounds().min[axis] >= basin.box.min[axis] && mesh.bounds().max[axis] <= basin.box.max[axis]))
      continue;
    bounds.min[axis] = mesh.tank.min[axis];
    bounds.max[axis] = mesh.tank.max[axis];
  }
  const Mobility mobility = solid.body             ? Mobility::free
                            : solid.motion.moves() ? Mobility::driven
                                                   : Mobility::fixed;
  std::optional<DrySide> side = find_dry_side(mesh, mobility, bounds, [&](const Vec3d& point) {
    return fill.covers(point - basin.periods_in(point - basin.box.center())) &&
           !solids.is_in_other_solid(point, number);
  });
  if (side)
    fill.dry.push_back(
        {number, side->is_ground, std::make_shared<SolidRegion>(basin, solid, std::move(side->region))});
}

/// Whether a solid keeps a fill out of some region that no other fill wets.
bool has_dry_side(const std::vector<Fill>& fills, int solid) {
  for (const Fill& fill : fills) {
    const auto side = std::ranges::find(fill.dry, solid, &Fill::Dry::solid);
    if (side == fill.dry.end()) continue;
    const std::vector<Vec3d> points = side->region->points();
    return std::ranges::none_of(fills, [&](const Fill& other) {
      return &other != &fill && overlap(other.bounds, fill.bounds) &&
             std::ranges::any_of(points,
                                 [&](const Vec3d& p) { return other.covers(p) && !other.is_dry_at(p); });
    });
  }
  return false;
}

void refuse_hole(const Section& section, const FluidScene& scene, int solid) {
  const Vec3d up = scene.solids->basin.up();
  double level = -HUGE_VAL;
  for (const Vec3d& point : scene.solids->solids[solid].hold->points()) {
    if (dot(point, up) > level &&
        std::ranges::any_of(scene.fills, [&](const Fill& fill) { return fill.covers(point); }))
      level = dot(point, up);
  }
  const std::optional<Vec3d> hole = find_hole(*scene.solids, solid, level - 0.01 * scene.spacing);
  if (!hole) return;
  section.fail("file",
               fmt::format("the container has a hole below its liquid, at {}; the file may be cut short "
                           "or damaged. close_holes = true would cap its holes, and leaks = true says "
                           "that they are meant",
                           point_text(*hole)));
}

}  // namespace

void find_wet_sides(const Section& root, FluidScene& scene) {
  const std::vector<Section> sections = root.sections("solid");
  const auto solids = std::make_shared<SolidsScene>(*scene.solids);
  scene.solids = solids;
  for (int number = 0; number < std::ssize(sections); ++number) {
    Solid& solid = solids->solids[number];
    if (solid.hold && solid.is_sheet() && !solid.leaks && scene.gravity != Vec3d{})
      refuse_hole(sections[number], scene, number);
    const bool may_be_dry =
        solid.shape.mesh() != nullptr && !solid.container && !solid.hold && !solid.flooded;
    for (Fill& fill : scene.fills) {
      if (may_be_dry && fill.shape) keep_dry(*solids, number, fill);
    }
    const bool is_dry_inside = has_dry_side(scene.fills, number);
    read_skin(sections[number], solids->basin, !is_dry_inside, solid);
    if (!may_be_dry) continue;
    const Box bounds = solid.placed(solids->basin).bounds();
    if (is_dry_inside ||
        std::ranges::none_of(scene.fills, [&](const Fill& fill) { return overlap(fill.bounds, bounds); }))
      displace_with_voids(solids->basin, solid);
  }
}

}  // namespace slosh
