#pragma once

#include <vector>

#include "domains/host_array.hpp"
#include "gravity/nbody_scene.hpp"

namespace slosh {

struct MovingMass {
  Vec3d position, velocity;
  double mass = 0;
};

std::vector<MovingMass> moving_masses(const HostArrays& bodies);

/// The next step of an adaptive run: a small share of the time in which the quickest pair changes its
/// distance, and at most `scene.time_step`. It does not depend on the order of the bodies. Throws an
/// InputError if two of them collide at `time`.
double pair_step(const NbodyScene& scene, const std::vector<MovingMass>& bodies, double time);

}  // namespace slosh
