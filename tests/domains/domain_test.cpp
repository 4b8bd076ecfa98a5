#include "domains/decomposition/domain.hpp"

#include <gtest/gtest.h>

#include <set>

#include "domains/decomposition/halo.hpp"
#include "domains/device/exact_sums.hpp"
#include "support/points.hpp"

namespace slosh {
namespace {

const Box region{{0, 0, 0}, {4, 1, 2}};

/// `points`, dealt out blindly and then moved to their owners.
struct Spread {
  Communicator comm{MPI_COMM_WORLD};
  FieldSet fields;
  Domain domain{comm, {}};

  explicit Spread(const std::vector<Vec3d>& points) {
    append_points(fields, points, comm.rank(), comm.size());
    domain.recut(fields);
    domain.migrate(fields);
    fields.compact();
  }
};

void expect_each_at_its_owner(const Spread& spread, const std::vector<Vec3d>& points) {
  const auto ids = column_of(spread.fields, FieldSet::tag);
  const auto positions = column_of(spread.fields, FieldSet::position);
  std::vector<std::int64_t> copies(points.size());
  for (std::size_t row = 0; row < ids.size(); ++row) {
    ++copies[ids[row]];
    EXPECT_EQ(positions[row], points[ids[row]]);
    EXPECT_TRUE(spread.domain.box().contains(positions[row]));
  }
  spread.comm.sum(copies);
  EXPECT_EQ(copies, std::vector<std::int64_t>(points.size(), 1));
}

TEST(Domain, BalancesClumpsAndFarOutliers) {
  std::vector<Vec3d> points = random_points(3000, {{-1e4, 5, 5}, {-1e4 + 1e-3, 5.1, 5.1}}, 1);
  for (const Vec3d& point : random_points(3000, region, 2)) points.push_back(point);
  points.push_back({1e30, -1e30, 0});
  const Spread spread(points);
  expect_each_at_its_owner(spread, points);
  EXPECT_NEAR(spread.fields.size(), 6001.0 / spread.comm.size(), 3);
}

TEST(Domain, WorksWithEmptyRanks) {
  for (const std::vector<Vec3d>& points :
       {std::vector<Vec3d>{}, random_points(2, region, 3), std::vector<Vec3d>(50)}) {
    Spread spread(points);
    expect_each_at_its_owner(spread, points);
    Halo(spread.comm, {}, 0.1).gather(spread.domain, spread.fields);
  }
}

/// Sends each ghost its owner's id, and gives what the rows then hold.
std::vector<std::int64_t> exchange_ids(Halo& halo, const FieldSet& fields) {
  Buffer<std::int64_t> buffer("received");
  std::int64_t* received = buffer.reserve(fields.size());
  const std::int64_t* tag = fields[FieldSet::tag];
  fill_with<std::int64_t>(received, fields.size(), -1);
  halo.begin<std::int64_t>(KOKKOS_LAMBDA(int row) { return tag[row]; });
  halo.finish<std::int64_t>(KOKKOS_LAMBDA(int row, std::int64_t id) { received[row] = id; });
  return to_host(received, fields.size());
}

TEST(Halo, HoldsEveryParticleWithinReachOnce) {
  constexpr double reach = 0.3;
  const std::vector<Vec3d> points = random_points(600, region, 4);
  for (const Period& period : {Period{}, Period{{0, 1, 0}}, Period{region.max}}) {
    Spread spread(points);
    const std::vector<Vec3d> owned = column_of(spread.fields, FieldSet::position);
    Halo halo(spread.comm, period, reach);
    halo.gather(spread.domain, spread.fields);

    const auto tags = column_of(spread.fields, FieldSet::tag);
    const auto received = exchange_ids(halo, spread.fields);
    for (std::size_t row = 0; row < tags.size(); ++row) {
      EXPECT_EQ(received[row], row < owned.size() ? -1 : id_of(tags[row]));
    }

    std::multiset<std::array<double, 3>> held;
    for (const Vec3d& p : column_of(spread.fields, FieldSet::position)) held.insert({p.x, p.y, p.z});
    for (const Vec3d& shift : period.shifts()) {
      for (const Vec3d& point : points) {
        const Vec3d p = point + shift;
        if (std::ranges::any_of(owned, [&](const Vec3d& own) { return norm(own - p) < reach; })) {
          EXPECT_EQ(held.count({p.x, p.y, p.z}), 1);
        }
      }
    }
  }
}

TEST(FixedPoint, KeepsTheSumOfManyLargestTermsInRange) {
  const std::int64_t terms = std::int64_t{1} << 33;
  const FixedPoint fixed(999.9, terms);
  EXPECT_NEAR(fixed.decode(fixed.encode(-999.9) * terms) / static_cast<double>(terms), -999.9, 1e-5);
}

}  // namespace
}  // namespace slosh
