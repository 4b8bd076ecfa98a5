// How much liquid fills give.

#include "solids/pool.hpp"

namespace slosh {
namespace {

/// Rows for a cube of `across` particles each way, `step` apart.
std::string cube_rows(const Vec3d& corner, int across, double step = Pool::spacing) {
  std::string rows;
  for (int k = 0; k < across * across * across; ++k) {
    const Vec3d p =
        corner + Vec3<int>{k % across, k / across % across, k / across / across}.as<double>() * step;
    rows += fmt::format("{},{},{}\n", p.x, p.y, p.z);
  }
  return rows;
}

double closest_pair(const std::vector<Vec3d>& particles, double period_y = HUGE_VAL) {
  double least = HUGE_VAL;
  for (std::size_t k = 0; k < particles.size(); ++k) {
    for (std::size_t j = 0; j < k; ++j) {
      Vec3d offset = particles[k] - particles[j];
      offset.y = std::remainder(offset.y, period_y);
      least = std::min(least, norm(offset));
    }
  }
  return least / Pool::spacing;
}

const std::string block = "{shape='box', min=[0.3, 0, 0], max=[0.55, 0.25, 0.25]}";

TEST(Fills, AShapeLeavesRoomForAFilesParticles) {
  for (const std::string& fills : {"{file='t.csv'}, " + block, block + ", {file='t.csv'}"}) {
    const Pool aligned{
        {}, {"fluid.fill=[" + fills + "]"}, "x,y,z\n" + cube_rows({0.3375, 0.0125, 0.0125}, 6)};
    EXPECT_EQ(aligned.particles().size(), 1000);
    const Pool offset{{}, aligned.settings, "x,y,z\n" + cube_rows({0.35, 0.025, 0.025}, 6)};
    EXPECT_GE(closest_pair(offset.particles()), 0.9);
  }
  const Pool across{{},
                    {"fluid.fill=[{file='t.csv'}, " + block + "]", "tank.periodic=['y']"},
                    "x,y,z\n0.4125,0.799,0.1125\n"};
  EXPECT_GE(closest_pair(across.particles(), 0.8), 0.9);
}

TEST(Fills, RowsAndFilesThatRepeatCountOnce) {
  const std::string rows = cube_rows({0.35, 0.1, 0.0125}, 8);
  const std::string again = cube_rows({0.35001, 0.1, 0.0125}, 8);
  EXPECT_EQ((Pool{{}, {"fluid.fill=[{file='t.csv'}]"}, "x,y,z\n" + rows + again + rows}.particles().size()),
            512);
  EXPECT_EQ((Pool{{}, {"fluid.fill=[{file='t.csv'}, {file='t.csv'}]"}, "x,y,z\n" + rows}.particles().size()),
            512);
}

TEST(Fills, AFileOfAFinerSpacingIsRefused) {
  const Pool fine{{}, {"fluid.fill=[{file='t.csv'}]"}, "x,y,z\n" + cube_rows({0.1, 0.1, 0.01}, 16, 0.015)};
  EXPECT_THAT(fine.reading(), is_refused_with("fluid.fill[0].file", "far closer than fluid.spacing"));
}

TEST(Fills, AShallowOneHasItsVolume) {
  for (const double layers : {0.4, 1.0, 1.3, 1.5, 2.7, 6.5}) {
    const double depth = layers * Pool::spacing;
    for (const std::string& fill :
         {fmt::format("{{shape='box', min=[0, 0, 0], max=[1, 0.8, {}]}}", depth),
          fmt::format("{{shape='plane', point=[0, 0, {}], normal=[0, 0, 1]}}", depth)}) {
      const Pool pool{{}, {"fluid.fill=[" + fill + "]"}};
      EXPECT_NEAR(volume_in(pool.particles()) / (0.8 * depth), 1, 0.01) << fill;
      EXPECT_NEAR(forecast(pool.scene()).particles / (1280 * layers), 1, 0.01) << fill;
    }
  }
}

TEST(Fills, ADeepOneHasItsVolumeInWholeLayers) {
  for (const double layers : {7.5, 12.5, 13.3, 16.6, 24.5, 31.3}) {
    const double depth = layers * Pool::spacing;
    const auto particles = Pool{{}, {fmt::format("fluid.fill[0].max=[1, 0.8, {}]", depth)}}.particles();
    EXPECT_NEAR(volume_in(particles) / (0.8 * depth), 1, 0.005) << layers;
    const auto [lowest, highest] = std::ranges::minmax(particles, {}, &Vec3d::z);
    EXPECT_EQ(std::ranges::count(particles, lowest.z, &Vec3d::z),
              std::ranges::count(particles, highest.z, &Vec3d::z))
        << layers;
  }
}

TEST(Fills, AColumnAndAFullTankHaveTheirVolumes) {
  const Pool column{{}, {"fluid.fill[0].max=[0.2125, 0.29, 0.51]"}};
  EXPECT_NEAR(volume_in(column.particles()) / (0.2125 * 0.29 * 0.51), 1, 0.005);
  const Pool full{{}, {"tank.max=[0.49, 0.36, 0.318]"}};
  EXPECT_NEAR(volume_in(full.particles()) / (0.49 * 0.36 * 0.318), 0.99, 0.01);
}

TEST(Fills, OneInAMeshHasItsVolumeWhereverTheMeshStands) {
  for (const double floor : {0.031, 0.04, 0.066}) {
    const double volume = 0.61 * 0.61 * (0.4 - floor);
    for (const Surface& vessel : {thick_cup({0.507, 0.39, floor - 0.004}, 0.61, 0.5, 0.004),
                                  box_mesh({{0.202, 0.085, floor}, {0.812, 0.695, 0.6}})}) {
      EXPECT_NEAR(volume_in(Pool{vessel, {"solid[0].container=true"}}.particles()) / volume, 1, 0.015)
          << floor;
    }
  }
}

TEST(Fills, OneThatCurvesOrWallsCutHasItsVolume) {
  using std::numbers::pi;
  const auto volume_of = [](const Pool& pool) { return volume_in(pool.particles()); };
  const std::string barrel = "shape='cylinder', from=[0, 0.4, 0.4], to=[1, 0.4, 0.4], radius=0.2";
  EXPECT_NEAR(volume_of({{}, {"solid=[{container=true, " + barrel + "}]"}}) / (pi * 0.02), 1, 0.012);
  EXPECT_NEAR(volume_of({{}, {"fluid.fill=[{" + barrel + "}]"}}) / (pi * 0.04), 1, 0.012);
  const Surface compartments = joined(box_mesh({{0.2, 0.1, 0.016}, {0.437, 0.6, 0.5}}),
                                      box_mesh({{0.513, 0.1, 0.059}, {0.75, 0.6, 0.5}}));
  EXPECT_NEAR(volume_of({compartments, {"solid[0].container=true"}}) / (0.237 * 0.5 * 0.725), 1, 0.012);
}

TEST(Fills, OneOnTopOfAnotherLeavesNoVoids) {
  const Pool stack{{},
                   {"fluid.fill=[{shape='box', min=[0, 0, 0], max=[1, 0.8, 0.04]}, {shape='box', min=[0, 0, "
                    "0.04], max=[1, 0.8, 0.085]}]"}};
  const auto particles = stack.particles();
  EXPECT_NEAR(volume_in(particles, {{}, {1, 1, 0.075}}), 0.06, 1e-9);
  EXPECT_NEAR(volume_in(particles), 0.068, 0.0005);
}

}  // namespace
}  // namespace slosh
