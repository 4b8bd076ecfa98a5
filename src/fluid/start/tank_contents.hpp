#pragma once

#include "fluid/fluid_scene.hpp"

namespace slosh {

/// Reads the solids, the tank's motion, emitters, drains and absorbers into a scene that has its tank.
void read_tank_contents(const Section& root, FluidScene& scene);

/// Takes the solids' room out of the fills' counts, gives those that they cut their `jitter`, and refuses a
/// scene in which nothing is left.
void carve_fills(const Section& root, FluidScene& scene);

/// Where a particle that would start at `position` does start, both relative to the scene's origin: nowhere
/// if it is in a solid, and a little away from a surface that it is on.
std::optional<Vec3d> place_among_solids(const FluidScene& scene, const Vec3d& position);

}  // namespace slosh
