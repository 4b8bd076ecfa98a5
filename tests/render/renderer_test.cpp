#include <gmock/gmock.h>

#include "geometry/tessellate.hpp"
#include "render/bricks.hpp"
#include "render/test_scene.hpp"
#include "support/points.hpp"

namespace slosh {
namespace {

const std::string small = "[picture]\nwidth = 200\nheight = 120\n";
const std::string from_the_front = small + "azimuth = 0\nelevation = 0\nfield_of_view = 1\nlabels = false\n";
const std::string buoy =
    "[[solid]]\nshape = 'sphere'\ncenter = [1.5, 0.5, 0.5]\nradius = 0.3\ndensity = 500\n";

/// Pixels of which some channel differs by more than `tolerance`.
int differing(const Image& a, const Image& b, int tolerance = 0) {
  int count = 0;
  for (std::size_t pixel = 0; pixel < a.bytes.size(); pixel += 3) {
    bool differs = false;
    for (std::size_t k = pixel; k < pixel + 3; ++k)
      differs |= std::abs(a.bytes[k] - b.bytes.at(k)) > tolerance;
    count += differs ? 1 : 0;
  }
  return count;
}

class EveryView : public testing::TestWithParam<std::string> {
 protected:
  static TestScene splash(const std::string& solids, const Vec3d& corner = {}) {
    TestScene test_scene(solids + small + "view = '" + GetParam() + "'", corner);
    test_scene.speed = [corner](const Vec3d& point) { return point.x - corner.x; };
    test_scene.points = random_points(300, test_scene.scene_info.box(), 1);
    test_scene.fill({corner, corner + Vec3d{0.9, 1, 0.6}});
    return test_scene;
  }
};
INSTANTIATE_TEST_SUITE_P(, EveryView, testing::Values("volume", "particles", "glow"));

TEST_P(EveryView, HasTheSameBitsOnAnyRanks) {
  const Communicator comm(MPI_COMM_WORLD);
  TestScene test_scene = splash(buoy);
  const Image spread = test_scene.draw(comm);
  const Image with_idle_root = test_scene.draw(comm, 0);
  if (!comm.is_root()) return;
  std::ranges::reverse(test_scene.points);
  const Image alone = test_scene.draw_alone();
  EXPECT_EQ(differing(alone, spread), 0);
  EXPECT_EQ(differing(alone, with_idle_root), 0);
  test_scene.points.clear();
  EXPECT_GT(differing(alone, test_scene.draw_alone(), 20), 2000);
}

TEST_P(EveryView, LooksTheSameFarFromTheOrigin) {
  EXPECT_LT(differing(splash("").draw_alone(), splash("", {4e6, -7e5, 1e4}).draw_alone(), 8), 30);
}

TEST_P(EveryView, BearsStrayParticlesAndCloseUps) {
  TestScene test_scene = splash(buoy);
  const Image before = test_scene.draw_alone();
  test_scene.speed = [](const Vec3d& point) { return std::abs(point.x) < 10 ? point.x : 1; };
  test_scene.points.insert(test_scene.points.end(), {{1e12, 0, 0}, {-1e12, -1e12, 1e12}, {0, 0, -1e12}});
  EXPECT_LT(differing(before, test_scene.draw_alone(), 8), 30);
  test_scene.picture.zoom = 1000;
  EXPECT_GT(differing(before, test_scene.draw_alone(), 8), 2000);
}

TEST(VolumeView, ShowsTheSurfaceAtItsHeight) {
  TestScene test_scene(from_the_front);
  const Image dry = test_scene.draw_alone();
  test_scene.fill({{0, 0, 0}, {2, 1, 0.45}});
  const Image wet = test_scene.draw_alone();
  for (const double x : {0.05, 1.0, 1.95}) {
    EXPECT_EQ(test_scene.color_at(wet, {x, 0.5, 0.475}), test_scene.color_at(dry, {x, 0.5, 0.475}));
    EXPECT_LT(test_scene.color_at(wet, {x, 0.5, 0.425})[0], test_scene.color_at(dry, {x, 0.5, 0.425})[0] / 2);
  }
}

TEST(VolumeView, AbsorbsEachChannelByBeersLaw) {
  TestScene test_scene(from_the_front + "absorption = [0.1, 0.5, 2]\nhaze = 0");
  const Vec3d point{1, 0.5, 0.3};
  const Image::Pixel dry = test_scene.color_at(test_scene.draw_alone(), point);
  test_scene.fill({{0, 0, 0}, {2, 0.6, 0.5}});
  const Image::Pixel wet = test_scene.color_at(test_scene.draw_alone(), point);
  const double path = 0.6 + 0.2;  // across the liquid, and up to its surface
  for (int channel = 0; channel < 3; ++channel) {
    const double passing = std::exp(-test_scene.picture.absorption[channel] * path);
    EXPECT_NEAR(wet[channel], dry[channel] * std::sqrt(passing), 2.5) << channel;
  }
}

TEST(VolumeView, ShowsALoneDrop) {
  TestScene test_scene(from_the_front + "zoom = 8");
  const Image dry = test_scene.draw_alone();
  test_scene.points = {{1.02, 0.5, 0.51}};
  EXPECT_NE(test_scene.color_at(test_scene.draw_alone(), test_scene.points[0]),
            test_scene.color_at(dry, test_scene.points[0]));
}

TEST(ParticleView, NearThingsHideFarOnes) {
  TestScene test_scene(buoy + from_the_front + "color = 'speed'\ncolor_min = 0\ncolor_max = 1");
  test_scene.speed = [](const Vec3d& point) { return point.y > 0.5 ? 1 : 0; };
  test_scene.fill({{0, 0.9, 0}, {2, 1, 1}});
  test_scene.fill({{0, 0, 0}, {2, 0.1, 0.5}});
  const Image image = test_scene.draw_alone();
  const auto is_slow = testing::ElementsAre(testing::Lt(60), testing::Lt(80), testing::Gt(90));
  const auto is_fast = testing::ElementsAre(testing::Gt(150), testing::Gt(150), testing::Lt(80));
  EXPECT_THAT(test_scene.color_at(image, {0.5, 0, 0.4}), is_slow);
  EXPECT_THAT(test_scene.color_at(image, {1.5, 0, 0.4}), is_slow);
  EXPECT_THAT(test_scene.color_at(image, {0.5, 0, 0.6}), is_fast);
  const auto is_buoy = testing::ElementsAre(testing::Gt(200), testing::Lt(130), testing::Lt(80));
  EXPECT_THAT(test_scene.color_at(image, {1.5, 0, 0.6}), is_buoy);
}

TEST(GlowView, LightLiesAtThePointsAndAddsUp) {
  TestScene test_scene(from_the_front + "view = 'glow'");
  test_scene.speed = [](const Vec3d&) { return 1; };
  test_scene.points = {{0.5, 0.5, 0.3}, {1.5, 0.2, 0.7}, {1.5, 0.5, 0.7}, {1.5, 0.8, 0.7}};
  test_scene.points.resize(100000, {1, 0.5, 1e3});  // out of view: with so many, each one is faint
  const Image image = test_scene.draw_alone();
  const auto light_near = [&](const Vec3d& point) {
    const Vec3<int> at = test_scene.pixel_of(point);
    double light = 0;
    for (int k = 0; k < 81; ++k) {
      light += std::pow(image.at(at.x + k % 9 - 4, at.y + k / 9 - 4)[2], 2) - std::pow(image.at(0, 0)[2], 2);
    }
    return light;
  };
  EXPECT_EQ(light_near({1, 0.5, 0.5}), 0);
  EXPECT_NEAR(light_near({1.5, 0.5, 0.7}) / light_near({0.5, 0.5, 0.3}), 3, 0.5);
}

TEST(VoxelGrid, FollowsTheLiquidAndStaysWithinItsLimit) {
  const Box walls{{-1, -0.5, -0.25}, {1, 0.5, 0.25}};
  const VoxelGrid puddle = VoxelGrid::covering({{-1, 0, -0.25}, {-0.999, 0.001, -0.249}}, walls, 1e-4);
  EXPECT_LE(puddle.block_count(), 27);
  EXPECT_EQ(puddle.low.x, -1);
  EXPECT_FLOAT_EQ(puddle.per_length.y, 1e4);

  const VoxelGrid sea = VoxelGrid::covering(walls, walls, 1e-9);
  EXPECT_THAT(sea.block_count(), testing::AllOf(testing::Gt(1 << 17), testing::Le(1 << 18)));
  EXPECT_EQ(sea.high, walls.max.as<float>());
}

TEST(Solids, CoverTheirTrueOutlinesAsShapesAndAsMeshes) {
  const std::vector<std::pair<Shape, double>> shapes_and_areas{
      {Shape::sphere({1, 0.5, 0.5}, 0.3), std::numbers::pi * 0.09},
      {Shape::cylinder({0.5, 0.5, 0.3}, {1.3, 0.5, 0.7}, 0.15), std::hypot(0.8, 0.4) * 0.3},
      {Shape::box({{0.5, 0.2, 0.3}, {1.3, 0.8, 0.7}}, Rotation::from_degrees({0, 20, 0})), 0.8 * 0.4}};
  TestScene test_scene(from_the_front);
  test_scene.picture.width = 800;
  test_scene.picture.height = 480;
  Image empty = test_scene.draw_alone();
  empty.bytes.resize(3 * empty.width *
                     test_scene.pixel_of({1, 0.5, 0.1}).y);  // leaves out the floor's shadows
  const double pixels_per_metre =
      (test_scene.pixel_of({2, 0.5, 0}).x - test_scene.pixel_of({0, 0.5, 0}).x) / 2.0;
  for (const auto& [shape, area] : shapes_and_areas) {
    for (const Shape& drawn : {shape, Shape::of(tessellate(shape, test_scene.scene_info.box()))}) {
      auto solids = std::make_shared<SolidsScene>(*test_scene.scene_info.solids);
      solids->solids = {{"solid", drawn, {}}};
      test_scene.scene_info.solids = solids;
      EXPECT_NEAR(differing(empty, test_scene.draw_alone(), 20) / std::pow(pixels_per_metre, 2), area,
                  0.02 * area);
    }
  }
}

TEST(Solids, ATankThatMovesTakesItsLiquidAlongBeforeAStillCamera) {
  TestScene test_scene(from_the_front + "zoom = 0.5");
  const Pose tilt = Pose::turning(Rotation::from_degrees({0, -25, 0}), {0, 0, 0});
  const Image dry = test_scene.draw(Communicator(MPI_COMM_SELF), -1, tilt);
  test_scene.fill({{0, 0, 0}, {2, 1, 0.3}});
  const Image image = test_scene.draw(Communicator(MPI_COMM_SELF), -1, tilt);
  EXPECT_LT(test_scene.color_at(image, tilt(Vec3d{1.8, 0.5, 0.15}))[0], 100);
  EXPECT_EQ(test_scene.color_at(image, {1.8, 0.5, 0.15}), test_scene.color_at(dry, {1.8, 0.5, 0.15}));
}

}  // namespace
}  // namespace slosh
