#include <gtest/gtest.h>

#include <random>

#include "geometry/mesh.hpp"
#include "geometry/tessellate.hpp"
#include "solids/contact_search.hpp"
#include "solids/sweep.hpp"

namespace slosh {
namespace {

/// One shape in a large tank, in host memory, at a spacing of 1.
class Stage {
 public:
  explicit Stage(Shape shape) : shape_(std::move(shape)) {
    obstacle.primitive = shape_.primitive();
    if (shape_.mesh() != nullptr) obstacle.mesh = gridded_.emplace(*shape_.mesh(), 2).grid;
    obstacle.before = obstacle.now = shape_.pose();
    obstacle.zone = room_;
  }

  Obstacles view() const {
    Basin basin;
    basin.box = room_;
    return {&obstacle, {1}, 1, basin, 2, 0.04};
  }
  Vec3d slide(const Vec3d& from, const Vec3d& to) const {
    if (!view().may_meet(from, to, true)) return to;
    return sweep(view(), from, to, true, [](int, const Vec3d&, const Vec3d&) {});
  }
  /// The half-spaces that the contacts add up to, for a kernel that falls linearly.
  double share(const Vec3d& point) const {
    const ContactSearch search(view(), point);
    double sum = 0;
    for (int k = 0; k < search.count; ++k)
      sum += search.contacts[k].weight * (2 - search.contacts[k].facing.distance);
    return sum;
  }

  Obstacle obstacle;

 private:
  Shape shape_;
  Box room_{{-100, -100, -100}, {100, 100, 100}};
  std::optional<GriddedMesh> gridded_;
};

/// Two sheets that rise from the y axis by `degrees`.
Shape trough(double degrees) {
  const double x = 20 * std::cos(degrees * radians_per_degree);
  const double z = 20 * std::sin(degrees * radians_per_degree);
  return Shape::of({{{-x, -50, z}, {-x, 50, z}, {0, -50, 0}, {0, 50, 0}, {x, -50, z}, {x, 50, z}},
                    {{0, 2, 3}, {0, 3, 1}, {2, 4, 5}, {2, 5, 3}}});
}

class Dice {
 public:
  Vec3d within(double size) { return Vec3d{roll(), roll(), roll()} * size; }

 private:
  double roll() { return std::uniform_real_distribution<double>(-1, 1)(engine_); }
  std::mt19937 engine_{1};  // NOLINT(cert-msc32-c,cert-msc51-cpp)
};

TEST(Contacts, CountAFacetedCurveOnce) {
  const Stage ball(Shape::of(tessellate(Shape::sphere({}, 10), {})));
  Dice dice;
  for (int k = 0; k < 200; ++k) {
    Vec3d direction = dice.within(1);
    direction = direction / norm(direction);
    EXPECT_EQ(ContactSearch(ball.view(), direction * 10.5).count, 1);
    EXPECT_NEAR(ball.share(direction * 9.5), 1.5, 0.55);
  }
}

TEST(Contacts, GiveACornerItsThreeSides) {
  const Stage cube(Shape::of(tessellate(Shape::box({{0, 0, 0}, {9, 9, 9}}), {})));
  EXPECT_NEAR(cube.share({0.5, 1, 1.5}), 1.5 + 1 + 0.5, 1e-9);
  EXPECT_NEAR(cube.share({-0.6, -0.8, 4}), 1, 1e-9);
}

TEST(Contacts, PassOverTheWallThatASolidHides) {
  const Stage mat(Shape::box({{-9, -9, -101}, {9, 9, -99.8}}));
  EXPECT_NEAR(mat.share({0, 0, -99.3}), 1.5, 1e-9);
}

TEST(Contacts, ChangeSmoothlyAcrossACrease) {
  for (const double degrees : {5, 20, 30, 45}) {
    const Stage stage(trough(degrees));
    const auto share = [&](double x) {
      return stage.share({x, 0, 0.6 + std::abs(x) * std::tan(degrees * radians_per_degree)});
    };
    for (int k = -2000; k < 2000; ++k) EXPECT_NEAR(share(k * 1e-3), share((k + 1) * 1e-3), 0.03) << degrees;
  }
}

TEST(Sweep, SlidesAlongASheetAndOverItsSeams) {
  const Stage flat(trough(0));
  const Vec3d end = flat.slide({-3, 1, 0.04}, {4, -2, -1});
  EXPECT_NEAR(end.x, 4, 1e-12);
  EXPECT_NEAR(end.y, -2, 1e-12);
  EXPECT_NEAR(end.z, 0.05, 0.01);
  EXPECT_EQ(flat.slide({21, 0, 1}, {21, 0, -1}), (Vec3d{21, 0, -1}));
}

TEST(Sweep, KeepsEverythingInASharpWedge) {
  const Stage wedge(trough(88));
  Dice dice;
  Vec3d point{0, 0, 10};
  for (int k = 0; k < 5000; ++k) {
    const Vec3d aim = dice.within(3);
    point = wedge.slide(point, {aim.x, aim.y, std::min(point.z + aim.z - 0.5, 15.0)});
    ASSERT_GT(point.z, std::abs(point.x) * std::tan(88 * radians_per_degree));
  }
}

TEST(Sweep, KeepsEverythingInAMeshThatIsThrownAbout) {
  const Shape drum = Shape::of(tessellate(Shape::cylinder({0, 0, -3}, {0, 0, 3}, 4), {}));
  Stage stage(drum);
  Dice dice;
  Vec3d point;
  for (int k = 0; k < 3000; ++k) {
    stage.obstacle.before =
        std::exchange(stage.obstacle.now, {Rotation::about(dice.within(0.5)), dice.within(5)});
    point = stage.slide(point, point + dice.within(4));
    ASSERT_LT(drum.distance(stage.obstacle.to_local(point)), -0.03);
  }
}

TEST(Sweep, LetsNothingThroughAThinPlate) {
  Stage plate(Shape::box({{0, -50, -50}, {0.01, 50, 50}}));
  Dice dice;
  for (int k = 0; k < 1000; ++k) {
    const Vec3d from = dice.within(2) - Vec3d{2.1, 0, 0};
    plate.obstacle.now.shift.x = -std::abs(dice.within(6).x);
    ASSERT_LT(plate.slide(from, from + dice.within(10)).x, plate.obstacle.now.shift.x - 0.03);
  }
}

}  // namespace
}  // namespace slosh
