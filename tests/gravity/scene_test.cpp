#include <gtest/gtest.h>

#include <numbers>

#include "domains/hash.hpp"
#include "gravity/scenes.hpp"
#include "gravity/start/starting_bodies.hpp"
#include "support/errors.hpp"
#include "support/scratch_folder.hpp"

namespace slosh {
namespace {

using testing::HasSubstr;

std::unique_ptr<Model> started(const std::string& text) {
  return make_nbody_model(scene_of(text), Communicator(MPI_COMM_SELF), nullptr);
}

TEST(BodyModels, APlummerSphereIsInBalanceAboutItsCentre) {
  auto totals =
      statistics_of(*started(fill_of("plummer", 50000, "center = [5, 0, 0]\nvelocity = [0, 2, 0]")));
  EXPECT_NEAR(totals["potential_energy"], -3 * std::numbers::pi / 32, 0.004);
  EXPECT_NEAR((totals["kinetic_energy"] - 2) / -totals["potential_energy"], 0.5, 0.01);
  EXPECT_NEAR(totals["momentum_y"], 2, 1e-12);
  EXPECT_NEAR(totals["angular_momentum_z"], 10, 0.02);
}

TEST(BodyModels, ACubeIsUniformAndCold) {
  const auto model = started(fill_of("cube", 50000));
  auto totals = statistics_of(*model);
  EXPECT_EQ(totals["kinetic_energy"], 0);
  EXPECT_NEAR(totals["potential_energy"], -0.94116 / 2, 0.003);  // of a uniform cube: -0.94116 G M^2 / side
}

TEST(BodyModels, ADiskTurnsAboutItsAxisAtTheSpeedThatGravityAsks) {
  const std::string disk = fill_of("disk", 40000, "axis = [0, 3, 4]\ndispersion = 0\nthickness = 0.005");
  for (const std::string& fills : {disk, disk + fill_of("plummer", 1), disk + fill_of("plummer", 20000)}) {
    const HostArrays bodies =
        started("softening = 0.005\ntime_step = 1" + fills)->particles({"velocity", "acceleration"});
    std::vector<double> ratios;
    for (std::size_t row = 0; row < bodies.rows(); ++row) {
      if (bodies.named("id").as<std::int64_t>()[row] >= 40000) continue;
      const Vec3d x = bodies.named("position").as<Vec3d>()[row];
      const Vec3d v = bodies.named("velocity").as<Vec3d>()[row];
      if (norm(x) < 0.1) continue;
      ASSERT_GT(dot(cross(x, v), Vec3d{0, 0.6, 0.8}), 0.9 * norm(x) * norm(v));
      ratios.push_back(dot(v, v) / -dot(bodies.named("acceleration").as<Vec3d>()[row], x));
    }
    EXPECT_NEAR(quantile(ratios, 0.5), 1, 0.06);
  }
}

TEST(BodyModels, FollowFromTheSeed) {
  const auto positions = [](const std::string& seed) {
    return starting_bodies(scene_of(fill_of("plummer", 50, seed))).named("position").bytes;
  };
  EXPECT_EQ(positions("seed = 7"), positions("seed = 7"));
  EXPECT_NE(positions("seed = 7"), positions("seed = 8"));
}

class BodyFile : public testing::Test {
 protected:
  std::string fill_with(const std::string& table) const {
    return "\n[[nbody.fill]]\nfile = '" + folder_.write("bodies.csv", table).string() + "'\n";
  }

