#include "gravity/pair_step.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "domains/error.hpp"

namespace slosh {

std::vector<MovingMass> moving_masses(const HostArrays& bodies) {
  const auto position = bodies.named("position").as<Vec3d>();
  const auto velocity = bodies.named("velocity").as<Vec3d>();
  const auto mass = bodies.named("mass").as<double>();
  std::vector<MovingMass> points;
  for (std::size_t row = 0; row < bodies.rows(); ++row)
    points.push_back({position[row], velocity[row], mass[row]});
  return points;
}

double pair_step(const NbodyScene& scene, const std::vector<MovingMass>& bodies, double time) {
  constexpr double share = 0.02;
  const double softening2 = scene.force.softening * scene.force.softening;
  double step = scene.time_step;
  for (std::size_t a = 0; a < bodies.size(); ++a) {
    for (std::size_t b = 0; b < a; ++b) {
      const double mu = scene.force.constant * (bodies[a].mass + bodies[b].mass);
      if (mu == 0) continue;
      const Vec3d r = bodies[a].position - bodies[b].position;
      const Vec3d v = bodies[a].velocity - bodies[b].velocity;
      const double distance2 = dot(r, r) + softening2;
      // Most pairs are plainly too slow to matter, which shows without a root or a division.
      const double reach2 = std::pow(step * (1.05 / share), 2);
      const double slack = distance2 - dot(v, v) * reach2;
      if (slack > 0 && slack * slack * distance2 > std::pow(2 * mu * reach2, 2)) continue;

      const double escape2 = 2 * mu / std::sqrt(distance2);
      const double speed2 = dot(v, v) + escape2;
      // The pair's time is taken at the middle of the step. That makes the choice the same forwards and
      // backwards, so that the energy does not drift (Hut, Makino and McMillan, 1995).
      const double passage = std::sqrt(distance2 / speed2);
      const double growth = passage * dot(r, v) / distance2 * (1 + escape2 / speed2);
      step = std::min(step, distance2 > 0 ? share * passage / (1 - share * growth / 2) : 0);
    }
  }
  if (step < 1e-15 * scene.time_step) {
    throw InputError(
        fmt::format("two bodies collide at t = {:.6g} s; set nbody.softening to about their size", time));
  }
  return step;
}

}  // namespace slosh
