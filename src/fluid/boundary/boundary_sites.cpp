#include "fluid/boundary/boundary_sites.hpp"

namespace slosh {
namespace {

/// A lattice that fits the tank, with one more layer behind each wall and a kernel's reach past its other
/// faces.
Sites sites_around(const FluidScene& scene) {
  Sites sites;
  for (int axis = 0; axis < 3; ++axis) {
    const double length = scene.tank.box.size()[axis];
    const std::int64_t count = std::max(1LL, std::llround(length / scene.solver.boundary_spacing));
    sites.step[axis] = length / static_cast<double>(count);
    const auto layers = [&](int face) {
      return scene.tank.faces[face] == Face::wall ? 1
                                                  : std::llround(2 * scene.support() / sites.step[axis]) + 1;
    };
    sites.first[axis] = -layers(2 * axis);
    sites.end[axis] = count + layers(2 * axis + 1);
  }
  return sites;
}

/// The particle that a site gives, or else how far away the next one is at least.
struct Verdict {
  std::optional<Vec3d> particle;
  double clearance = 0;
};

Verdict judge(const FluidScene& scene, const Vec3d& site) {
  const double offset = scene.solver.boundary_offset;
  const Vec3d size = scene.tank.box.size();
  Vec3d behind = site;
  bool is_behind = false;
  for (int face = 0; face < face_count; ++face) {
    const int axis = face / 2;
    if (scene.tank.faces[face] != Face::wall || (face % 2 == 0 ? site[axis] > 0 : site[axis] < size[axis]))
      continue;
    behind[axis] = face % 2 == 0 ? -offset : size[axis] + offset;
    is_behind = true;
  }
  if (is_behind) return {behind};
  const double step = scene.solver.boundary_spacing;
  const auto solid_at = [&](const Vec3d& point) {
    return scene.solids->nearest(point + scene.origin, size.x + step);
  };
  const Facing solid = solid_at(site);
  // The band leans inwards, so that of two layers at half a step it takes the one in the solid.
  if (solid.distance <= -0.51 * step || solid.distance > 0.49 * step) {
    return {{}, std::min(size.x - site.x, std::abs(solid.distance) - 0.51 * step)};
  }
  const Vec3d on_surface = site - solid.normal * solid.distance;
  const Vec3d inside = on_surface - solid.normal * offset;
  return {solid_at(inside).distance < 1e-6 * step ? inside : on_surface};  // a thin solid has no room behind
}

}  // namespace

HostArrays lay_boundary_particles(const FluidScene& scene, const Box& region) {
  const Sites all = sites_around(scene);
  const Sites near =
      all.within(region.grown(2 * scene.solver.boundary_spacing + scene.solver.boundary_offset));
  std::vector<std::int64_t> ids;
  std::vector<Vec3d> positions;
  for (Index3 cell = near.first; cell.z < near.end.z; ++cell.z) {
    for (cell.y = near.first.y; cell.y < near.end.y; ++cell.y) {
      for (cell.x = near.first.x; cell.x < near.end.x; ++cell.x) {
        const Verdict verdict = judge(scene, all.position(cell));
        if (verdict.particle) {
          ids.push_back(all.number(cell));
          positions.push_back(*verdict.particle);
        }
        cell.x += std::max<std::int64_t>(static_cast<std::int64_t>(verdict.clearance / all.step.x) - 1, 0);
      }
    }
  }
  return {HostArray::from("id", std::move(ids)), HostArray::from("position", std::move(positions))};
}

}  // namespace slosh
