#include <gtest/gtest.h>

#include <random>

#include "domains/decomposition/domain.hpp"
#include "domains/error.hpp"
#include "domains/messages/gather_records.hpp"
#include "gravity/gravity.hpp"
#include "gravity/scenes.hpp"
#include "gravity/start/starting_bodies.hpp"
#include "support/points.hpp"

namespace slosh {
namespace {

struct Bodies {
  std::vector<Vec3d> position;
  std::vector<double> mass;

  void add(const Vec3d& at, double kilograms) {
    position.push_back(at);
    mass.push_back(kilograms);
  }
};

Bodies bodies_of(const std::string& fills) {
  const HostArrays arrays = starting_bodies(scene_of(fills));
  const auto position = arrays.named("position").as<Vec3d>();
  const auto mass = arrays.named("mass").as<double>();
  return {{position.begin(), position.end()}, {mass.begin(), mass.end()}};
}

Bodies plummer(int count) { return bodies_of(fill_of("plummer", count)); }
Bodies two_clumps(int count) {
  return bodies_of(fill_of("plummer", count / 2) +
                   fill_of("plummer", count / 2, "center = [3000, 400, -500]"));
}

ForceSettings tree(double softening = 0.01) { return {.constant = 1, .softening = softening}; }
ForceSettings direct(double softening = 0.01, PairPrecision precision = PairPrecision::float32) {
  return {.constant = 1, .softening = softening, .method = ForceMethod::direct, .precision = precision};
}

Communicator world() { return Communicator(MPI_COMM_WORLD); }

/// Every body's pull, on every rank. Bodies are dealt out like cards, and go to their boxes if `migrated`.
std::vector<Pull> pulls_of(const Bodies& bodies, const ForceSettings& settings, const Communicator& comm,
                           bool migrated = true, std::int64_t* bytes_sent = nullptr) {
  FieldSet fields;
  append_points(fields, bodies.position, comm.rank(), comm.size());
  if (migrated) {
    Domain domain(comm, column_of(fields, FieldSet::position));
    domain.migrate(fields);  // leaves rows behind that are not owned
  }
  const std::vector<std::int64_t> tags = column_of(fields, FieldSet::tag);
  std::vector<double> masses;
  for (const std::int64_t tag : tags) masses.push_back(bodies.mass[id_of(tag)]);
  Buffer<double> mass_buffer("masses");
  Buffer<Pull> pull_buffer("pulls");

  const std::int64_t before = comm.traffic().bytes;
  Gravity(comm).attract(settings, fields, {.by_row = mass_buffer.assign(masses)},
                        pull_buffer.reserve(tags.size()));
  if (bytes_sent != nullptr) *bytes_sent = comm.traffic().bytes - before;

  const std::vector<Pull> own = to_host(pull_buffer.data(), tags.size());
  std::vector<Pull> pulls(bodies.mass.size());
  for (std::size_t row = 0; row < tags.size(); ++row) {
    if (is_owned(tags[row])) pulls[tags[row]] = own[row];
  }
  gather_records(comm, pulls);
  return pulls;
}

Pull brute_force(const Bodies& bodies, const ForceSettings& settings, std::size_t target) {
  Pull pull;
  for (std::size_t source = 0; source < bodies.mass.size(); ++source) {
    if (source == target) continue;
    const Vec3d d = bodies.position[source] - bodies.position[target];
    const double r = std::sqrt(dot(d, d) + settings.softening * settings.softening);
    pull.acceleration += d * (settings.constant * bodies.mass[source] / (r * r * r));
    pull.potential -= settings.constant * bodies.mass[source] / r;
  }
  return pull;
}

struct Errors {
  std::vector<double> force, potential;
};

/// Relative errors of up to 2,000 bodies. The ranks share the brute force.
Errors errors_of(const Bodies& bodies, const ForceSettings& settings) {
  const Communicator comm = world();
  const std::vector<Pull> pulls = pulls_of(bodies, settings, comm);
  const std::size_t samples = std::min<std::size_t>(pulls.size(), 2000);
  Errors errors{std::vector<double>(samples), std::vector<double>(samples)};
  for (std::size_t i = comm.rank(); i < samples; i += comm.size()) {
    const std::size_t body = (i + 1) * pulls.size() / samples - 1;
    const Pull exact = brute_force(bodies, settings, body);
    errors.force[i] = norm(pulls[body].acceleration - exact.acceleration) / norm(exact.acceleration);
    errors.potential[i] = std::abs(pulls[body].potential / exact.potential - 1);
    EXPECT_TRUE(std::isfinite(errors.force[i] + errors.potential[i])) << "body " << body;
  }
  comm.sum(errors.force);
  comm.sum(errors.potential);
  return errors;
}

void expect_direct_accuracy(const Bodies& bodies, const ForceSettings& settings, double bound = 1e-5) {
  const Errors errors = errors_of(bodies, settings);
  EXPECT_LT(quantile(errors.force, 1), bound);
  EXPECT_LT(quantile(errors.potential, 1), bound);
}

void expect_tree_accuracy(const Bodies& bodies, const ForceSettings& settings) {
  const Errors errors = errors_of(bodies, settings);
  EXPECT_LT(quantile(errors.force, 0.5), 1e-3);
  EXPECT_LT(quantile(errors.force, 0.99), 6e-3);
  EXPECT_LT(quantile(errors.potential, 0.99), 1e-3);
}

void expect_both_accurate(const Bodies& bodies, double softening, double constant = 1) {
  ForceSettings settings = tree(softening);
  settings.constant = constant;
  expect_tree_accuracy(bodies, settings);
  settings.method = ForceMethod::direct;
  expect_direct_accuracy(bodies, settings);
}

TEST(DirectSum, MatchesADoublePrecisionSum) {
  expect_direct_accuracy(plummer(4000), direct());
  expect_direct_accuracy(two_clumps(4000), direct());
  expect_direct_accuracy(plummer(1000), direct(0, PairPrecision::float64), 1e-13);
}

TEST(TreeForces, MeetTheirBoundsAtTheDefaultAngle) {
  expect_tree_accuracy(plummer(20000), tree());
  expect_tree_accuracy(two_clumps(20000), tree());
}

TEST(TreeForces, ConvergeWithTheOpeningAngle) {
  const Bodies bodies = plummer(5000);
  const auto median_at = [&](double angle) {
    ForceSettings settings = tree();
    settings.opening_angle = angle;
    return quantile(errors_of(bodies, settings).force, 0.5);
  };
  EXPECT_GT(median_at(0.6) / median_at(0.3), 8);  // the first term left out is of third order
  EXPECT_LT(median_at(0), 3e-6);
}

TEST(Forces, HoldWhenTheSofteningIsWiderThanTheCells) { expect_both_accurate(plummer(3000), 2); }

TEST(Forces, HoldFarFromTheOrigin) {
  expect_both_accurate(bodies_of(fill_of("plummer", 2000, "center = [1e6, -2e6, 3e6]")), 0);
}

TEST(Forces, HoldWithBodiesThatHaveEscaped) {
  for (const int count : {30, 3000}) {
    Bodies bodies = plummer(count);
    bodies.add({1e9, 2e8, 0}, 1e-3);
    bodies.add({-1e5, 0, 7e10}, 1e-3);
    expect_both_accurate(bodies, 0);
  }
}

TEST(Forces, ResolveATightBinary) {
  Bodies bodies = plummer(1500);
  bodies.add({0.3, 0.2, 0.1}, 1e-3);
  bodies.add({0.3 + 1e-7, 0.2, 0.1 - 1e-7}, 1e-3);
  expect_direct_accuracy(bodies, direct(0));
  EXPECT_LT(errors_of(bodies, tree(0)).force.back(), 1e-5);
}

TEST(Forces, HoldForGalaxiesAndDustInSiUnits) {
  for (const auto& [metres, kilograms] : {std::pair{3e20, 2e42}, {1e-9, 1e-24}}) {
    Bodies bodies = plummer(2000);
    for (Vec3d& position : bodies.position) position = position * metres;
    for (double& mass : bodies.mass) mass *= kilograms;
    expect_both_accurate(bodies, 0.01 * metres, 6.6743e-11);
  }
}

TEST(Forces, HoldForUnequalAndZeroMasses) {
  Bodies bodies = plummer(3000);
  std::mt19937 random(5);
  for (std::size_t i = 0; i < bodies.mass.size(); ++i) {
    bodies.mass[i] =
        bodies.position[i].x > 0.5 ? 0 : std::pow(10, std::uniform_real_distribution(-8.0, -2.0)(random));
  }
  expect_both_accurate(bodies, 0.01);
}

/// More bodies at one point than any cell holds.
Bodies heap_in_a_sphere() {
  Bodies bodies = plummer(1000);
  for (int i = 0; i < 700; ++i) bodies.add({0.5, 0.25, 0}, 1e-6 * (1 + i % 7));
  return bodies;
}

TEST(Forces, HoldForCoincidentBodiesWithSoftening) {
  expect_direct_accuracy(heap_in_a_sphere(), direct(0.05));
  ForceSettings settings = tree(0.05);
  std::vector<double> errors = errors_of(heap_in_a_sphere(), settings).force;
  errors.resize(1001);  // the heap is one place, and counts once
  EXPECT_LT(quantile(errors, 0.5), 1e-3);
  EXPECT_LT(quantile(errors, 0.99), 6e-3);
  settings.opening_angle = 0;
  expect_direct_accuracy(heap_in_a_sphere(), settings, 1700 * 0x1p-24);  // a walk keeps one float sum
}

TEST(Forces, HoldForAnySmallCount) {
  for (const int count : {2, 3, 15, 16, 17, 33, 64, 65, 256, 257}) expect_both_accurate(plummer(count), 0.01);
  for (const ForceSettings& settings : {tree(0), direct(0), direct(0, PairPrecision::float64)}) {
    const Pull alone = pulls_of(plummer(1), settings, world()).at(0);
    EXPECT_EQ(alone.acceleration, Vec3d{});
    EXPECT_EQ(alone.potential, 0);
  }
}

TEST(Forces, RefusePositionsThatAreNotFinite) {
  Bodies bodies = plummer(100);
  bodies.position[17].y = NAN;
  EXPECT_THROW(pulls_of(bodies, tree(), world(), false), SharedError);
}

TEST(Forces, AreTheSameBitsOnOneRankAndOnMany) {
  const Communicator comm = world();
  const Communicator alone = comm.split(comm.rank());
  const auto expect_same = [&](const Bodies& bodies, const ForceSettings& settings) {
    const std::vector<Pull> spread = pulls_of(bodies, settings, comm);
    const std::vector<Pull> dealt = pulls_of(bodies, settings, comm, false);
    if (!comm.is_root()) return;
    const std::vector<Pull> single = pulls_of(bodies, settings, alone);
    EXPECT_EQ(memcmp(static_cast<const void*>(spread.data()), single.data(), single.size() * sizeof(Pull)),
              0);
    EXPECT_EQ(memcmp(static_cast<const void*>(dealt.data()), single.data(), single.size() * sizeof(Pull)), 0);
  };
  expect_same(plummer(30000), tree());
  for (const Bodies& bodies :
       {two_clumps(3000), bodies_of(fill_of("disk", 3000, "thickness = 0")), heap_in_a_sphere()}) {
    for (const ForceSettings& settings : {tree(), direct(), direct(0.01, PairPrecision::float64)}) {
      expect_same(bodies, settings);
    }
  }
}

TEST(TreeExchange, SendsASmallPartOfTheTree) {
  const Communicator comm = world();
  if (comm.size() == 1) GTEST_SKIP() << "needs several ranks";
  const auto sent_for = [&](int count) {
    std::int64_t bytes = 0;
    pulls_of(bodies_of(fill_of("cube", count)), tree(), comm, true, &bytes);
    return static_cast<double>(comm.sum(bytes));
  };
  // Surfaces grow 4 times, and volumes 8 times.
  EXPECT_LT(sent_for(400000) / sent_for(50000), 6);
}

}  // namespace
}  // namespace slosh
