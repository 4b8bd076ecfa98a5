#include "fluid/start/review.hpp"

#include <map>

#include "solids/pool.hpp"

namespace slosh {
namespace {

std::vector<Remark> remarks_of(const std::string& kind, const Pool& pool) {
  std::vector<Remark> remarks = review(pool.scene());
  std::erase_if(remarks, [&](const Remark& remark) { return remark.kind != kind; });
  return remarks;
}

double value_of(const Remark& remark, const std::string& name) {
  return std::map(remark.values.begin(), remark.values.end()).at(name);
}

/// A wall across the tank, with a slot from z = 0.2 m up.
Pool slotted(double thickness, double slot) {
  return {{},
          {fmt::format("solid=[{{shape='box', min=[0.5, -9, -1], max=[{0}, 9, 0.2]}},"
                       "{{shape='box', min=[0.5, -9, {1}], max=[{0}, 9, 1]}}]",
                       0.5 + thickness, 0.2 + slot)}};
}

TEST(Review, HasNothingToSayOfAResolvedScene) {
  const Pool pool{{},
                  {"solid=[{shape='plane', point=[0.7, 0, 0], normal=[-1, 0, 5]},"
                   "{shape='cylinder', from=[0.3, 0, 0.1], to=[0.3, 0.8, 0.1], radius=0.1},"
                   "{shape='sphere', center=[0.7, 0.4, 0.4], radius=0.15, density=500}]"}};
  for (const Remark& remark : review(pool.scene())) ADD_FAILURE() << remark.text;
  for (const Remark& remark : review(slotted(0.05, 0.11).scene())) ADD_FAILURE() << remark.text;
}

TEST(Review, FindsASlotBetweenThickOrThinPlates) {
  for (const auto& [thickness, slot, spacings] :
       {std::tuple{0.05, 0.02, 0.8}, {0.05, 0.09, 3.6}, {1e-4, 0.05, 1.4}, {1e-4, 0.01, 0.0}}) {
    const auto gaps = remarks_of("gap", slotted(thickness, slot));
    ASSERT_EQ(gaps.size(), 1) << slot;
    EXPECT_TRUE(gaps[0].is_warning);
    EXPECT_NEAR(value_of(gaps[0], "width"), slot, 1e-4);
    EXPECT_NEAR(value_of(gaps[0], "spacings"), spacings, 0.02);
    EXPECT_NEAR(gaps[0].at.value().z, 0.2 + slot / 2, 1e-4);
    EXPECT_THAT(gaps[0].solids, testing::UnorderedElementsAre("solid0", "solid1"));
  }
}

TEST(Review, FindsHolesInMeshesAndGapsAtTheTank) {
  const Surface washer = turned_mesh(
      {0.5, 0.4, 0.2}, {{0.03, 0, 0}, {0.25, 0, 0}, {0.25, 0, 0.04}, {0.03, 0, 0.04}, {0.03, 0, 0}}, 25);
  const Surface sheet = turned_mesh({0.5, 0.4, 0.2}, {{0.03, 0, 0}, {0.25, 0, 0}});
  const Surface gate = box_mesh({{0.5, 0, 0.06}, {0.55, 0.8, 0.8}});
  for (const auto& [mesh, other] : {std::pair{washer, "m"}, {sheet, "m"}, {gate, "tank"}}) {
    const auto gaps = remarks_of("gap", {mesh});
    ASSERT_EQ(gaps.size(), 1) << other;
    EXPECT_NEAR(value_of(gaps[0], "width"), 0.06, 1e-3);
    EXPECT_EQ(gaps[0].solids.back(), other);
  }
  EXPECT_THAT(remarks_of("gap", {extruded({{0, 0, 0.05}, {1, 0, 0.05}}, 0, 0.8)}),
              testing::IsEmpty());  // underground
}

TEST(Review, FindsTheGapsOfARowOfPiles) {
  std::string piles;
  for (int k = 0; k < 5; ++k)
    piles += fmt::format("{{shape='cylinder', from=[{0}, {1}, 0], to=[{0}, {1}, 1], radius=0.03}},",
                         0.3 + 0.08 * k, 0.25 + 0.06 * k);
  const auto gaps = remarks_of("gap", {{}, {"solid=[" + piles + "]"}});
  ASSERT_EQ(gaps.size(), 4);
  for (const Remark& gap : gaps) EXPECT_NEAR(value_of(gap, "width"), 0.04, 5e-4);
}

TEST(Review, TellsWhatAWaveWillLose) {
  const auto wave = [](double spacing) {
    return remarks_of("wave", {{},
                               {fmt::format("fluid.spacing={}", spacing),
                                "solid=[{shape='plane', point=[0.1, 0, 0], normal=[1, 0, 0],"
                                "motion={kind='piston', height=0.06, period=1.5, depth=0.4}}]"}})
        .at(0);
  };
  const Remark coarse = wave(0.025);
  const Remark fine = wave(0.005);
  EXPECT_NEAR(value_of(coarse, "length"), 2.616, 0.002);  // from the dispersion relation
  EXPECT_NEAR(value_of(coarse, "spacings"), 2.4, 1e-9);
  EXPECT_TRUE(coarse.is_warning);
  EXPECT_FALSE(fine.is_warning);
  EXPECT_GT(value_of(fine, "loss"), 0);
  EXPECT_LT(value_of(fine, "loss"), value_of(coarse, "loss") / 2);
}

TEST(Review, NamesThinPartsOpenMeshesAndShallowLiquid) {
  EXPECT_NEAR(value_of(remarks_of("thin", slotted(0.001, 0.2)).at(0), "thickness"), 0.001, 1e-5);
  const Surface finned =
      joined(box_mesh({{0.3, 0.2, 0.2}, {0.7, 0.6, 0.5}}), box_mesh({{0.7, 0.3, 0.3}, {0.9, 0.5, 0.302}}));
  EXPECT_GT(remarks_of("thin", {finned}).at(0).at.value().x, 0.7);

  const Remark open = remarks_of("open-mesh", {box_mesh({{0.3, 0.2, 0.1}, {0.7, 0.6, 0.3}}, open_top)}).at(0);
  EXPECT_TRUE(open.is_warning);
  EXPECT_EQ(value_of(open, "open_edges"), 4);
  EXPECT_NEAR(open.at.value().z, 0.3, 1e-12);

  EXPECT_EQ(remarks_of("shallow", {{}, {"fluid.fill[0].max=[1, 0.8, 0.05]"}}).size(), 1);
}

}  // namespace
}  // namespace slosh