 private:
  ScratchFolder folder_;
};

TEST_F(BodyFile, GivesEachBodyItsMassAndItsRowAsId) {
  const std::string fill = fill_with("x,y,z,vx,vy,vz,mass\n0,0,0,0,0,0,2\n1,2,3,4,5,6,0.5\n");
  const HostArrays bodies =
      starting_bodies(scene_of(fill + fill + "center = [10, 0, 0]\nvelocity = [0, 0, 1]\nmass = 6"));
  EXPECT_THAT(std::vector(bodies[0].as<std::int64_t>().begin(), bodies[0].as<std::int64_t>().end()),
              testing::ElementsAre(0, 1, 2, 3));
  EXPECT_EQ(bodies.named("mass").as<double>()[1], 0.5);
  EXPECT_EQ(bodies.named("mass").as<double>()[3], 3);
  EXPECT_EQ(bodies.named("position").as<Vec3d>()[3], (Vec3d{11, 2, 3}));
  EXPECT_EQ(bodies.named("velocity").as<Vec3d>()[3], (Vec3d{4, 5, 7}));
}

TEST_F(BodyFile, NamesTheRowOfAnUnfitMass) {
  const auto reading = [&](const std::string& mass) {
    return [this, mass] { scene_of(fill_with("x,y,z,mass\n0,0,0,1\n1,0,0," + mass + "\n")); };
  };
  EXPECT_THAT(reading("-1"), is_refused_with("bodies.csv", "row 2", "line 3", "negative"));
  EXPECT_THAT(reading("nan"), is_refused_with("bodies.csv:3", "mass"));
  EXPECT_THAT(reading("inf"), is_refused_with("bodies.csv:3", "mass"));
}

TEST_F(BodyFile, NamesCoincidentRowsUnlessForcesAreSoftened) {
  const std::string fill = fill_with("x,y,z,mass\n1,0,0,1\n0,0,0,1\n2,0,0,1\n-0.0,0,0,1\n");
  EXPECT_THAT([&] { scene_of(fill); },
              is_refused_with("row 2 (on line 3)", "row 4 (on line 5)", "softening"));

  // A scene too large to check on reading is checked as it starts.
  NbodyScene scene = scene_of("softening = 0.1" + fill);
  scene.force.softening = 0;
  EXPECT_THAT([&] { make_nbody_model(scene, Communicator(MPI_COMM_SELF), nullptr); },
              is_refused_with("row 2", "row 4"));
}

/// Bodies of 1 kg in a unit cube, at speeds of up to 0.5 m/s.
std::string scattered_bodies(int count) {
  std::string table = "x,y,z,vx,vy,vz,mass\n";
  for (int i = 0; i < 6 * count; ++i) {
    const double share = static_cast<double>(scramble(i) >> 11U) * 0x1p-53;
    table += std::to_string(i % 6 < 3 ? share : 0.6 * (share - 0.5)) + (i % 6 == 5 ? ",1\n" : ",");
  }
  return table;
}

TEST_F(BodyFile, GetsStepsThatFollowCloseEncounters) {
  const std::string burrau = "x,y,z,mass\n1,3,0,3\n-2,-1,0,4\n1,-1,0,5\n";
  for (const auto& [table, end] : {std::pair(burrau, 70.0), std::pair(scattered_bodies(20), 0.4)}) {
    const auto model = started(fill_with(table));
    const double energy = energy_of(*model);
    while (model->progress().time < end && model->progress().steps < 200000) model->step(0);
    EXPECT_GE(model->progress().time, end);
    EXPECT_NEAR(energy_of(*model) / energy, 1, 0.01);
  }
}

/// A binary of unit mass, with a = `axis` and e = 0.6, at its far point. A third body is 1 m away.
std::string triple(double axis, double third_mass) {
  std::ostringstream table;
  table.precision(17);
  const double speed = 0.5 / std::sqrt(axis);
  table << "x,y,z,vx,vy,vz,mass\n"
        << 1.2 * axis << ",0,0,0," << 0.75 * speed << ",0,0.25\n"
        << -0.4 * axis << ",0,0,0," << -0.25 * speed << ",0,0.75\n1,0,0,0,0.8,0.6," << third_mass << "\n";
  return table.str();
}

/// From the second body to the first.
Vec3d separation_in(Model& model) {
  const HostArrays bodies = model.particles({});
  const auto ids = bodies.named("id").as<std::int64_t>();
  const auto place = [&](int id) {
    return bodies.named("position").as<Vec3d>()[std::ranges::find(ids, id) - ids.begin()];
  };
  return place(0) - place(1);
}

TEST_F(BodyFile, FollowsATightBinaryOnItsKeplerOrbitInLongSteps) {
  constexpr double axis = 1e-4;
  const auto model = started(fill_with(triple(axis, 0.1)));
  const double energy = energy_of(*model);
  take_steps(*model, 1000);
  const double time = model->progress().time;
  EXPECT_NEAR(time, 1, 1e-9);  // 160,000 orbits
  EXPECT_NEAR(energy_of(*model) / energy, 1, 1e-7);

  const auto lone = started(fill_with(triple(axis, 0)));
  take_steps(*lone, 1000);
  const double mean = lone->progress().time / std::pow(axis, 1.5);
  double anomaly = mean;  // from the far point
  for (int round = 0; round < 100; ++round) anomaly = mean - 0.6 * std::sin(anomaly);
  EXPECT_LT(norm(separation_in(*lone) / axis - Vec3d{std::cos(anomaly) + 0.6, 0.8 * std::sin(anomaly), 0}),
            1e-4);
}

TEST_F(BodyFile, GivesAPerturbedBinaryTheOrbitThatShortStepsDo) {
  const std::string fill = fill_with(triple(0.05, 0.5));
  const auto model = started(fill);
  take_steps(*model, 300);
  const double time = model->progress().time;
  EXPECT_GT(time, 0.29);  // four orbits

  constexpr int steps = 100000;
  NbodyScene scene = scene_of("time_step = 1" + fill);
  scene.time_step = time / steps;
  const auto fine = make_nbody_model(scene, Communicator(MPI_COMM_SELF), nullptr);
  take_steps(*fine, steps);
  EXPECT_LT(norm(separation_in(*model) - separation_in(*fine)), 1e-4 * 0.05);
}

TEST_F(BodyFile, NamesAHeadOnCollision) {
  const auto model = started(fill_with("x,y,z,mass\n0,0,0,1\n2,0,0,1\n"));
  EXPECT_THAT([&] { take_steps(*model, 100000); },
              is_refused_with("collide at t = 2.22", "softening"));  // pi / sqrt 2
}

TEST_F(BodyFile, OfManySoftenedBodiesGetsAFixedStep) {
  const std::string text = "softening = 0.05" + fill_with(scattered_bodies(1500));
  EXPECT_FALSE(scene_of(text).adaptive);
  const auto model = started(text);
  const double energy = energy_of(*model);
  take_steps(*model, 300);
  EXPECT_GT(model->progress().time, 0.03);  // two free-fall times
  EXPECT_NEAR(energy_of(*model) / energy, 1, 2e-3);
}

TEST(NbodyKeys, DefaultsFollowTheNumberOfBodies) {
  EXPECT_EQ(scene_of(fill_of("plummer", 10)).force.precision, PairPrecision::float64);
  EXPECT_EQ(scene_of(fill_of("plummer", 1000)).force.method, ForceMethod::direct);
  EXPECT_EQ(scene_of(fill_of("plummer", 100000)).force.method, ForceMethod::tree);
}

TEST(NbodyKeys, DefaultsKeepTheEnergyOfAColdCollapse) {
  const auto model = started(fill_of("cube", 2000));
  const double energy = energy_of(*model);
  while (model->progress().time < 4) {
    take_steps(*model, 20);
    ASSERT_NEAR(energy_of(*model) / energy, 1, 2e-3);
  }
}

TEST(NbodyKeys, UnfitOnesAreRefused) {
  const auto setting = [](const char* text) { return [text] { scene_of(fill_of("disk", 5000), {text}); }; };
  EXPECT_THAT(setting("nbody.precision=double"), is_refused_with("nbody.precision", "direct"));
  EXPECT_THAT(setting("nbody.opening_angle=1.5"), is_refused_with("nbody.opening_angle"));
  EXPECT_THAT(setting("nbody.softening=0"), is_refused_with("nbody.time_step", "required"));
  EXPECT_THAT(setting("nbody.fill[0].mass=-1"), is_refused_with("mass"));
  EXPECT_THAT(setting("nbody.fill[0].axis=[0,0,0]"), is_refused_with("axis"));
  EXPECT_THAT([] { scene_of(""); }, is_refused_with("nbody.fill"));
}

TEST(NbodyForecast, PointsAHopelessDirectRunToTheTree) {
  const auto work = [](int count) {
    return forecast(scene_of("method = 'direct'\ntime_step = 0.001" + fill_of("plummer", count)))
        .choices.back()
        .second;
  };
  EXPECT_THAT(work(10000000), HasSubstr(R"(method = "tree")"));
  EXPECT_THAT(work(1000), testing::Not(HasSubstr("tree")));
}

}  // namespace
}  // namespace slosh
