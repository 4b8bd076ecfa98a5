#pragma once

#include "domains/communicator.hpp"
#include "domains/host_array.hpp"
#include "gravity/nbody_scene.hpp"

namespace slosh {

/// "id", "position", "velocity" and "mass" of this rank's even share of the scene's bodies, wherever they
/// lie; collective. Without `comm`, all of them.
HostArrays starting_bodies(const NbodyScene& scene, const Communicator* comm = nullptr);

/// Throws an InputError that names two of `bodies` which lie at one point, where forces without softening
/// would be infinite.
void refuse_coincident(const NbodyScene& scene, const HostArrays& bodies);

}  // namespace slosh
