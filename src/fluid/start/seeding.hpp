#pragma once

#include <vector>

#include "domains/communicator.hpp"
#include "domains/host_array.hpp"
#include "fluid/fluid_scene.hpp"

namespace slosh {

// The particles at the start, relative to the scene's origin. Neither function communicates.

/// This rank's part of an even sample of all of them, about `count` on each rank.
std::vector<Vec3d> sample_particles(const FluidScene& scene, const Communicator& comm, int count);

/// "id", "position" and "velocity" of those in `box`.
HostArrays seed_particles(const FluidScene& scene, const Box& box);

}  // namespace slosh
