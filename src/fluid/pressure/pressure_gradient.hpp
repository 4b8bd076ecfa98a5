#pragma once

#include "fluid/pressure/projection.hpp"

namespace slosh {

/// The walls' term in the gradient of pressure, in Pa per spacing. Across a wall the gradient is what stops
/// the `unconstrained` velocity, less the `smooth_approach` that any flow has at that distance. The surface
/// may leave a wall freely.
SLOSH_FN Vector gradient_of_walls(const Surroundings& around, const NearWalls& near, const Vec3<Word>& at,
                                  const Kick& kick, const Neighborhood& neighborhood,
                                  const Vector& unconstrained, const Vector& smooth_approach) {
  Vector sum = -smooth_approach;
  near.for_each(at, [&](const WallPatch& wall) {
    const WallFace face(wall, around.units);
    const Real leaving = dot(unconstrained - wall.velocity, wall.normal);
    sum +=
        wall.normal * (face.area * face.distance * (leaving - neighborhood.surface * max(leaving, Real{})));
  });
  return sum * splat(kick.pascals);
}

/// A particle's gradient of pressure in Pa per spacing, which is exact for a linear field. `of_pairs` is the
/// neighbour loop's sum, and `above_air` the particle's pressure over that at the surface.
SLOSH_FN Vector pressure_gradient(const PairUnits& units, const Neighborhood& neighborhood,
                                  const Vector& of_pairs, const Vector& of_walls, Real above_air) {
  return neighborhood.gradient_correction() *
         (of_pairs * units.per_gradient() + of_walls - neighborhood.air_face * above_air);
}

}  // namespace slosh
