#include <gtest/gtest.h>

#include <random>

#include "render/coloring.hpp"
#include "render/test_scene.hpp"
#include "support/errors.hpp"
#include "support/scratch_folder.hpp"

namespace slosh {
namespace {

TEST(Picture, AColourAloneChoosesTheParticleView) {
  EXPECT_EQ(TestScene("").picture.view, View::volume);
  const Picture picture = TestScene("picture.color = 'density_error'").picture;
  EXPECT_EQ(picture.view, View::particles);
  EXPECT_THAT(picture.fields(), testing::ElementsAre("density"));
}

TEST(Picture, RefusesWhatItCannotDraw) {
  const auto reading = [](const char* text) { return [text] { TestScene{text}; }; };
  EXPECT_THAT(reading("picture.color = 'presure'"), is_refused_with("picture.color", "pressure"));
  EXPECT_THAT(reading("picture = {view = 'volume', color = 'speed'}"), is_refused_with("particles"));
  EXPECT_THAT(reading("picture.width = 100000"), is_refused_with("picture.width", "8192"));
  EXPECT_THAT(reading("picture = {color_min = 2, color_max = 2}"), is_refused_with("picture.color_max"));
  EXPECT_THAT(reading("picture.absorption = [1, -1, 0]"), is_refused_with("negative"));
}

TEST(Camera, TakesInTheWholeTankAndWastesNoRoomFromAnySide) {
  std::mt19937 random(1);
  const auto between = [&](double low, double high) {
    return std::uniform_real_distribution(low, high)(random);
  };
  TestScene test_scene("");
  Picture& picture = test_scene.picture;
  for (int trial = 0; trial < 200; ++trial) {
    picture.azimuth = between(-180, 180);
    picture.elevation = between(-90, 90);
    picture.field_of_view = between(1, 45);
    picture.width = static_cast<int>(between(300, 1500));
    Box outline = Box::nothing();
    for (int k = 0; k < 8; ++k) {
      const Vec3d seen =
          test_scene.pixel_of(Vec3<int>{2 * (k & 1), k >> 1 & 1, k >> 2}.as<double>()).as<double>();
      outline = outline.joined({seen, seen});
    }
    ASSERT_TRUE(outline.min.x > 0 && outline.min.y > 0) << trial;
    ASSERT_TRUE(outline.max.x < picture.width && outline.max.y < picture.height) << trial;
    ASSERT_GT(std::max(outline.size().x / picture.width, outline.size().y / picture.height), 0.9) << trial;
  }
}

TEST(Camera, HasZUpAndXToTheRightAndLooksWhereItIsTold) {
  const TestScene test_scene("picture = {azimuth = 0, elevation = 0, zoom = 3, look_at = [0.5, 0.2, 0.7]}");
  const Vec3<int> middle = test_scene.pixel_of({0.5, 0.2, 0.7});
  EXPECT_NEAR(middle.x, 640, 1);
  EXPECT_NEAR(middle.y, 360, 1);
  const Vec3<int> other = test_scene.pixel_of({0.6, 0.2, 0.8});
  EXPECT_GT(other.x, middle.x + 10);
  EXPECT_NEAR(other.x - middle.x, middle.y - other.y, 2);
}

TEST(Coloring, MeasuresSpeedComponentsAndDensityError) {
  HostArrays particles{HostArray::of<Vec3f>("velocity", 1), HostArray::of<float>("density", 1)};
  particles[0].as<Vec3f>()[0] = {3, -4, 12};
  particles[1].as<float>()[0] = 816;
  const auto value = [&](const std::string& name) {
    return measure(TestScene("picture.color = '" + name + "'").picture.color, particles, 800).at(0);
  };
  EXPECT_FLOAT_EQ(value("speed"), 13);
  EXPECT_FLOAT_EQ(value("velocity_y"), -4);
  EXPECT_FLOAT_EQ(value("density_error"), 2);
}

TEST(Coloring, TheScaleIsRoundAndPassesOverOutliers) {
  const Communicator comm(MPI_COMM_WORLD);
  std::vector<float> values{500, NAN};
  for (int k = 0; k < 1000; ++k) values.push_back(0.0037F * static_cast<float>(k));
  const auto limits = [&](const char* text) {
    const ColorScale scale = choose_scale(TestScene(text).picture, values, comm);
    return std::pair(scale.min, scale.max);
  };
  EXPECT_EQ(limits("picture.color = 'speed'"), std::pair(0.0, 4.0));
  EXPECT_EQ(limits("picture.color = 'velocity_x'"), std::pair(-4.0, 4.0));
  EXPECT_EQ(limits("picture = {color = 'speed', color_max = 1.3}"), std::pair(0.0, 1.3));
  EXPECT_EQ(limits("picture = {color = 'speed', color_min = 10}"), std::pair(10.0, 20.0));
  values.assign(5, 0);
  EXPECT_EQ(limits("picture.color = 'speed'"), std::pair(0.0, 1.0));
  values.clear();
  EXPECT_EQ(limits("picture.color = 'speed'"), std::pair(0.0, 1.0));
}

TEST(Image, KeepsItsPixelsInAFileAndItsTextWithinBounds) {
  Image image{40, 20, std::vector<std::uint8_t>(40 * 20 * 3)};
  write_text(image, 40, 25, "WWWWWW", {20, {255, 0, 9}, 1});
  EXPECT_THAT(image.bytes, testing::Contains(255));
  EXPECT_EQ(image.at(20, 2), Image::Pixel{});

  const ScratchFolder folder;
  write_png(folder.path() / "a.png", image);
  EXPECT_EQ(read_png(folder.path() / "a.png").bytes, image.bytes);
  EXPECT_THROW(write_png(folder.path() / "missing" / "a.png", image), std::exception);
}

}  // namespace
}  // namespace slosh
