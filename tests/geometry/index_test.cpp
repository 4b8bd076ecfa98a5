#include <gtest/gtest.h>

#include <algorithm>
#include <random>

#include "geometry/box_index.hpp"
#include "geometry/mesh.hpp"
#include "geometry/tessellate.hpp"
#include "geometry/triangle_grid.hpp"

namespace slosh {
namespace {

Vec3d point_within(std::mt19937& random, double size) {
  std::uniform_real_distribution<double> along(-size, size);
  return {along(random), along(random), along(random)};
}

TEST(BoxIndex, FindsEveryBoxThatOverlapsAndFewOthers) {
  std::mt19937 random(1);  // NOLINT(cert-msc32-c,cert-msc51-cpp)
  const auto some_box = [&] {
    const Vec3d corner = point_within(random, 12);
    return box_round(corner, corner + point_within(random, 2));
  };
  std::vector<Box> boxes(300);
  std::ranges::generate(boxes, some_box);
  boxes[77] = Box::everything();
  const IndexedBoxes index(boxes, Box{}.grown(10), {false, true, false});

  std::size_t visits = 0;
  for (int trial = 0; trial < 1000; ++trial) {
    const Box box = some_box();
    std::vector<int> found;
    index.view().for_each(box, [&](int number) { found.push_back(number); });
    visits += found.size();
    ASSERT_TRUE(std::ranges::is_sorted(found));
    for (int number = 0; number < std::ssize(boxes); ++number) {
      for (const double period : {-20, 0, 20}) {
        ASSERT_TRUE(!overlap(box.shifted({0, period, 0}), boxes[number]) ||
                    std::ranges::count(found, number) == 1);
      }
    }
  }
  EXPECT_LT(visits, 3000);
}

TEST(TriangleGrid, AgreesWithATestOfEveryTriangle) {
  std::mt19937 random(1);  // NOLINT(cert-msc32-c,cert-msc51-cpp)
  // The poles of the sphere have too many triangles to list, and the box has too few for fine cells.
  for (const Shape& shape : {Shape::sphere({}, 8), Shape::box(Box{}.grown(7), Rotation::about({1, 2, 3}))}) {
    const Mesh mesh(tessellate(shape, {}));
    const double reach = shape.kind() == ShapeKind::box ? 0.4 : 1;
    const GriddedMesh gridded(mesh, reach);
    int known_clear = 0;
    for (int trial = 0; trial < 1000; ++trial) {
      const Vec3d point = point_within(random, 9);
      const auto distance_to = [&](const Triangle& triangle) {
        return norm(point - triangle.nearest(point));
      };
      int missed = 0;
      gridded.grid.search(
          point, reach, [](const Box&) { return true; },
          [&](const Triangle& triangle) { missed -= distance_to(triangle) < reach ? 1 : 0; });
      double nearest = reach;
      for (const Triangle& triangle : mesh.triangles()) {
        missed += distance_to(triangle) < reach ? 1 : 0;
        nearest = std::min(nearest, distance_to(triangle));
      }
      ASSERT_EQ(missed, 0);
      ASSERT_LE(gridded.grid.clearance(point), nearest + 1e-12);
      known_clear += gridded.grid.clearance(point) > nearest / 2 ? 1 : 0;
    }
    EXPECT_GT(known_clear, 700);
  }
}

}  // namespace
}  // namespace slosh
