// Which side of a mesh the liquid starts on.

#include "solids/pool.hpp"

namespace slosh {
namespace {

const std::string as_container = "solid[0].container=true";
const std::string in_slab = "tank.periodic=['y']";
constexpr double pool_volume = 0.32;
constexpr double exactly = 1e-9;

const Box hull{{0.3, 0.2, 0.2}, {0.7, 0.6, 0.5}};
const Surface valley = extruded({{0, 0, 0.6}, {0.4, 0, 0.1}, {0.7, 0, 0.1}, {1, 0, 0.5}}, 0, 0.8);
constexpr double valley_volume = 0.8 * 0.3 * (0.3 + 0.24 / 2 + 0.225 / 2);

TEST(Container, DrawnWithItsWallHoldsLiquidInItsCavity) {
  for (const double wall : {0.002, 0.05, 0.1}) {
    const auto particles =
        Pool{thick_cup({0.5, 0.4, 0.1 - wall}, 0.4, 0.5, wall), {as_container}}.particles();
    EXPECT_NEAR(volume_in(particles), 0.048, exactly) << wall;
    EXPECT_NEAR(volume_in(particles, {{0.3, 0.2, 0.1}, {0.7, 0.6, 0.4}}), 0.048, exactly) << wall;
  }
}

TEST(Container, MayBeSealedTiltedOrHaveAnOutlet) {
  const Surface sealed = joined(box_mesh(hull.grown(0.03)), turned_inside_out(box_mesh(hull)));
  EXPECT_NEAR(volume_in(Pool{sealed, {as_container}}.particles()), 0.032, exactly);
  const Surface turned_alike = joined(box_mesh(hull.grown(0.03)), box_mesh(hull));
  EXPECT_NEAR(volume_in(Pool{turned_alike, {as_container}}.particles()), 0.032, exactly);

  const Surface cup = thick_cup({0, 0, -0.32}, 0.4, 0.62, 0.02);
  const Pool tilted{cup, {as_container, "solid[0].rotate=[0, 20, 30]", "solid[0].translate=[0.5, 0.4, 0.4]"}};
  EXPECT_NEAR(volume_in(tilted.particles()), 0.048, 0.001);

  // Its flange is wider than it is.
  const Surface funnel = turned_mesh({0.5, 0.4, 0}, {{0.05, 0, 0.1},
                                                     {0.35, 0, 0.1},
                                                     {0.35, 0, 0.12},
                                                     {0.27, 0, 0.12},
                                                     {0.27, 0, 0.6},
                                                     {0.25, 0, 0.6},
                                                     {0.25, 0, 0.15},
                                                     {0.05, 0, 0.15},
                                                     {0.05, 0, 0.1}});
  EXPECT_NEAR(volume_in(Pool{funnel, {as_container}}.particles()),
              std::numbers::pi * (0.0625 * 0.25 + 0.0025 * 0.05), 0.001);
}

TEST(Container, ThatIsTheLiquidsRoomIsFilledItself) {
  EXPECT_NEAR(volume_in(Pool{box_mesh(hull), {as_container}}.particles()), 0.032, exactly);
  const Surface with_baffle =
      joined(box_mesh(hull), turned_inside_out(box_mesh({{0.45, 0.3, 0.25}, {0.5, 0.5, 0.35}})));
  EXPECT_NEAR(volume_in(Pool{with_baffle, {as_container}}.particles()), 0.031, exactly);
}

TEST(Container, ThatMayBeEitherAsksWhich) {
  const Surface ring =
      turned_mesh({0.5, 0.4, 0}, {{0.3, 0, 0}, {0.38, 0, 0}, {0.38, 0, 0.6}, {0.3, 0, 0.6}, {0.3, 0, 0}});
  EXPECT_THAT((Pool{ring, {as_container}}.reading()), is_refused_with("hollow = true", "hollow = false"));
  EXPECT_NEAR(volume_in(Pool{ring, {as_container, "solid[0].hollow=true"}}.particles()), 0.112, 0.003);
  EXPECT_NEAR(volume_in(Pool{ring, {as_container, "solid[0].hollow=false"}}.particles()), 0.0684, 0.003);
}

TEST(Container, ThatIsASheetHoldsLiquidUpToItsRim) {
  const Box low{{0.3, 0.2, 0.1}, {0.7, 0.6, 0.3}};
  EXPECT_NEAR(volume_in(Pool{box_mesh(low, open_top), {as_container}}.particles()), 0.032, exactly);
  const Surface trough = extruded({{0.3, 0, 0.5}, {0.3, 0, 0.2}, {0.7, 0, 0.2}, {0.7, 0, 0.5}}, -0.1, 0.9);
  EXPECT_NEAR(volume_in(Pool{trough, {as_container, in_slab}}.particles()), 0.064, exactly);
}

TEST(Container, WithAHoleBelowItsLiquidIsRefusedUnlessThatIsMeant) {
  for (std::size_t lost = 0; lost < 12; ++lost) {
    Surface mesh = box_mesh(hull);
    const Triangle face = mesh.triangle(mesh.faces[lost]);
    mesh.faces.erase(mesh.faces.begin() + static_cast<std::ptrdiff_t>(lost));
    if (face.bounds().min.z > 0.4) {
      EXPECT_NEAR(volume_in(Pool{mesh, {as_container}}.particles()), 0.032, exactly);
      continue;
    }
    EXPECT_THAT((Pool{mesh, {as_container}}.reading()),
                is_refused_with("solid[0].file", "hole", "at [0.", ", 0.2", "leaks = true"))
        << lost;
    EXPECT_NEAR(volume_in(Pool{mesh, {as_container, "solid[0].leaks=true"}}.particles()), 0.032, exactly)
        << lost;
  }
  Surface ball = tessellate(Shape::sphere({0.5, 0.4, 0.4}, 0.3), {});
  std::erase_if(ball.faces, [&](const Surface::Face& face) {
    return norm(ball.triangle(face).center() - Vec3d{0.8, 0.4, 0.3}) < 0.04;
  });
  EXPECT_THAT((Pool{ball, {as_container}}.reading()), is_refused_with("hole", "at [0.7"));
}

TEST(Container, IsRefusedWhereverItsFileIsCutBelowTheLiquid) {
  for (Surface mesh = box_mesh(hull, open_top); mesh.faces.pop_back(), !mesh.faces.empty();)
    EXPECT_THAT((Pool{mesh, {as_container}}.reading()), is_refused_with("cut short")) << mesh.faces.size();
}

TEST(Container, MayHaveBafflesCracksAndHolesThatAreStopped) {
  const Surface cup = box_mesh(hull, open_top);
  const Surface baffle = extruded({{0.5, 0, 0.25}, {0.5, 0, 0.35}}, 0.25, 0.55);
  const Surface loose_floor = extruded({{0.3, 0, 0.1999}, {0.7, 0, 0.1999}}, 0.2, 0.6);
  const Surface tube = box_mesh(hull, open_top | open_top / 2);
  for (const Surface& mesh : {joined(cup, baffle), joined(tube, loose_floor)})
    EXPECT_NEAR(volume_in(Pool{mesh, {as_container}}.particles()), 0.032, exactly);
  EXPECT_NEAR(volume_in(Pool{tube, {as_container, "solid[0].translate=[0, 0, -0.2]"}}.particles()), 0.048,
              exactly);
}

TEST(Terrain, HasNoLiquidUnderItAsASolidOrAsAContainer) {
  for (const std::string& use : {as_container, std::string("solid[0].container=false"), in_slab}) {
    const Pool pool{valley, {use}};
    const auto particles = pool.particles();
    EXPECT_NEAR(volume_in(particles), valley_volume, 0.02 * valley_volume) << use;
    const Mesh ground(valley);
    EXPECT_TRUE(std::ranges::none_of(particles, [&](const Vec3d& p) {
      return ground.blocks(p, p + Vec3d{0, 0, 1});
    }));
    EXPECT_NEAR(forecast(pool.scene()).particles, static_cast<double>(particles.size()), 100);
  }
  EXPECT_GT(volume_in(Pool{valley, {"solid[0].flooded=true"}}.particles()), 0.95 * pool_volume);
}

TEST(Terrain, MayBeFlatOrRiseGentlyFromTheFloor) {
  EXPECT_NEAR(volume_in(Pool{extruded({{-1, 0, 0.1}, {2, 0, 0.1}}, -1, 1)}.particles()), 0.24, exactly);
  const Surface beach = extruded({{0.2, 0, 0}, {1, 0, 0.1}}, 0, 0.8);
  EXPECT_NEAR(volume_in(Pool{beach}.particles()), pool_volume - 0.032, 0.002);
  EXPECT_NEAR(volume_in(Pool{beach, {as_container}}.particles()), pool_volume - 0.032, 0.002);
}

TEST(Terrain, FollowsGravity) {
  const Surface ground = extruded({{0.1, 0, -1}, {0.1, 0, 1}}, -1, 1);
  EXPECT_NEAR(volume_in(Pool{ground, {"run.gravity=[-9.81, 0, 0]"}}.particles()), 0.9 * pool_volume, exactly);
}

TEST(Sheets, ThatAreBafflesShelvesOrLidsHaveLiquidOnEachSide) {
  const Surface leaning = extruded({{0.45, 0, 0}, {0.55, 0, 0.6}}, 0, 0.8);
  const Surface pair =
      joined(extruded({{0.3, 0, 0}, {0.3, 0, 0.6}}, 0, 0.8), extruded({{0.7, 0, 0}, {0.7, 0, 0.6}}, 0, 0.8));
  const Surface shelf = extruded({{0, 0, 0.2}, {0.8, 0, 0.2}}, 0, 0.8);
  const Surface lid = extruded({{0, 0, 0.4}, {1, 0, 0.4}}, 0, 0.8);
  for (const Surface& mesh : {leaning, pair, shelf, lid}) {
    EXPECT_NEAR(volume_in(Pool{mesh}.particles()), pool_volume, 0.02 * pool_volume);
    EXPECT_DOUBLE_EQ(Pool{mesh}.scene().solids->solids[0].skin, 0.3 * Pool::spacing);
  }
}

TEST(Hull, WithoutADeckStartsDryAndHasNoSkin) {
  const Surface thick = thick_cup({0.5, 0.4, 0.2}, 0.394, 0.3, 0.003);
  const Surface sealed = joined(box_mesh(hull), turned_inside_out(box_mesh(hull.grown(-0.003))));
  for (const Pool& pool :
       {Pool{box_mesh(hull, open_top)}, Pool{thick}, Pool{thick, {"solid[0].density=7800"}}, Pool{sealed}}) {
    const auto particles = pool.particles();
    EXPECT_EQ(volume_in(particles, hull), 0);
    EXPECT_NEAR(volume_in(particles), pool_volume - 0.032, exactly);
    EXPECT_EQ(pool.scene().solids->solids[0].skin, 0);
  }
}

TEST(Hull, DisplacesItsSealedVoidUnlessThatIsFlooded) {
  const Surface sealed = joined(box_mesh(hull), turned_inside_out(box_mesh(hull.grown(-0.05))));
  for (const std::string place : {"solid[0].translate=[0, 0, -0.15]", "solid[0].translate=[0, 0, 0.25]"}) {
    const FluidScene scene = Pool{sealed, {place}}.scene();
    EXPECT_NEAR(scene.solids->solids[0].displacement.value().volume, 0.048, exactly) << place;
  }
  const Pool flooded{sealed, {"solid[0].flooded=true"}};
  EXPECT_FALSE(flooded.scene().solids->solids[0].displacement);
}

TEST(Hull, StartsDryInASlabAndAcrossAPeriodicSide) {
  const Surface section = extruded({{0.3, 0, 0.5}, {0.3, 0, 0.2}, {0.7, 0, 0.2}, {0.7, 0, 0.5}}, -0.1, 0.9);
  EXPECT_NEAR(volume_in(Pool{section, {in_slab}}.particles()), pool_volume - 0.064, exactly);
  const Pool astride{box_mesh(hull, open_top), {in_slab, "solid[0].translate=[0, 0.3, 0]"}};
  EXPECT_NEAR(volume_in(astride.particles()), pool_volume - 0.032, exactly);
}

TEST(Hull, IsFullIfItIsSunkAgroundOrGivenItsOwnFill) {
  const Surface cup = box_mesh(hull, open_top);
  EXPECT_NEAR(volume_in(Pool{cup, {"solid[0].translate=[0, 0, -0.15]"}}.particles()), pool_volume, exactly);
  EXPECT_NEAR(volume_in(Pool{box_mesh({{0.3, 0.2, 0}, {0.7, 0.6, 0.5}}, open_top)}.particles()), pool_volume,
              exactly);
  const Pool laden{cup,
                   {"fluid.fill=[{shape='box', min=[0, 0, 0], max=[1, 0.8, 0.4]}, {shape='box', min=[0.3, "
                    "0.2, 0.2], max=[0.7, 0.6, 0.3]}]"}};
  EXPECT_NEAR(volume_in(laden.particles(), hull), 0.016, exactly);
  EXPECT_GT(laden.scene().solids->solids[0].skin, 0);
}

}  // namespace
}  // namespace slosh
