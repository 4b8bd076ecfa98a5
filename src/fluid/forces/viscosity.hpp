#pragma once

// The default liquid's viscosity: Morris's Laplacian, with the term that leaves a surface free of stress. It
// is explicit, and takes as many substeps as it needs.

#include "fluid/pressure/projection.hpp"

namespace slosh {

/// The change of `velocity` that no-slip walls make in a substep, which is recorded as their load. The stress
/// is laminar, or that of Werner and Wengle's wall law where the boundary layer is too thin to resolve.
SLOSH_FN Vector wall_friction(const Surroundings& around, const NearWalls& near, const Vec3<Word>& at,
                              const Kick& kick, const Vector& velocity) {
  constexpr float wall_law = 1 / 40.6F;  // 8.3^(-7/4)
  Vector sum{};
  if (!kick.no_slip) return sum;
  near.for_each(at, [&](const WallPatch& wall) {
    const WallFace face(wall, around.units);
    const Vector sliding = sliding_along(wall, velocity);
    const Real laminar = kick.diffusion / face.distance + 1e-30F;
    const Real crossings = length(sliding) * (kick.time / (kick.spacing * static_cast<float>(kick.substeps)));
    const Real turbulent =
        wall_law * rough_sqrt(rough_sqrt(laminar) * rough_sqrt(crossings)) * rough_sqrt(crossings);
    const Vector change = sliding * -min(face.area * max(laminar, turbulent), splat(0.5F));
    sum += change;
    near.record(wall.face, change * splat(kick.ticks_per_speed));
  });
  return sum;
}

/// A substep after the first, from one column like LocalFlow::unconstrained to another.
void diffuse_velocity(const Surroundings& around, const Tiles& tiles, const Kick& kick, const Point* points,
                      const ViscousSubsteps& substeps, bool is_last, const Quad* before, Quad* after);

}  // namespace slosh
