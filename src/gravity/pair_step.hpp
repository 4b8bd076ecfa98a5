#pragma once

// Adaptive steps follow the quickest pair of bodies. A tight binary would keep them short for ever, so its
// members drift along their Kepler orbit, and only the other bodies kick them (Wisdom and Holman, 1991).

#include <array>
#include <vector>

#include "domains/host_array.hpp"
#include "gravity/nbody_scene.hpp"

namespace slosh {

struct MovingMass {
  Vec3d position, velocity;
  double mass = 0;
  std::int64_t id = 0;
};

std::vector<MovingMass> moving_masses(const HostArrays& bodies);

struct PairStep {
  double dt = 0;                                     ///< s
  std::vector<std::array<std::size_t, 2>> binaries;  ///< their members' places among the bodies
};

/// The next step of an adaptive run: a small share of the time in which the quickest pair changes its
/// distance, and at most `scene.time_step`. Throws an InputError if two bodies collide at `time`.
PairStep pair_step(const NbodyScene& scene, const std::vector<MovingMass>& bodies, double time);

/// The members of the step's binaries, two by two, after a kick of half the step from all other bodies.
std::vector<MovingMass> kicked_binaries(const NbodyScene& scene, const std::vector<MovingMass>& bodies,
                                        const PairStep& step);

/// Moves those members along their orbits for `dt`.
void drift_binaries(const NbodyScene& scene, std::vector<MovingMass>& members, double dt);

}  // namespace slosh
