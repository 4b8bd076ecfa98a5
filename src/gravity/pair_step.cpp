#include "gravity/pair_step.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <numbers>
#include <optional>

#include "domains/error.hpp"

namespace slosh {
namespace {

constexpr double share = 0.02;  // of a pair's time, in a step

/// At most `step`.
double quickest_passage(const NbodyScene& scene, const std::vector<MovingMass>& bodies, double step) {
  const double softening2 = scene.force.softening * scene.force.softening;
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
  return step;
}

MovingMass center_of(const MovingMass& a, const MovingMass& b) {
  const double part = b.mass / (a.mass + b.mass);
  return {a.position + (b.position - a.position) * part, a.velocity + (b.velocity - a.velocity) * part,
          a.mass + b.mass};
}

/// Of one body about another. The rest means nothing unless `axis` is positive.
struct Orbit {
  Vec3d r, v;
  double axis;          ///< m, the semi-major one
  double time;          ///< s, the period over 2 pi
  double e_cos, e_sin;  ///< the eccentricity, times the cosine and sine of the eccentric anomaly

  Orbit(const NbodyScene& scene, const MovingMass& a, const MovingMass& b)
      : r(b.position - a.position), v(b.velocity - a.velocity) {
    const double mu = scene.force.constant * (a.mass + b.mass);
    axis = 1 / (2 / norm(r) - dot(v, v) / mu);
    time = axis * std::sqrt(axis / mu);
    e_cos = 1 - norm(r) / axis;
    e_sin = dot(r, v) * time / (axis * axis);
  }

