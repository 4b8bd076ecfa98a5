// Whatever is switched on, many ranks give the bits of one, and so does a run that is saved and restored.

#include <gtest/gtest.h>

#include "fluid/trial.hpp"

namespace slosh {
namespace {

const std::string collapse = R"(
tank = {min = [0, 0, 0], max = [0.6, 0.12, 0.4]}
fluid = {spacing = 0.02, fill = [{shape = 'box', min = [0, 0, 0], max = [0.24, 0.12, 0.24], velocity = [0, 0.3, 0]}]}
probe = [{kind = 'level', at = [0.1, 0, 0]}, {kind = 'pressure', at = [0, 0.05, 0.02]},
         {kind = 'velocity', at = [0.2, 0.12, 0.05]}, {kind = 'force', on = 'tank'}]
)";

class SameBits : public testing::TestWithParam<std::vector<std::string>> {};

TEST_P(SameBits, OnOneRankAndOnManyAcrossARestore) {
  Trial alone(collapse, GetParam());
  Trial together(collapse, GetParam(), MPI_COMM_WORLD);
  EXPECT_EQ(together.model->statistics(), alone.model->statistics());
  for (Trial* trial : {&alone, &together}) trial->take_steps(8).model->steer("gravity_x", 2);

  SavedState state = together.take_steps(4).model->save();
  together.model = make_fluid_model(together.scene, together.comm, &state);
  together.take_steps(8);
  alone.take_steps(12);

  EXPECT_EQ(together.model->statistics(), alone.model->statistics());
  EXPECT_EQ(together.model->probes(), alone.model->probes());
  EXPECT_EQ(together.model->progress().particles, alone.model->progress().particles);
  const auto expected = alone.particles();
  for (const auto& [id, particle] : together.particles()) ASSERT_EQ(particle, expected.at(id)) << id;
}

using Settings = std::vector<std::string>;
INSTANTIATE_TEST_SUITE_P(
    Features, SameBits,
    testing::Values(Settings{}, Settings{"tank.periodic=['y']"},
                    Settings{"tank.periodic=['x', 'y']", "tank.open=['z-']"},
                    Settings{"tank.walls=no-slip", "fluid.viscosity=0.1", "fluid.surface_tension=5",
                             "tank.periodic=['y']"},
                    Settings{"solver.stress_correction=false", "fluid.surface_tension=5"},
                    Settings{"tank.max=[0.24, 0.12, 0.24]",
                             "tank.motion={kind='sine', period=0.3, rotate=[0, 10, 0]}"},
                    Settings{"solid=[{shape='box', min=[0.119, -1, -1], max=[0.121, 1, 0.1]}, "
                             "{shape='sphere', center=[0.18, 0.06, 0.16], radius=0.04, density=300}]",
                             "emitter=[{center=[0.06, 0.06, 0.2], radius=0.03, velocity=[0, 0, -1]}]"},
                    Settings{"solver.vorticity=0.01", "solver.artificial_pressure=0.1", "solver.damping=1"},
                    Settings{"solver.kernel=poly6-spiky", "solver.relaxation=3000", "solver.boundary=akinci"},
                    Settings{"solver.boundary=particles", "tank.periodic=['y']", "solver.support=2.5"}));

/// A rank keeps only the coarse cells near its box, which takes a tank many of them long.
TEST(LongTank, HasTheSameBitsOnAnyRanks) {
  const std::string flume = R"(
tank = {min = [0, 0, 0], max = [12, 0.1, 0.4], periodic = ['x', 'y']}
fluid = {spacing = 0.02, fill = [{shape = 'box', min = [0, 0, 0], max = [12, 0.1, 0.12]},
                                 {shape = 'box', min = [0, 0, 0.12], max = [5, 0.1, 0.2], velocity = [1, 0, 0]}]})";
  Trial alone(flume);
  Trial together(flume, {}, MPI_COMM_WORLD);
  const auto expected = alone.take_steps(6).particles();
  for (const auto& [id, particle] : together.take_steps(6).particles())
    ASSERT_EQ(particle, expected.at(id)) << id;
}

TEST(Balance, TheFullestRankStaysWithinATenthOfTheMeanThroughADamBreak) {
  Trial trial(R"(tank = {min = [0, 0, 0], max = [4, 1, 2]}
                 fluid = {spacing = 0.05, fill = [{shape = 'box', min = [0, 0, 0], max = [1, 1, 1]}]})",
              {"solver.compression=0.01"}, MPI_COMM_WORLD);
  double worst = 0;
  while (trial.model->progress().time < 1.2)
    worst = std::max(worst, trial.take_steps(1).model->progress().imbalance);
  EXPECT_LT(worst, 1.1);
}

}  // namespace
}  // namespace slosh
