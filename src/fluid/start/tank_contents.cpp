#include "fluid/start/tank_contents.hpp"

#include <algorithm>

#include "domains/hash.hpp"
#include "fluid/start/wet_sides.hpp"

namespace slosh {
namespace {

Basin basin_of(const FluidScene& scene) {
  Basin basin;
  basin.box = scene.tank.box;
  basin.spacing = scene.spacing;
  basin.clearance = 0.05 * scene.support();
  basin.gravity = scene.gravity;
  basin.density = scene.density;
  for (int axis = 0; axis < 3; ++axis) {
    basin.periodic[axis] = scene.tank.is_periodic(axis);
    basin.wall_below[axis] = scene.tank.faces[2UL * axis] == Face::wall;
    basin.wall_above[axis] = scene.tank.faces[2UL * axis + 1] == Face::wall;
  }
  return basin;
}

/// The share of a fill that lies outside the solids, from a sample of its sites.
double share_left(const FluidScene& scene, const Fill& fill) {
  constexpr std::int64_t samples = 20000;
  const std::int64_t stride = fill.id_count / samples + 1;
  double in_shape = 0;
  double left = 0;
  for (std::int64_t run = 0; (run + 1) * stride <= fill.id_count; ++run) {
    const Vec3d point = fill.sites.position(
        fill.sites.cell(run * stride + static_cast<std::int64_t>(scramble(run) % stride)));
    if (!fill.shape || !fill.shape->contains(point)) continue;
    in_shape += 1;
    if (scene.solids->has_room_at(point) && !fill.is_dry_at(point)) left += 1;
  }
  return in_shape > 0 ? left / in_shape : 1;
}

}  // namespace

void read_tank_contents(const Section& root, FluidScene& scene) {
  if (!scene.tank.exists()) {
    for (const char* key : {"solid", "emitter", "drain", "absorber"}) {
      if (root.has(key)) root.fail(key, "needs a [tank]; its faces may all be open");
    }
    return;
  }
  const double duration = root.section("run").number("duration", not_negative);
  scene.solids = std::make_shared<SolidsScene>(read_solids(root, basin_of(scene), duration));
  scene.flow = std::make_shared<OpenBoundaryScene>(read_open_boundaries(root, *scene.solids));

  const auto moves = [](const Solid& solid) { return solid.body || solid.motion.moves(); };
  if (scene.solver.boundary != BoundaryKind::analytic && std::ranges::any_of(scene.solids->solids, moves)) {
    root.section("solver").fail("boundary",
                                "boundary particles are fixed, but a solid moves: use \"analytic\"");
  }
}

void carve_fills(const Section& root, FluidScene& scene) {
  if (!scene.solids->solids.empty()) find_wet_sides(root, scene);
  refit_cut_fills(scene.fills, *scene.solids, scene.spacing);
  if (scene.solids->solids.empty()) return;
  for (Fill& fill : scene.fills) {
    if (!fill.shape) continue;
    const double share = share_left(scene, fill);
    fill.particles = std::round(fill.particles * share);
    // In plain PBF a lattice repacks itself a little closer, starting from wherever it is flawed. If that is
    // only where a solid cuts it, the denser liquid runs down the solid as a current; with flaws everywhere,
    // it repacks from the bottom up. This much adds a third of the compression that is allowed.
    if (share < 1 && scene.solver.is_plain())
      fill.jitter = 0.5 * std::sqrt(scene.solver.compression) * fill.sites.step.x;
  }
  if (!scene.fills.empty() && summarize(scene.fills).particles == 0) {
    root.section("fluid").fail(
        "fill",
        "all the liquid lies inside solids. A solid that is meant to hold it needs container = true, "
        "and a plane's normal points into the liquid");
  }
}

std::optional<Vec3d> place_among_solids(const FluidScene& scene, const Vec3d& position) {
  if (scene.solids->solids.empty()) return position;
  const double clearance = 0.01 * scene.support();
  const auto nearest = [&](const Vec3d& point) {
    return scene.solids->nearest(point + scene.origin, clearance);
  };
  if (!scene.solids->has_room_at(position + scene.origin)) return {};
  const Facing solid = nearest(position);
  if (solid.distance >= clearance) return position;
  const Vec3d moved = position + solid.normal * (2 * clearance - solid.distance);
  if (nearest(moved).distance < clearance || !scene.solids->has_room_at(moved + scene.origin)) return {};
  return moved;
}

}  // namespace slosh
