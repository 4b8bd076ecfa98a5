#include "geometry/shape.hpp"

#include <gtest/gtest.h>

#include <random>

#include "geometry/mesh.hpp"
#include "geometry/moments.hpp"
#include "support/meshes.hpp"

namespace slosh {
namespace {

const Box unit{{0, 0, 0}, {1, 1, 1}};

std::vector<Vec3d> random_points(int count) {
  std::mt19937 engine(1);  // NOLINT(cert-msc32-c,cert-msc51-cpp)
  std::uniform_real_distribution<double> uniform(-0.5, 1.5);
  std::vector<Vec3d> points(count);
  for (Vec3d& point : points) point = {uniform(engine), uniform(engine), uniform(engine)};
  return points;
}

void expect_alike(const Shape& mesh, const Shape& exact, double tolerance) {
  for (const Vec3d& point : random_points(300))
    EXPECT_NEAR(mesh.distance(point), exact.distance(point), tolerance);
  EXPECT_NEAR(mesh.volume(), exact.volume(), 3 * tolerance);
  EXPECT_LT(norm(mesh.bounds().min - exact.bounds().min) + norm(mesh.bounds().max - exact.bounds().max),
            3 * tolerance);
}

TEST(Shape, KnowsItsDistances) {
  EXPECT_DOUBLE_EQ(Shape::box(unit).distance({4, 5, 0.5}), 5);
  EXPECT_DOUBLE_EQ(Shape::box(unit).distance({0.5, 0.75, 0.5}), -0.25);
  EXPECT_DOUBLE_EQ(Shape::sphere({1, 0, 0}, 2).distance({1, 3, 4}), 3);
  EXPECT_NEAR(Shape::cylinder({0, 0, 0}, {2, 0, 0}, 1).distance({5, 5, 0}), 5, 1e-14);
  EXPECT_NEAR(Shape::plane({0, 0, 1}, {0, 0, -3}).distance({7, 8, 3}), -2, 1e-14);
}

TEST(Shape, AgreesWithItsOwnTessellation) {
  const Shape box = Shape::box({{0, 0.2, 0.4}, {1, 1, 1}}, Rotation::from_degrees({10, 20, 30}));
  expect_alike(Shape::of(tessellate(box, {})), box, 1e-12);
  for (const Shape& round :
       {Shape::sphere({0.5, 0.5, 0.5}, 0.5), Shape::cylinder({0, 0.1, 0.2}, {1, 0.7, 0.5}, 0.3)}) {
    expect_alike(Shape::of(tessellate(round, {})), round, 2e-3);
  }
  EXPECT_NEAR(tessellate(Shape::plane({0.5, 0.5, 0.5}, {1, 1, 1}), unit).area(), 0.75 * std::sqrt(3), 1e-12);
  EXPECT_TRUE(tessellate(Shape::plane({0, 0, -1}, {0, 0, 1}), unit).faces.empty());
}

TEST(Mesh, DoesNotMindWhichWayItsFacesTurn) {
  for (const std::size_t stride : {1, 3}) {
    Surface surface = tessellate(Shape::box(unit), {});
    for (std::size_t k = 0; k < surface.faces.size(); k += stride)
      std::swap(surface.faces[k][0], surface.faces[k][1]);
    expect_alike(Shape::of(surface), Shape::box(unit), 1e-12);
  }
}

TEST(Mesh, HoldsTheUnionOfOverlappingParts) {
  const Box other = unit.shifted({0.3, 0.3, 0.3});
  Surface ragged = box_mesh(other);
  std::swap(ragged.faces[4][0], ragged.faces[4][1]);
  for (const Surface& second : {box_mesh(other), turned_inside_out(box_mesh(other)), ragged}) {
    const Shape shape = Shape::of(joined(box_mesh(unit), second));
    for (const Vec3d& p : random_points(300))
      EXPECT_EQ(shape.contains(p), unit.contains(p) || other.contains(p));
    EXPECT_NEAR(shape.volume(), 2 - 0.343, 1e-3);
  }
}

TEST(Mesh, TakesAPartWithinAnotherForAVoidIfItTurnsTheOtherWay) {
  const Surface inner = box_mesh(unit.grown(-0.25));
  const Surface hollow = joined(box_mesh(unit), turned_inside_out(inner));
  EXPECT_NEAR(Shape::of(hollow).volume(), 0.875, 1e-12);
  EXPECT_NEAR(Shape::of(turned_inside_out(hollow)).volume(), 0.875, 1e-12);
  EXPECT_NEAR(Shape::of(joined(box_mesh(unit), inner)).volume(), 1, 1e-3);
}

TEST(VolumeMoments, OfOverlappingPartsAreThoseOfTheirUnion) {
  const Surface parts = joined(box_mesh({{0, 0, 0}, {2.5, 2, 1}}), box_mesh({{1, 0, 0}, {3, 2, 1}}));
  const VolumeMoments moments = volume_moments(Shape::of(parts));
  EXPECT_NEAR(moments.volume, 6, 3e-3);
  EXPECT_LT(norm(moments.centroid - Vec3d{1.5, 1, 0.5}), 1e-3);
  EXPECT_NEAR(moments.inertia.x.x, 5.0 / 12, 1e-3);
  EXPECT_NEAR(moments.inertia.z.z, 13.0 / 12, 1e-3);
  EXPECT_NEAR(volume_moments(Shape::of(parts), {{-9, 0.5, -9}, {9, 1, 9}}).volume, 1.5, 1e-3);
}

TEST(VolumeMoments, OfASliceAreThoseOfWhatIsInIt) {
  const VolumeMoments half = volume_moments(Shape::sphere({1, 1, 1}, 2), {{-9, -9, 1}, {9, 9, 9}});
  EXPECT_NEAR(half.volume, 16 * std::numbers::pi / 3, 1e-9);
  EXPECT_NEAR(half.centroid.z, 1.75, 2e-3);
}

TEST(Mesh, HasNoInsideUntilItsHolesAreClosed) {
  Surface surface = tessellate(Shape::box(unit), {});
  surface.faces.erase(surface.faces.begin(), surface.faces.begin() + 4);
  EXPECT_EQ(Mesh(surface).open_edges(), 8);
  EXPECT_DOUBLE_EQ(Shape::of(surface).distance({0.5, 0.5, 0.5}), 0.5);
  surface.close_holes();
  expect_alike(Shape::of(surface), Shape::box(unit), 1e-12);
}

TEST(Surface, ShedsFineTrianglesButKeepsItsShape) {
  const Shape exact = Shape::cylinder({0.5, 0.5, 0}, {0.5, 0.5, 1}, 0.5);
  Surface surface = tessellate(exact, {});
  for (int round = 0; round < 4; ++round) {
    Surface finer;
    for (const Surface::Face& face : surface.faces) {
      const Triangle t = surface.triangle(face);
      const auto n = static_cast<unsigned>(finer.vertices.size());
      finer.vertices.insert(finer.vertices.end(),
                            {t.a, t.b, t.c, (t.a + t.b) / 2, (t.b + t.c) / 2, (t.c + t.a) / 2});
      finer.faces.insert(
          finer.faces.end(),
          {{n, n + 3, n + 5}, {n + 1, n + 4, n + 3}, {n + 2, n + 5, n + 4}, {n + 3, n + 4, n + 5}});
    }
    surface = finer;
  }
  surface.weld();
  ASSERT_EQ(surface.faces.size(), 65536);
  surface.simplify(0.05);
  EXPECT_LE(surface.faces.size(), 1900);
  expect_alike(Shape::of(surface), exact, 2e-3);
}

}  // namespace
}  // namespace slosh
