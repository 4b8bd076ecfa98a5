// What free bodies weigh and displace.

#include <gtest/gtest.h>

#include "bodies/bodies.hpp"
#include "bodies/hydrostatics.hpp"
#include "scene/scene_file.hpp"
#include "support/meshes.hpp"
#include "support/scratch_folder.hpp"

namespace slosh {
namespace {

constexpr double spacing = 0.05;
constexpr double g = 9.81;

/// One solid in a tank 2 m wide, which is periodic along y if it is a `slab`.
SolidsScene scene_with(const std::string& keys, bool slab = false, const Surface& mesh = {}) {
  const ScratchFolder folder;
  folder.write("m.obj", obj(mesh));
  const SceneFile file("solid = {" + keys + "}", folder.path() / "scene.toml");
  Basin basin;
  basin.box = {{-5, -1, -5}, {5, 1, 5}};
  basin.periodic.y = slab;
  basin.wall_below.y = basin.wall_above.y = !slab;
  basin.spacing = spacing;
  basin.gravity = {0, 0, -g};
  SolidsScene scene = read_solids(file.root(), basin, 1);
  read_skin(file.root().section("solid"), basin, true, scene.solids[0]);
  return scene;
}

Hydrostatics afloat(const SolidsScene& scene) { return hydrostatics(scene.basin, scene.solids[0]).value(); }

const std::string barge = "shape = 'box', min = [0, 0, 0], max = [3, 1, 0.5], ";
const std::string from_mesh = "shape = 'mesh', file = 'm.obj', ";

TEST(FreeBody, WiderThanASlabCountsItsPartInIt) {
  for (const std::string weight : {"density = 400", "mass = 1000"}) {
    const SolidsScene scene =
        scene_with("shape = 'box', min = [0, -2, 0], max = [1, 3, 0.5], " + weight, true);
    const FreeBody& body = scene.solids[0].body.value();
    EXPECT_NEAR(body.mass, 400, 1e-9);
    EXPECT_NEAR(body.inertia.y.y, 400 * 1.25 / 12, 1e-9);
    EXPECT_NEAR(afloat(scene).draught, 0.2, 1e-9);
    EXPECT_FALSE(afloat(scene).roll_metacentric_height);
  }
}

TEST(Displacement, IsThatOfTheUnionWithinOnePeriodWhereverTheMassLies) {
  const Surface parts =
      joined(box_mesh({{0, -2, 0}, {2, 3, 1}}), box_mesh({{1, -2.5, 0.25}, {3, 3.5, 0.75}}));
  for (const std::string use : {"density = 400, center_of_mass = [0, 0, 0]", "name = 'fixed'"}) {
    const Displacement displaced = scene_with(from_mesh + use, true, parts).solids[0].displacement.value();
    EXPECT_NEAR(displaced.volume, 5, 0.01) << use;
    EXPECT_LT(norm(displaced.centroid - Vec3d{1.3, 0.5, 0.5}), 0.005) << use;
  }
}

TEST(Displacement, IsUnknownForASheetOrWithAVoidThatMayBeWet) {
  const Box box{{0, 0, 0}, {1, 1, 1}};
  for (const Surface& surface :
       {box_mesh(box, open_top), joined(box_mesh(box), turned_inside_out(box_mesh(box.grown(-0.2))))})
    EXPECT_FALSE(scene_with(from_mesh + "name = 'fixed'", false, surface).solids[0].displacement);
}

TEST(FreeBody, WithAThinWallIsWeighedAsDrawn) {
  const Surface shell = joined(tessellate(Shape::sphere({}, 0.2), {}),
                               turned_inside_out(tessellate(Shape::sphere({}, 0.1998), {})));
  const SolidsScene scene = scene_with(from_mesh + "density = 7800", false, shell);
  EXPECT_LT(scene.solids[0].shape.mesh()->triangles().size(), shell.faces.size() / 2);
  EXPECT_NEAR(scene.solids[0].body.value().mass / (7800 * 4 * std::numbers::pi * 0.04 * 0.0002), 1, 0.01);
}

TEST(Hydrostatics, OfABargeAreThoseOfTheTextbook) {
  const Hydrostatics result = afloat(scene_with(barge + "mass = 600, center_of_mass = [1.5, 0.5, 0.3]"));
  EXPECT_TRUE(result.floats);
  EXPECT_NEAR(result.displaced_volume, 0.6, 1e-9);
  EXPECT_NEAR(result.draught, 0.2, 1e-9);
  EXPECT_LT(norm(result.center_of_buoyancy - Vec3d{1.5, 0.5, 0.1}), 1e-5);
  EXPECT_NEAR(result.roll_metacentric_height.value(), 0.1 + 1 / (12 * 0.2) - 0.3, 1e-6);
  EXPECT_NEAR(result.pitch_metacentric_height.value(), 0.1 + 9 / (12 * 0.2) - 0.3, 1e-6);
}

TEST(Hydrostatics, PutTheMetacentreOfABallAtItsCentre) {
  const Hydrostatics result = afloat(scene_with(
      "shape = 'sphere', center = [0, 0, 1], radius = 0.5, density = 500, center_of_mass = [0, 0, 0.9]"));
  EXPECT_NEAR(result.draught, 0.5, 2e-3);
  EXPECT_NEAR(result.roll_metacentric_height.value(), 0.1, 2e-3);
}

TEST(Hydrostatics, CountWhatAHullKeepsDry) {
  const Surface hull = thick_cup({}, 0.99, 0.5, 0.005);
  const SolidsScene scene = scene_with(from_mesh + "density = 7800", false, hull);
  const double mass = 7800 * (0.5 - 0.99 * 0.99 * 0.495);
  EXPECT_NEAR(scene.solids[0].body.value().mass, mass, 1e-6);
  EXPECT_NEAR(afloat(scene).draught, mass / 1000, 1e-4);
  EXPECT_FALSE(afloat(scene_with(from_mesh + "mass = 510", false, hull)).floats);
  EXPECT_FALSE(afloat(scene_with(from_mesh + "density = 7800, flooded = true", false, hull)).floats);
}

TEST(Hydrostatics, OfWhatSinksAreThoseOfItsWholeVolume) {
  const Hydrostatics result = afloat(scene_with(barge + "density = 2000, center_of_mass = [1.5, 0.5, 0.1]"));
  EXPECT_FALSE(result.floats);
  EXPECT_NEAR(result.displaced_volume, 1.5, 1e-9);
  EXPECT_NEAR(result.roll_metacentric_height.value(), 0.15, 1e-9);
}

/// The film on `area` (m^2) of first layer.
Matrix film_on(double area) { return Matrix::outer({0, 0, 1}) * (film_layers * 1000 * spacing * area); }

TEST(BodySkin, HoldsTheLiquidOfItsVolume) {
  const SolidsScene ball = scene_with("shape = 'sphere', center = [0, 0, 0], radius = 0.006, density = 7800");
  const double outer = 0.006 + ball.solids[0].skin;
  const double coat = 4000 * std::numbers::pi / 3 * (std::pow(outer, 3) - std::pow(0.006, 3));
  EXPECT_NEAR(ball.solids[0].body.value().skin.liquid(film_on(1), {0, 0, -g}).mass / coat, 1, 0.01);

  const SolidsScene rod = scene_with(
      "shape = 'cylinder', from = [0, -1, 0], to = [0, 1, 0], radius = 0.002, density = 7800", true);
  const double sleeve = 2000 * std::numbers::pi * (std::pow(0.002 + rod.solids[0].skin, 2) - 4e-6);
  EXPECT_NEAR(rod.solids[0].body.value().skin.liquid(film_on(9), {0, 0, -g}).mass / sleeve, 1, 0.01);
}

TEST(BodySkin, IsWetFromTheBottomUp) {
  const SolidsScene fin =
      scene_with("shape = 'box', min = [0, -1, -1], max = [0.002, 1, 1], density = 500", true);
  const SkinLiquid half = fin.solids[0].body.value().skin.liquid(film_on(4.25), {0, 0, -g});
  EXPECT_NEAR(half.mass, 1000 * 4 * fin.solids[0].skin, 1);
  EXPECT_NEAR(half.moment.z / half.mass, -0.5, 0.05);
}

TEST(BodySkin, CancelsItsOwnBuoyancyAndWeighsNothingInAir) {
  const SolidsScene scene =
      scene_with("shape = 'box', min = [0, -1, 0], max = [4, 1, 0.002], density = 1000", true);
  const double skinned = 2 * 4.02 * (0.002 + 2 * scene.solids[0].skin);  // m^3, near enough
  const auto fall = [&](const Load& load) {
    Bodies bodies(scene);
    bodies.settle_load(0, {{}, {}, load.film_mass, {}});
    bodies.begin_step(0, 0.01, 0.01, scene.basin.gravity);
    bodies.apply_load(0, load);
    bodies.end_step();
    return -bodies.pose(0).shift.z / (g * 1e-4);
  };
  EXPECT_NEAR(fall({}), 1, 1e-9);
  EXPECT_NEAR(fall({{0, 0, 1000 * g * skinned}, {}, film_on(17), {}}), 0, 1e-3);
}

}  // namespace
}  // namespace slosh
