// The default liquid's velocity constraint, against what theory says of one kick.

#include <gtest/gtest.h>

#include <numbers>
#include <random>

#include "fluid/trial.hpp"

namespace slosh {
namespace {

constexpr double unit = 0.02;    // m, the spacing
constexpr double weight = 9810;  // N/m^3

std::string slab(int length, int height) {
  return fmt::format(
      "tank = {{min = [0, 0, 0], max = [{}, 0.1, {}], periodic = ['y']}}\nfluid.spacing = 0.02",
      length * unit, height * unit);
}

std::vector<Particle> shaken_lattice(const Vec3<int>& counts, unsigned seed) {
  std::mt19937 random(seed);
  const auto noise = [&] { return std::uniform_real_distribution(-0.1, 0.1)(random); };
  std::vector<Particle> particles = lattice_of(counts, unit);
  for (Particle& particle : particles) particle.position += Vec3d{noise(), noise(), noise()} * unit;
  return particles;
}

TEST(Projection, HoldsDisorderedWaterStillAtAnyDepth) {
  for (const int depth : {12, 300}) {
    Trial trial(slab(8, depth + 5), shaken_lattice({8, 5, depth}, depth), {});
    for (const auto& [id, particle] : trial.take_steps(80).particles()) {
      // A pair force would push with a share of the pressure itself: 300 spacings down, with several g.
      ASSERT_LT(norm(particle.velocity), 0.1 * std::sqrt(9.81 * unit)) << id;
      ASSERT_NEAR(particle.pressure, weight * (depth * unit - particle.position.z),
                  0.3 * weight * unit + 0.003 * particle.pressure)
          << id;
    }
  }
}

TEST(Projection, TakesAwayAGradientAndKeepsAnEddy) {
  constexpr int side = 24;
  constexpr double k = std::numbers::pi / (side * unit);
  const auto eddy = [&](const Vec3d& p) {
    return Vec3d{std::sin(k * p.x) * std::cos(k * p.z), 0, -std::cos(k * p.x) * std::sin(k * p.z)} * 0.1;
  };
  std::vector<Particle> start = shaken_lattice({side, 5, side}, 1);
  for (Particle& particle : start) {
    const Vec3d p = particle.position;
    particle.velocity =
        eddy(p) +
        Vec3d{std::sin(k * p.x) * std::cos(k * p.z), 0, std::cos(k * p.x) * std::sin(k * p.z)} * 0.1;
  }
  Trial trial(slab(side, side), start, {"run.gravity=[0, 0, 0]", "solver.time_step=0.002"});
  double error2 = 0;
  for (const auto& [id, particle] : trial.take_steps(2).particles())
    error2 += std::pow(norm(particle.velocity - eddy(particle.position)), 2);
  EXPECT_LT(std::sqrt(error2 / static_cast<double>(start.size())), 0.003);
}

TEST(Projection, TakesNoMoreIterationsInADeeperTank) {
  for (const int depth : {16, 128}) {
    const std::string fill =
        fmt::format("fluid.fill=[{{shape='box', min=[0, 0, 0], max=[{0}, 0.1, {0}]}}]", depth * unit);
    Trial trial(slab(depth, 2 * depth),
                {fill, "tank.motion={kind='sine', period=2, rotate=[0, 5, 0], ramp=0.2}"});
    double iterations = 0;
    for (int step = 0; step < 20; ++step)
      iterations += trial.take_steps(1).statistic("pressure_iterations") / 20;
    EXPECT_GE(iterations, 2) << depth;
    EXPECT_LE(iterations, 3.5) << depth;
  }
}

TEST(Projection, StopsAFallingSlabAndReportsItsImpulse) {
  Trial trial(slab(6, 30), {"fluid.fill=[{shape='box', min=[0, 0, 0.3], max=[0.12, 0.1, 0.42]}]",
                            "probe=[{name='f', kind='force', on='tank'}]"});
  const double mass = 1000 * 0.12 * 0.1 * 0.12;
  double impulse = 0;
  double highest_momentum = 0;
  for (double before = 0; before < 0.5; before = trial.model->progress().time) {
    trial.take_steps(1);
    impulse -= trial.probe("f_z") * (trial.model->progress().time - before);
    highest_momentum = std::max(highest_momentum, trial.statistic("momentum_z"));
  }
  EXPECT_NEAR(impulse / (mass * 9.81 * trial.model->progress().time), 1, 0.03);
  EXPECT_LT(highest_momentum, 0.25 * mass * std::sqrt(2 * 9.81 * 0.3));
}

TEST(Projection, KeepsTwoLevelsApartAcrossAThinBaffle) {
  Trial trial(slab(20, 25), {"fluid.fill=[{shape='box', min=[0, 0, 0], max=[0.2, 0.1, 0.4]}, {shape='box', "
                             "min=[0.2, 0, 0], max=[0.4, 0.1, 0.1]}]",
                             "solid=[{shape='box', min=[0.199, -1, -1], max=[0.201, 1, 1]}]",
                             "probe=[{name='high', kind='pressure', at=[0.1, 0, 0]}, {name='low', "
                             "kind='pressure', at=[0.3, 0, 0]}]"});
  trial.run_to(0.5);
  EXPECT_NEAR(trial.probe("high") / (weight * 0.4), 1, 0.05);
  EXPECT_NEAR(trial.probe("low") / (weight * 0.1), 1, 0.05);
  EXPECT_LT(trial.statistic("max_speed"), 0.1);
}

TEST(Steps, EndAtTheDurationWhenNothingSetsAPace) {
  Trial trial(
      slab(10, 10),
      {"run.gravity=[0, 0, 0]",
       "fluid.fill=[{shape='box', min=[0.06, 0, 0.06], max=[0.14, 0.1, 0.14], velocity=[1e-4, 0, 0]}]"});
  EXPECT_LT(trial.run_to(10).model->progress().time, 10.5);
}

TEST(Steps, DoNotCountACurrentThatCarriesEverything) {
  const auto steps_on = [](double current) {
    Trial trial(
        slab(10, 20),
        {"tank.periodic=['x', 'y']",
         fmt::format("fluid.fill=[{{shape='box', min=[0, 0, 0], max=[0.2, 0.1, 0.2], velocity=[{}, 0, 0]}}]",
                     current)});
    return trial.run_to(0.2).model->progress().steps;
  };
  EXPECT_EQ(steps_on(10), steps_on(0));
}

}  // namespace
}  // namespace slosh
