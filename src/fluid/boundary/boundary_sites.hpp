#pragma once

#include "domains/host_array.hpp"
#include "fluid/fluid_scene.hpp"

namespace slosh {

/// "id" and "position" of the boundary particles in `region`: one layer behind every wall and solid surface.
/// Both are relative to the scene's origin, and a particle is the same whatever region it is asked for in.
HostArrays lay_boundary_particles(const FluidScene& scene, const Box& region);

}  // namespace slosh
