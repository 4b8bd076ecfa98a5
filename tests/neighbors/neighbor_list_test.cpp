#include "neighbors/neighbor_list.hpp"

#include <gtest/gtest.h>

#include "particles/tiles.hpp"
#include "support/points.hpp"

namespace slosh {
namespace {

constexpr double reach = 0.04;

/// For each id, the ids that the neighbour loop visits, in its order.
std::vector<std::vector<int>> visit_neighbors(const std::vector<Vec3d>& positions, CellGrid& grid, int most,
                                              double typical_count = 30) {
  FieldSet fields;
  const auto points_field = fields.scratch<Point>();
  append_points(fields, positions);
  grid.sort(fields);

  const int rows = fields.size();
  const Lattice lattice = grid.lattice();
  const std::int64_t* tag = fields[FieldSet::tag];
  const Vec3d* position = fields[FieldSet::position];
  Point* points = fields[points_field];
  for_each_index(
      "points", rows, KOKKOS_LAMBDA(int row) {
        points[row] = {lattice.ticks(position[row]).as<std::uint32_t>(), static_cast<float>(tag[row])};
      });
  NeighborList list(typical_count);
  list.build(grid, fields, points);

  const Neighbors neighbors = list.view();
  Buffer<int> buffer("visited");
  int* visited = buffer.reserve(static_cast<std::size_t>(rows) * most);
  fill_with(visited, rows * most, -1);
  for_each_pack(
      "visit", Tiles::all(rows), KOKKOS_LAMBDA(int first) {
        int found[lanes] = {};
        neighbors.for_each(
            first, load(points, first).at, points, [](Real /*padding*/) {},
            [&](Pair pair) {
              for (int l = 0; l < lanes && first + l < rows; ++l) {
                if (lane(pair.w, l) == static_cast<float>(tag[first + l]) || found[l] == most) continue;
                visited[tag[first + l] * most + found[l]++] = static_cast<int>(lane(pair.w, l));
              }
            });
      });

  const std::vector<int> flat = to_host(visited, static_cast<std::size_t>(rows) * most);
  std::vector<std::vector<int>> lists(rows);
  for (std::size_t i = 0; i < flat.size(); ++i) {
    if (flat[i] >= 0) lists[i / most].push_back(flat[i]);
  }
  return lists;
}

/// For every `stride`th particle.
void expect_brute_force(const std::vector<Vec3d>& positions, CellGrid& grid, int most = 200, int stride = 1) {
  auto lists = visit_neighbors(positions, grid, most);
  const int count = static_cast<int>(positions.size());
  for (int i = 0; i < count; i += stride) {
    const auto distance_to = [&](int j) { return norm(positions[i] - positions[j]) / reach; };
    const auto is_a_matter_of_rounding = [&](int j) { return std::abs(distance_to(j) - 1) < 1e-6; };
    std::vector<int> expected;
    for (int j = 0; j < count; ++j) {
      if (j != i && distance_to(j) < 1 && !is_a_matter_of_rounding(j)) expected.push_back(j);
    }
    std::erase_if(lists[i], is_a_matter_of_rounding);
    std::ranges::sort(lists[i]);
    ASSERT_EQ(lists[i], expected) << "particle " << i;
  }
}

TEST(NeighborList, EqualsBruteForceOnRandomPoints) {
  CellGrid grid{Lattice(reach)};
  unsigned seed = 0;
  // Around the origin, across the place where 32-bit ticks wrap, and 10 km out; all with the one grid.
  for (const double corner : {-0.2, 1024 * reach - 0.2, -1e4}) {
    const Vec3d low{corner, corner, corner};
    expect_brute_force(random_points(3001, {low, low + Vec3d{0.5, 0.25, 0.25}}, ++seed), grid);
  }
}

TEST(NeighborList, EqualsBruteForceOnClumpedAndCoincidentPoints) {
  std::vector<Vec3d> points = random_points(500, {{0, 0, 0}, {0.3, 0.3, 0.3}}, 4);
  for (const Vec3d& point : random_points(900, {{0.14, 0.14, 0.14}, {0.18, 0.18, 0.18}}, 5))
    points.push_back(point);
  points.insert(points.end(), 300, {0.32, 0.16, 0});
  CellGrid grid{Lattice(reach)};
  expect_brute_force(points, grid, 1200);
}

TEST(NeighborList, EqualsBruteForceInBlocksTooFullForShortEntries) {
  CellGrid grid{Lattice(reach)};
  expect_brute_force(random_points(18000, {{0, 0, -0.01}, {0.96, 0.16, 0.16}}, 9), grid, 300);
}

TEST(NeighborList, EqualsBruteForceWhereNeighboursLieFarApartInMemory) {
  CellGrid grid{Lattice(reach)};
  // Four rows of blocks, each of 30,000 particles: more than a 16-bit entry can span.
  expect_brute_force(random_points(120000, {{0, -0.06, -0.06}, {60, 0.06, 0.06}}, 10), grid, 100, 397);
}

TEST(NeighborList, EqualsBruteForceInADensePatchAmongSpray) {
  std::vector<Vec3d> points = random_points(1000, {{0.2, 0, 0}, {0.5, 0.2, 0.2}}, 11);
  for (const Vec3d& point : random_points(3000, {{-90, -90, -90}, {90, 90, 90}}, 12)) points.push_back(point);
  CellGrid grid{Lattice(reach)};
  expect_brute_force(points, grid);
  const Bins bins = grid.bins();
  EXPECT_LE(bins.block_count * Bins::per_block >> bins.thinning, 16 * points.size());
}

TEST(NeighborList, EqualsBruteForceOnSpray) {
  std::vector<Vec3d> points;
  for (const Vec3d& point : random_points(1500, {{-900, -900, -900}, {900, 900, 900}}, 6)) {
    points.insert(points.end(), {point, point + Vec3d{0.02, -0.02, 0.02}});
  }
  CellGrid grid{Lattice(reach)};
  expect_brute_force(points, grid);
  expect_brute_force({{1, 2, 3}}, grid);
  expect_brute_force({}, grid);
}

TEST(NeighborList, OrderDoesNotDependOnOtherParticles) {
  std::vector<Vec3d> points = random_points(1000, {{0, 0, 0}, {0.2, 0.2, 0.2}}, 7);
  CellGrid grid{Lattice(reach)};
  const auto alone = visit_neighbors(points, grid, 200);
  // Beside them, and as spray, which thins the bins.
  for (const Box& box : {Box{{-0.3, 0, 0}, {-0.05, 0.2, 0.2}}, Box{{1, 1, 1}, {90, 90, 90}}}) {
    for (const Vec3d& point : random_points(333, box, 8)) points.push_back(point);
    auto in_company = visit_neighbors(points, grid, 200);
    in_company.resize(alone.size());
    EXPECT_EQ(in_company, alone);
  }
  EXPECT_GT(grid.bins().thinning, 0);
}

TEST(NeighborList, OrderDoesNotDependOnTheRoomSetAside) {
  const std::vector<Vec3d> points = random_points(3000, {{0, 0, 0}, {0.7, 0.2, 0.2}}, 13);
  CellGrid grid{Lattice(reach)};
  EXPECT_EQ(visit_neighbors(points, grid, 200, 1), visit_neighbors(points, grid, 200, 60));
}

#if SLOSH_LANES > 1
TEST(RowWindows, GiveBackTheirRowsUntilANinthIsNeeded) {
  std::mt19937 random(1);
  RowWindows windows;
  std::vector<std::uint32_t> middles{0, RowWindows::most_rows - 1};
  while (middles.size() < 8) middles.push_back(middles.size() * 60'000'000);
  for (const std::uint32_t middle : middles) ASSERT_TRUE(windows.encode(middle + Word{}));

  for (int trial = 0; trial < 1000; ++trial) {
    Word rows;
    for (int k = 0; k < lanes; ++k) {
      const auto row = static_cast<int>(middles[random() % 8] + random() % 8192) - 4096;
      rows[k] = std::clamp(row, 0, RowWindows::most_rows - 1);
    }
    const Word decoded = windows.decode(windows.encode(rows).value_or(HalfWord{})) / 8;
    for (int k = 0; k < lanes; ++k) ASSERT_EQ(decoded[k], rows[k]);
  }
  EXPECT_FALSE(windows.encode(4096 + Word{}));
}
#endif

}  // namespace
}  // namespace slosh
