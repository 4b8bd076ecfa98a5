// Fills, and the scenes that are refused.

#include <random>

#include "fluid/trial.hpp"
#include "support/errors.hpp"

namespace slosh {
namespace {

std::string tank_with(const Vec3d& size, const std::vector<Box>& fills) {
  std::string text = fmt::format("fluid.spacing = 0.02\ntank = {{min = [0, 0, 0], max = [{}, {}, {}]}}\n",
                                 size.x, size.y, size.z);
  for (const auto& [a, b] : fills) {
    text += fmt::format("[[fluid.fill]]\nshape = 'box'\nmin = [{}, {}, {}]\nmax = [{}, {}, {}]\n", a.x, a.y,
                        a.z, b.x, b.y, b.z);
  }
  return text;
}

const std::string block = tank_with({0.4, 0.2, 0.4}, {{{0, 0, 0}, {0.1, 0.2, 0.2}}});

TEST(Fills, ABoxStartsAtExactlyRestDensityBesideItsWalls) {
  const Trial trial(block);
  const auto particles = trial.particles();
  ASSERT_EQ(particles.size(), 500);
  EXPECT_EQ(forecast(trial.scene).particles, 500);
  EXPECT_EQ(particles.rbegin()->first, 499);
  EXPECT_LT(norm(particles.at(0).position - Vec3d{0.01, 0.01, 0.01}), 1e-12);
  for (const int id : {22, 220, 222}) EXPECT_NEAR(particles.at(id).density, 1000, 0.2) << id;
  // Where walls meet, their shares are multiplied, which leaves a little room.
  for (const int id : {0, 2})
    EXPECT_THAT(particles.at(id).density, testing::AllOf(testing::Gt(990), testing::Le(1000)));
}

TEST(Fills, OverlapsAndOddSizesStartAsCalmAsAPlainPool) {
  const auto fastest_start = [](const std::string& text, double volume, bool is_plain = true) {
    Trial trial(text, {fmt::format("solver.stress_correction={}", !is_plain)});
    const double surface = 0.25 * 0.25;
    EXPECT_NEAR(static_cast<double>(trial.particles().size()) * 8e-6, volume, 0.5 * 0.02 * surface);
    double fastest = 0;
    for (int step = 0; step < 10; ++step)
      fastest = std::max(fastest, trial.take_steps(1).statistic("max_speed"));
    return fastest;
  };
  const double plain = fastest_start(tank_with({0.2, 0.2, 0.5}, {{{0, 0, 0}, {0.2, 0.2, 0.3}}}), 0.012);

  std::mt19937 random(1);
  const auto between = [&](double low, double high) {
    return std::uniform_real_distribution(low, high)(random);
  };
  for (int scene = 0; scene < 8; ++scene) {
    const Vec3d water{between(0.15, 0.25), between(0.15, 0.25), between(0.28, 0.32)};
    const double seam = between(0.05, 0.1);
    const double overlap = scene % 2 == 0 ? 0 : between(0, 0.05);
    const std::string text = tank_with(
        {water.x, water.y, 0.5}, {{{0, 0, 0}, {seam + overlap, water.y, water.z}}, {{seam, 0, 0}, water}});
    EXPECT_LT(fastest_start(text, water.x * water.y * water.z), 1.5 * plain) << text;
    EXPECT_LT(fastest_start(text, water.x * water.y * water.z, false), 0.015 * std::sqrt(9.81 * water.z))
        << text;
  }
}

TEST(Fills, ATablesRowsKeepTheirOrderAsIds) {
  const std::vector<Particle> rows{{{0.3, 0.1, 0.1}, {1, 2, 3}}, {{0.1, 0.1, 0.3}}};
  const auto particles = Trial(block, rows, {}).particles();
  for (const int id : {0, 1}) {
    EXPECT_EQ(particles.at(id).position, rows[id].position);
    EXPECT_EQ(particles.at(id).velocity, rows[id].velocity);
  }
  EXPECT_THAT(
      [&] {
        Trial(block, {rows[0], {{0.1, 0.3, 0.1}}}, {});
      },
      is_refused_with("on line 3", "outside the tank"));
}

TEST(Refusals, NameTheValueThatWouldWork) {
  const auto reading = [](const std::vector<std::string>& overrides) {
    return [=] { fluid_scene(block, overrides); };
  };
  EXPECT_THAT(reading({"probe=[{kind='level', at=[0.5, 0.1, 0]}]"}),
              is_refused_with("probe[0].at", "[0.4, 0.1, 0]"));
  EXPECT_THAT(reading({"tank.periodic=['y']", "tank.max[1]=0.08"}),
              is_refused_with("tank.periodic", "0.088 m"));
  EXPECT_THAT(reading({"solver.time_step=0.05"}), is_refused_with("solver.time_step", "at most 0.0064 s"));
  EXPECT_NO_THROW(fluid_scene(block, {"solver.time_step=0.0064"}));
  EXPECT_THAT(
      reading({"probe=[{name='a', kind='level', at=[0, 0, 0]}, {name='a', kind='level', at=[0, 0, 0]}]"}),
      is_refused_with("probe[1].name", "taken"));
}

TEST(Refusals, AFixedStepThatTheFlowOutrunsIsNamed) {
  Trial trial(block, {"tank.min[2]=-200", "solver.time_step=0.01"});
  EXPECT_THAT([&] { trial.run_to(5); }, is_refused_with("solver.time_step", "too long", "use at most"));
}

TEST(Refusals, ARunawayFlowEndsRatherThanTakingEverShorterSteps) {
  Trial trial(block, {"tank.periodic=['x']"});
  SavedState state = trial.model->save();
  state.particles[2].as<Vec3f>()[7].x = 1e6;
  EXPECT_THAT([&] { make_fluid_model(trial.scene, trial.comm, &state)->step(0); },
              testing::ThrowsMessage<SharedError>(testing::HasSubstr("run away at t = ")));
}

TEST(Refusals, ANonFiniteRunSaysWhenAndWhere) {
  Trial trial(block);
  SavedState state = trial.take_steps(2).model->save();
  state.particles[2].as<Vec3f>()[7].x = NAN;
  EXPECT_THAT([&] { make_fluid_model(trial.scene, trial.comm, &state)->step(0); },
              testing::ThrowsMessage<SharedError>(
                  testing::ContainsRegex("non-finite at t = 0.01.*particle [0-9]+ at ")));
}

}  // namespace
}  // namespace slosh
