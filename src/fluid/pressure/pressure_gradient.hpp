#pragma once

#include "fluid/pressure/projection.hpp"

namespace slosh {

/// A particle's gradient of pressure in Pa per spacing, which is exact for a linear field.
///
/// `of_pairs` is the neighbour loop's sum, and `above_air` the particle's pressure over that at the surface.
/// Across a wall the gradient is what stops the `unconstrained` velocity, less the `smooth_approach` that any
/// flow has at that distance. The surface may leave a wall freely.
SLOSH_FN Vector pressure_gradient(const Surroundings& around, const NearWalls& near, const Vec3<Word>& at,
                                  const Kick& kick, const Neighborhood& neighborhood, const Vector& of_pairs,
                                  Real above_air, const Vector& unconstrained,
                                  const Vector& smooth_approach) {
  Vector of_walls = -smooth_approach;
  near.for_each(at, [&](const WallPatch& wall) {
    const WallFace face(wall, around.units);
    const Real leaving = dot(unconstrained - wall.velocity, wall.normal);
    of_walls +=
        wall.normal * (face.area * face.distance * (leaving - neighborhood.surface * max(leaving, Real{})));
  });
  return neighborhood.gradient_correction() *
         (of_pairs * around.units.per_gradient() + of_walls * splat(kick.pascals) -
          neighborhood.air_face * above_air);
}

}  // namespace slosh