  /// By Gauss's f and g functions (Danby, 1988).
  void advance(double dt) {
    const double mean = std::remainder(dt / time, 2 * std::numbers::pi);
    const auto versine = [](double angle) { return 2 * std::pow(std::sin(angle / 2), 2); };
    double turn = mean;  // of the eccentric anomaly, which Kepler's equation keeps within 2 of this
    for (int halving = 0; halving < 60; ++halving) {
      const double excess = turn - e_cos * std::sin(turn) + e_sin * versine(turn) - mean;
      turn -= std::copysign(std::ldexp(1, -halving), excess);
    }
    const double before = norm(r) / axis;
    const double after = before + e_cos * versine(turn) + e_sin * std::sin(turn);
    const Vec3d start = r;
    r = start * (1 - versine(turn) / before) + v * (time * (before * std::sin(turn) + e_sin * versine(turn)));
    v = start * (-std::sin(turn) / (time * before * after)) + v * (1 - versine(turn) / after);
  }
};

/// The step that the others' tide allows a pair, if it is a binary that would need steps below `longest`.
std::optional<double> binary_step(const NbodyScene& scene, const std::vector<MovingMass>& bodies,
                                  const MovingMass& a, const MovingMass& b, double longest) {
  const Orbit orbit(scene, a, b);
  const double eccentricity = std::hypot(orbit.e_cos, orbit.e_sin);
  constexpr double head_on = 1 - 1e-6;
  if (!(orbit.axis > 0 && eccentricity < head_on && share * orbit.time < longest)) return {};

  const MovingMass center = center_of(a, b);
  double tide = 0;  // over the pair's own pull, at its widest
  for (const MovingMass& other : bodies) {
    if (&other == &a || &other == &b) continue;
    const double width = orbit.axis * (1 + eccentricity) / norm(other.position - center.position);
    if (width > 1.0 / 3) return {};
    tide += 2 * other.mass / center.mass * width * width * width;
  }
  if (tide > 0.1) return {};
  // Kicks must follow the orbit, unless each is too weak to matter.
  constexpr double weak_kick = 1e-6;
  const double following = std::min(share / 4 / std::sqrt(tide), 0.3);
  return std::min(orbit.time * std::max(following, weak_kick / tide), longest);
}

std::vector<std::size_t> nearest_neighbors(const std::vector<MovingMass>& bodies) {
  std::vector<std::size_t> nearest(bodies.size());
  std::vector<double> least(bodies.size(), HUGE_VAL);
  for (std::size_t a = 0; a < bodies.size(); ++a) {
    for (std::size_t b = 0; b < a; ++b) {
      const Vec3d r = bodies[a].position - bodies[b].position;
      if (dot(r, r) < least[a]) std::tie(least[a], nearest[a]) = std::pair(dot(r, r), b);
      if (dot(r, r) < least[b]) std::tie(least[b], nearest[b]) = std::pair(dot(r, r), a);
    }
  }
  return nearest;
}

}  // namespace

std::vector<MovingMass> moving_masses(const HostArrays& bodies) {
  const auto position = bodies.named("position").as<Vec3d>();
  const auto velocity = bodies.named("velocity").as<Vec3d>();
  const auto mass = bodies.named("mass").as<double>();
  const auto id = bodies.named("id").as<std::int64_t>();
  std::vector<MovingMass> points;
  for (std::size_t row = 0; row < bodies.rows(); ++row)
    points.push_back({position[row], velocity[row], mass[row], id[row]});
  return points;
}

PairStep pair_step(const NbodyScene& scene, const std::vector<MovingMass>& bodies, double time) {
  PairStep step{scene.time_step, {}};
  std::vector<MovingMass> merged;  // with each binary as one body
  if (scene.force.softening == 0 && scene.integrator == Integrator::leapfrog) {
    const double longest = scene.time_step / 100;  // so that output still finds a step near each of its times
    const std::vector<std::size_t> nearest = nearest_neighbors(bodies);
    for (std::size_t a = 0; a < bodies.size(); ++a) {
      const std::size_t b = nearest[a];
      const auto dt = b != a && nearest[b] == a ? binary_step(scene, bodies, bodies[std::min(a, b)],
                                                              bodies[std::max(a, b)], longest)
                                                : std::nullopt;
      if (!dt) {
        merged.push_back(bodies[a]);
      } else if (a < b) {
        merged.push_back(center_of(bodies[a], bodies[b]));
        step.binaries.push_back({a, b});
        step.dt = std::min(step.dt, *dt);
      }
    }
  }
  step.dt = quickest_passage(scene, step.binaries.empty() ? bodies : merged, step.dt);
  if (step.dt < 1e-15 * scene.time_step) {
    throw InputError(
        fmt::format("two bodies collide at t = {:.6g} s; set nbody.softening to about their size", time));
  }
  return step;
}

std::vector<MovingMass> kicked_binaries(const NbodyScene& scene, const std::vector<MovingMass>& bodies,
                                        const PairStep& step) {
  std::vector<MovingMass> members;
  for (const auto& binary : step.binaries) {
    for (const std::size_t member : binary) {
      Vec3d pull;
      for (std::size_t other = 0; other < bodies.size(); ++other) {
        if (other == binary[0] || other == binary[1]) continue;
        const Vec3d r = bodies[other].position - bodies[member].position;
        pull += r * (bodies[other].mass / (dot(r, r) * norm(r)));
      }
      members.emplace_back(bodies[member]).velocity +=
          (pull * scene.force.constant + scene.uniform_gravity) * (step.dt / 2);
    }
  }
  return members;
}

void drift_binaries(const NbodyScene& scene, std::vector<MovingMass>& members, double dt) {
  for (std::size_t first = 0; first < members.size(); first += 2) {
    MovingMass& a = members[first];
    MovingMass& b = members[first + 1];
    const MovingMass center = center_of(a, b);
    Orbit orbit(scene, a, b);
    orbit.advance(dt);
    for (const auto& [member, part] : {std::pair{&a, -b.mass / center.mass}, {&b, a.mass / center.mass}}) {
      member->position = center.position + (center.velocity * dt + orbit.r * part);
      member->velocity = center.velocity + orbit.v * part;
    }
  }
}

}  // namespace slosh
