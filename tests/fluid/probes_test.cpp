#include <gtest/gtest.h>

#include "fluid/trial.hpp"

namespace slosh {
namespace {

const std::string half_full = R"(
tank = {min = [1, 2, 3], max = [1.2, 2.2, 3.8]}
fluid = {spacing = 0.02, fill = [{shape = 'box', min = [1, 2, 3], max = [1.2, 2.2, 3.4]}]}
)";

TEST(Probes, ALevelReadsTheSurfaceInTheMiddleAtWallsAndInCorners) {
  const Trial trial(half_full, {"probe=[{kind='level', at=[1.1, 2.1, 3]}, {kind='level', at=[1, 2.1, 3]},"
                                "{kind='level', at=[1.2, 2.2, 3.1]}, {kind='level', at=[1.1, 2.1, 3.6]}]"});
  for (const std::string name : {"probe1", "probe2", "probe3"})
    EXPECT_NEAR(trial.probe(name), 3.4, 0.002) << name;
  EXPECT_EQ(trial.probe("probe4"), 3.6);  // a dry gauge reads its foot
}

TEST(Probes, AVelocityReadsAUniformFlowAcrossAPeriodicSide) {
  Trial trial(half_full, {"tank.periodic=['x']", "fluid.fill[0].velocity=[0.7, 0, 0]",
                          "probe=[{name='u', kind='velocity', at=[1, 2.1, 3.2]}]"});
  EXPECT_NEAR(trial.take_steps(10).probe("u_x"), 0.7, 1e-4);
}

TEST(Probes, TheForceOnTheTankAddsUpToTheChangeOfMomentum) {
  Trial trial(half_full,
              {"tank.max[0]=1.5", "tank.walls=no-slip", "fluid.viscosity=0.01", "solver.time_step=0.002",
               "fluid.fill[0].velocity=[2, 0, 0]", "probe=[{name='F', kind='force', on='tank'}]"});
  const double before = trial.statistic("momentum_x");
  double impulse = 0.001 * trial.probe("F_x");  // the first kick lasts half a step
  for (int step = 0; step < 150; ++step) impulse += 0.002 * trial.take_steps(1).probe("F_x");
  const double lost = before - trial.take_steps(1).statistic("momentum_x");
  EXPECT_GT(lost, 0.5 * before);
  EXPECT_NEAR(impulse / lost, 1, 0.01);
}

}  // namespace
}  // namespace slosh
