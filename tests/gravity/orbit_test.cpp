#include <gtest/gtest.h>

#include <numbers>

#include "gravity/scenes.hpp"
#include "support/errors.hpp"

namespace slosh {
namespace {

constexpr double period = 2 * std::numbers::pi;

std::unique_ptr<Model> model_of(const NbodyScene& scene) {
  return make_nbody_model(scene, Communicator(MPI_COMM_SELF), nullptr);
}

/// Two halves of a unit mass at the far point of an orbit with a = 1 and e = 0.5, whose energy is -1/8.
NbodyScene kepler_scene(const std::vector<std::string>& overrides = {}) {
  NbodyScene scene = scene_of(fill_of("plummer", 1, "center = [0.75, 0, 0]\nvelocity = [0, 0.3, 0]") +
                                  fill_of("plummer", 1, "center = [-0.75, 0, 0]"),
                              overrides);
  for (BodyFill& fill : scene.fills) {
    fill.mass = 0.5;
    fill.velocity = {0, std::copysign(0.5 / std::sqrt(3.0), fill.center.x), 0};
  }
  return scene;
}

std::unique_ptr<Model> kepler_orbit(int steps_a_period, const std::vector<std::string>& overrides = {}) {
  NbodyScene scene = kepler_scene(overrides);
  scene.time_step = period / steps_a_period;
  scene.adaptive = false;
  return model_of(scene);
}

double worst_energy_error(Model& model, int steps) {
  double worst = 0;
  for (int step = 0; step < steps; ++step) {
    model.step(0);
    worst = std::max(worst, std::abs(energy_of(model) / -0.125 - 1));
  }
  return worst;
}

TEST(KeplerOrbit, KeepsItsEnergyOverAThousandPeriods) {
  constexpr int steps = 200;
  const auto model = kepler_orbit(steps);
  const double first = worst_energy_error(*model, 5 * steps);
  take_steps(*model, 990 * steps);
  EXPECT_LT(first, 3e-3);
  EXPECT_NEAR(worst_energy_error(*model, 5 * steps), first, 0.01 * first);
  EXPECT_NEAR(model->progress().time, 1000 * period, 1e-9);

  auto totals = statistics_of(*model);
  EXPECT_NEAR(totals["angular_momentum_z"], 0.25 * std::sqrt(0.75), 1e-12);
  EXPECT_NEAR(totals["momentum_y"], 0, 1e-13);
}

TEST(KeplerOrbit, ErrorFallsAsTheStepSquared) {
  for (const char* setting : {"nbody.precision=double", "nbody.precision=single", "nbody.method=tree"}) {
    const auto errors_at = [&](int steps) {
      const auto model = kepler_orbit(steps, {setting});
      const double energy = worst_energy_error(*model, steps);
      const Vec3d position = model->particles({}).named("position").as<Vec3d>()[0];
      return std::pair{energy, std::hypot(std::abs(position.x) - 0.75, position.y)};
    };
    const auto [coarse, fine] = std::pair{errors_at(200), errors_at(400)};
    EXPECT_NEAR(coarse.first / fine.first, 4, 0.1) << setting;
    EXPECT_NEAR(coarse.second / fine.second, 4, 0.1) << setting;
  }
}

TEST(KeplerOrbit, SemiImplicitEulerIsOfFirstOrder) {
  const auto error_at = [](int steps) {
    return worst_energy_error(*kepler_orbit(steps, {"nbody.integrator=euler"}), steps);
  };
  EXPECT_NEAR(error_at(1000) / error_at(2000), 2, 0.1);
}

TEST(KeplerOrbit, TheDefaultStepKeepsItsEnergy) {
  const NbodyScene scene = kepler_scene();
  EXPECT_LT(worst_energy_error(*model_of(scene), static_cast<int>(period / scene.time_step)), 1e-4);
}

double half_mass_radius(Model& model) {
  const HostArrays bodies = model.particles({});
  std::vector<double> radii;
  for (const Vec3d& position : bodies.named("position").as<Vec3d>()) radii.push_back(norm(position));
  return quantile(radii, 0.5);
}

TEST(PlummerSphere, StaysAsItIsForTenCrossingTimes) {
  const NbodyScene scene =
      scene_of("softening = 0.05\ntime_step = 0.05\nmethod = 'tree'" + fill_of("plummer", 8000));
  const auto model = model_of(scene);
  const double energy = energy_of(*model);
  const double radius = half_mass_radius(*model);
  EXPECT_NEAR(energy, -3 * std::numbers::pi / 64, 0.006);
  EXPECT_NEAR(radius, 1.305, 0.04);

  const double crossing_time = std::pow(-2 * energy, -1.5);  // G M^(5/2) / (-2 E)^(3/2)
  while (model->progress().time < 10 * crossing_time) {
    take_steps(*model, 50);
    ASSERT_NEAR(half_mass_radius(*model) / radius, 1, 0.05);
    ASSERT_NEAR(energy_of(*model) / energy, 1, 1e-3);
  }
}

TEST(UniformGravity, DropsABodyAlongAParabola) {
  const auto model = model_of(
      scene_of("time_step = 0.25" + fill_of("plummer", 1, "velocity = [3, 0, 4]"), {"run.gravity=[0,0,-2]"}));
  take_steps(*model, 4);
  EXPECT_EQ(model->particles({}).named("position").as<Vec3d>()[0], (Vec3d{3, 0, 3}));
  EXPECT_DOUBLE_EQ(energy_of(*model), 12.5);
}

TEST(Steering, TakesEffectAtOnceAndRefusesWhatIsUnfit) {
  const auto model = kepler_orbit(100);
  const double potential = statistics_of(*model)["potential_energy"];
  model->steer("G", 2);
  EXPECT_DOUBLE_EQ(statistics_of(*model)["potential_energy"], 2 * potential);

  const NamedValues before = model->steerable();
  EXPECT_THAT([&] { model->steer("time_step", 0); }, is_refused_with("time_step"));
  EXPECT_THAT([&] { model->steer("softening", NAN); }, is_refused_with("softening"));
  EXPECT_THAT([&] { model->steer("viscosity", 1); }, is_refused_with("viscosity"));
  EXPECT_EQ(model->steerable(), before);
}

TEST(Collision, WithoutSofteningStopsTheRunAndNamesABody) {
  const auto model = model_of(
      scene_of("time_step = 1" + fill_of("plummer", 1) + fill_of("plummer", 1, "center = [1, 0, 0]")));
  EXPECT_THAT([&] { model->step(0); }, testing::ThrowsMessage<SharedError>(testing::HasSubstr("body 1")));
}

}  // namespace
}  // namespace slosh
