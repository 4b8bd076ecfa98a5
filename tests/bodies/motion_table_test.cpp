#include <fmt/format.h>

#include <random>

#include "bodies/motion.hpp"
#include "fuzz/mutator.hpp"
#include "scene/scene_file.hpp"
#include "support/errors.hpp"
#include "support/scratch_folder.hpp"

namespace slosh {
namespace {

using std::numbers::pi;
using testing::ElementsAre;
using testing::HasSubstr;
using Law = std::function<double(double)>;

struct Loaded {
  Motion motion;
  std::vector<std::string> notices;
  std::vector<std::uint64_t> row_hashes;

  double x(double time) const { return motion.at(time).shift.x; }
  double ax(double time) const {
    constexpr double dt = 2e-4;
    return (x(time + dt) - 2 * x(time) + x(time - dt)) / (dt * dt);
  }
  /// The largest error in the acceleration, over the largest acceleration.
  double error_against(const Law& acceleration, double from, double to) const {
    double error = 0;
    double peak = 0;
    for (double time = from + 1e-3; time < to - 1e-3; time += 7e-4) {
      error = std::max(error, std::abs(ax(time) - acceleration(time)));
      peak = std::max(peak, std::abs(acceleration(time)));
    }
    return error / peak;
  }
};

Loaded load(const std::string& table, const std::string& keys = "", double duration = 2) {
  const ScratchFolder folder;
  folder.write("m.csv", table);
  const SceneFile file("[motion]\nkind = 'table'\nfile = 'm.csv'\n" + keys, folder.path() / "scene.toml");
  const Motion motion = read_motion(file.root(), {duration, {0, 0, -9.81}, {}});
  file.reject_unknown_keys();
  return {motion, file.notices(), file.files().at("motion.file").row_hashes};
}

auto loading(const std::string& table, const std::string& keys = "") {
  return [=] { load(table, keys); };
}

/// Rows at `rate` Hz, to the nearest `quantum` if that is above 0.
std::string sampled(const Law& law, double rate, double quantum = 0, double end = 3,
                    const char* header = "t,x") {
  std::string text = fmt::format("{}\n", header);
  for (int row = 0; row <= std::ceil(end * rate); ++row) {
    const double value = law(row / rate);
    text += fmt::format("{},{}\n", row / rate, quantum > 0 ? std::round(value / quantum) * quantum : value);
  }
  return text;
}

constexpr double omega = 2 * pi / 0.8;
double sway(double time) { return 0.03 * std::sin(omega * time + 1); }
double sway_acceleration(double time) { return -omega * omega * sway(time); }

TEST(MotionCurve, GivesTheAccelerationsOfACoarselySampledSine) {
  const Loaded record = load(sampled(sway, 12 / 0.8));
  EXPECT_LT(record.error_against(sway_acceleration, 0.2, 2.8), 0.002);
  EXPECT_LT(record.error_against(sway_acceleration, 0, 3), 0.05);  // the ends have rows on one side only
  EXPECT_LT(load(sampled(sway, 6 / 0.8, 0, 6)).error_against(sway_acceleration, 0.8, 5.2), 0.02);
  // Two equal rows either side of each peak are no hold.
  const Law even = [](double time) { return 0.03 * std::sin(omega * time); };
  EXPECT_LT(load(sampled(even, 10 / 0.8, 1e-7))
                .error_against([&](double t) { return -omega * omega * even(t); }, 0.4, 2.6),
            0.01);
}

TEST(MotionCurve, TakesRoundingForNoMotion) {
  for (const double rate : {50, 100, 250, 1000, 5000}) {
    for (const double quantum : {1e-6, 1e-4, 0.3 / 4096}) {
      const Loaded record = load(sampled(sway, rate, quantum));
      EXPECT_LT(record.error_against(sway_acceleration, 0.2, 2.8), 0.05) << rate << " Hz, to " << quantum;
      EXPECT_LT(record.error_against(sway_acceleration, 0, 3), 0.06) << rate << " Hz, to " << quantum;
      double peak = 0;
      for (double time = 1e-3; time < 3; time += 1e-3) peak = std::max(peak, std::abs(record.ax(time)));
      EXPECT_NEAR(peak / (0.03 * omega * omega), 1, 0.1) << rate << " Hz, to " << quantum;
      EXPECT_NEAR(record.x(1.234), sway(1.234), quantum);
    }
  }
  EXPECT_LT(load(sampled(sway, 100, 1e-3)).error_against(sway_acceleration, 0.2, 2.8), 0.15);
  EXPECT_THAT(load(sampled(sway, 100, 1e-3)).notices, ElementsAre(HasSubstr("x is smoothed by up to")));
  EXPECT_EQ(load(sampled(sway, 100, 1e-3), "smooth = false").x(1.5), std::round(sway(1.5) / 1e-3) * 1e-3);
}

TEST(MotionCurve, FindsRoundingThatRepeatsWithTheMotion) {
  for (const auto& [rate, amplitude, phase] :
       {std::tuple{100, 0.0267, 8.91}, {50, 0.03, 45.36}, {50, 0.03, 49.68}, {30, 0.0219, 21.87}}) {
    const Law law = [a = amplitude, p = phase](double time) { return a * std::sin(omega * time + p); };
    EXPECT_LT(load(sampled(law, rate, 1e-4, 4))
                  .error_against([&](double t) { return -omega * omega * law(t); }, 0, 4),
              0.06)
        << rate << " Hz, " << phase;
  }
}

TEST(MotionCurve, TakesASensorsNoiseForNoMotion) {
  std::mt19937 random(3);
  std::normal_distribution noise(0.0, 1e-4);
  const Loaded record = load(sampled([&](double time) { return sway(time) + noise(random); }, 200));
  EXPECT_LT(record.error_against(sway_acceleration, 0, 3), 0.08);

  const Law glitching = [&](double time) { return sway(time) + noise(random) + (time == 1.5 ? 2e-3 : 0); };
  EXPECT_LT(load(sampled(glitching, 200)).error_against(sway_acceleration, 0.2, 2.8), 0.08);

  const Loaded idle = load(sampled([&](double /*time*/) { return 10 * noise(random); }, 200));
  const Loaded flickering = load(sampled([](double time) { return 4e-4 * time; }, 200, 1e-3));
  for (double time = 0.01; time < 2; time += 0.01) {
    ASSERT_LT(std::abs(idle.ax(time)), 0.02);
    ASSERT_LT(std::abs(flickering.ax(time)), 0.02);
  }
}

TEST(MotionCurve, TakesRoundedTimesForEvenOnes) {
  std::string text = "t,x\n";
  for (int frame = 0; frame <= 90; ++frame)
    text += fmt::format("{:.2f},{:.7f}\n", frame / 30.0, sway(frame / 30.0));
  EXPECT_LT(load(text).error_against(sway_acceleration, 0, 3), 0.02);
}

TEST(MotionCurve, FollowsUnevenRowsAndBridgesAGap) {
  std::string text = "t,x\n";
  for (int row = 0; row <= 100; ++row) {
    const double time = 0.03 * row + 0.01 * std::sin(row * row);
    if (row < 40 || row > 43) text += fmt::format("{},{}\n", time, sway(time));
  }
  EXPECT_LT(load(text).error_against(sway_acceleration, 0, 2.9), 0.02);
}

TEST(MotionCurve, KeepsAJoltAndAVibrationThatStandOutFromTheRounding) {
  const auto bump = [](double time) { return 0.004 * std::exp(-std::pow((time - 1.3) / 0.03, 2)); };
  const Loaded jolted = load(sampled([&](double time) { return sway(time) + bump(time); }, 500, 1e-5));
  EXPECT_NEAR(jolted.ax(1.3), sway_acceleration(1.3) - 2 * 0.004 / (0.03 * 0.03), 0.4);
  EXPECT_LT(jolted.error_against(sway_acceleration, 1.8, 2.8), 0.02);

  const auto hum = [](double time) { return 2e-4 * std::sin(100 * time); };
  const Loaded humming = load(sampled([&](double time) { return sway(time) + hum(time); }, 100, 1e-6));
  EXPECT_LT(humming.error_against([&](double t) { return sway_acceleration(t) - 1e4 * hum(t); }, 0.2, 2.8),
            0.03);
}

TEST(MotionCurve, StartsToBrakeWithoutRinging) {
  for (const double rate : {5, 100}) {
    const Loaded lorry =
        load(sampled([](double time) { return -std::pow(std::max(time - 1, 0.0), 2); }, rate));
    EXPECT_EQ(lorry.x(0.99), 0);
    EXPECT_LT(lorry.error_against([](double /*time*/) { return -2; }, 1, 3), 1e-4);
  }
}

TEST(MotionCurve, NeverOvershootsWaypoints) {
  const Loaded gate = load("t,x\n0,0\n1,0\n1.1,1\n2,1");
  EXPECT_EQ(gate.x(0.9), 0);
  EXPECT_EQ(gate.x(1.3), 1);

  const std::vector<double> stops{0, 0.2, 0.2, 0.21, 0.9, 0.9, 0.1, 0.15, 0.6, 0.6, 0.6, 0, 0.5};
  std::string text = "t,x\n";
  for (std::size_t row = 0; row < 3 * stops.size(); ++row)
    text += fmt::format("{},{}\n", row, stops[row % stops.size()]);
  const Loaded planned = load(text);
  for (std::size_t row = 0; row + 1 < 3 * stops.size(); ++row) {
    const auto [low, high] = std::minmax(stops[row % stops.size()], stops[(row + 1) % stops.size()]);
    for (const double share : {0.0, 0.2, 0.5, 0.8}) {
      EXPECT_THAT(planned.x(static_cast<double>(row) + share),
                  testing::AllOf(testing::Ge(low - 1e-12), testing::Le(high + 1e-12)))
          << row;
    }
  }
}

TEST(MotionTable, IntegratesAccelerationsAndVelocitiesFromRest) {
  const Law push = [](double time) { return 0.1 * std::sin(pi * time); };  // in g
  for (const char* header : {"t,ax [g]", "Time (s),X (g)", "time,Acceleration X (G)", "t,acc_x_g"}) {
    const Loaded quake = load(sampled(push, 50, 0, 2, header));
    EXPECT_NEAR(quake.x(2), 0.980665 * 2 / pi, 1e-3) << header;
    EXPECT_NEAR(quake.ax(0.5), 0.980665, 1e-4) << header;
  }
  EXPECT_NEAR(load("t,ax\n-1,2\n3,2").x(1.5), 2.25, 1e-12);
  EXPECT_NEAR(load("t,vx [km/h]\n0,0\n1,3.6\n2,3.6").x(2), 1.5, 1e-12);
  EXPECT_NEAR(load(sampled(sway, 20, 0, 2, "t,vx")).x(0.3),
              0.03 * (std::cos(1) - std::cos(0.3 * omega + 1)) / omega, 1e-7);
  EXPECT_THAT(loading("t,az (g)\n0,1.01\n1,0.98\n2,1"), is_refused_with("az", "included gravity"));
}

TEST(MotionTable, ReadsTheUsualTitles) {
  for (const char* title :
       {"ry", "RotY", "theta_y", "Pitch\u00b0", "Pitch angle (deg)", "pitch_deg", "Y (deg)",
        "Rotation about Y axis [\u00b0]", "Tank pitch in degrees", "Pitch [\xb0]"}) {
    const Motion motion = load(fmt::format("Elapsed time (s),x,{}\n0,0,0\n2,0.5,8", title)).motion;
    EXPECT_NEAR(motion.at(2).rotation.degrees().y, 8, 1e-12) << title;
  }
  for (const char* table : {"t,x_mm\n0,0\n2,250", "Time [ms];Surge displacement [cm]\n0;0\n2000;25",
                            "t x position\ns mm\n0 0\n2 250", "Time,09:30\nRate,50\n\ntime,PosX\n0,0\n2,0.25",
                            "t,x,vx,ax\n0,0,,\n2,0.25,9,9", "# t\tx\n# s\tcm\n0\t0\n2\t25"}) {
    EXPECT_NEAR(load(table).x(2), 0.25, 1e-15) << table;
  }
  EXPECT_NEAR(load("t,yaw [rad]\n0,0\n2,1").motion.at(2).rotation.turn().z, 1, 1e-15);
}

TEST(MotionTable, DropsNoColumnInSilence) {
  for (const std::string title :
       {"angle", "theta", "Heel", "Position 1", "Kippung [deg]", "z_filtered", "Gondel Y", "q_w / quat"}) {
    EXPECT_THAT(loading("t,x," + title + "\n0,0,0\n2,1,3"),
                is_refused_with("m.csv", "'" + title + "'", "columns"));
  }
  EXPECT_THAT(loading("t,Weg\n0,0\n2,1"), is_refused_with("'Weg'"));
  EXPECT_THAT(loading("t,x [yd]\n0,0\n2,1"), is_refused_with("'x [yd]'", "cannot convert to m"));
  EXPECT_THAT(load("t,x,x_raw,Force z,note,spare\n0,0,0,0,a,0\n2,1,3,4,b,0").notices,
              ElementsAre(testing::EndsWith("not used: 'x_raw', 'Force z'")));
}

TEST(MotionTable, TakesItsTitlesFromTheKeyColumns) {
  EXPECT_THAT(loading("0 0\n2 1"), is_refused_with("no header", "columns = ["));
  const std::string keys = "columns = ['time', '', 'x']";
  EXPECT_EQ(load("0 7 0\n2 7 0.5", keys).x(2), 0.5);
  EXPECT_EQ(load("Rig 4\n0;7;0\n2;7;0,5", keys).x(2), 0.5);
  EXPECT_EQ(load("Zeit,Winkel,Weg (mm)\n0,7,0\n2,7,500", keys).x(2), 0.5);
  EXPECT_EQ(load("0,0\n2,50", "columns = ['t', 'x [cm]']").x(2), 0.5);
  EXPECT_THAT(loading("0 0\n2 1", keys), is_refused_with("m.csv:1", "2 cells", "has 3"));
  EXPECT_THAT(loading("0 0\n2 1", "columns = ['time', 'way']"), is_refused_with("'way'", "x, y, z"));
  EXPECT_THAT(loading("0 0\n2 1", "columns = ['y', 'x']"), is_refused_with("no 'time'"));
}

TEST(MotionTable, MayStartLate) {
  const Loaded waiting = load("t,x\n0.5,1\n2.5,3");
  EXPECT_EQ(waiting.x(0.25), 1);
  EXPECT_NEAR(waiting.x(1), 1.5, 1e-15);
  EXPECT_NEAR(load("t,x\n0.5,1\n2.5,3", "start = 0.5").x(1), 2, 1e-15);
  EXPECT_NEAR(load("t,x\n1700000000.1,1\n1700000002.1,3").x(1), 2, 1e-6);
}

TEST(MotionTable, IsRefusedOutOfOrderOrTooShort) {
  EXPECT_THAT(loading("t,x\n0,0\n3,1\n2,1"), is_refused_with("m.csv:4", "out of order"));
  EXPECT_THAT(loading("t,x\n0,0\n1.5,1"), is_refused_with("too short", "1.5 s"));
  EXPECT_THAT(loading("t,x\n0,0"), is_refused_with("too short"));
  EXPECT_THAT(loading("t,spare\n0,0\n2,0"), is_refused_with("none of the columns"));
}

const std::string peer_record =
    "A MADE-UP RECORD\nNowhere, 1/2/2003, Shed, 090\nACCELERATION TIME SERIES IN UNITS OF G\n"
    "NPTS=    5, DT=   .5000 SEC,\n  -.1000E+00-.1000E+00  -.1000E+00\n  -.1000E+00  -.1000E+00\n";

TEST(MotionTable, ReadsPeerRecords) {
  EXPECT_NEAR(load(peer_record).x(2), -2 * 0.980665, 1e-12);
  EXPECT_NEAR(load(peer_record, "columns = 'ay'").motion.at(2).shift.y, -2 * 0.980665, 1e-12);
  const std::string older =
      "A\nNowhere, Shed, UP\nDISPLACEMENT TIME HISTORY IN UNITS OF CM\n 3  1.0  NPTS, DT\n0 1 2\n";
  EXPECT_NEAR(load(older).motion.at(2).shift.z, 0.02, 1e-15);
  EXPECT_THAT(loading(peer_record.substr(0, peer_record.size() - 13)),
              is_refused_with("NPTS is 5", "after 4"));
  EXPECT_THAT(loading(peer_record, "columns = 'x'"), is_refused_with("columns", "\"ax\""));
}

const std::string foam_table =
    "/* A banner\n */\nFoamFile\n{\n  format ascii;\n}\n// time, shift, turn\n2\n(\n(0 ((0 0 0) (0 0 0)))\n"
    "(2\n ((1 2 3)(90 90 0)))\n)\n";

TEST(MotionTable, ReadsOpenFoamTablesWithTheirOrderOfTurns) {
  // The turn about y takes x to -z, and then the turn about x takes that to y.
  EXPECT_LT(norm(load(foam_table).motion.at(2)(Vec3d{1, 0, 0}) - Vec3d{1, 3, 3}), 1e-14);
  EXPECT_THAT(loading("(\n(0 ((0 0 0) (0 0 0)))\n(2 ((0 0) (0 0 0)))\n)"),
              is_refused_with("m.csv:3", "expected a row"));
  EXPECT_THAT(loading("(\n(0 ((0 0 0) (0 0 0)))\n"), is_refused_with("ends the list"));
}

TEST(MotionTable, KnowsItsEarlierRowsInAnyForm) {
  const std::uint64_t earlier = load("t,x\n0,0\n2,0.5\n").row_hashes.back();
  EXPECT_THAT(load("Time;X;Y\r\n0;0;0\r\n2,0;0,50;0\r\n3;1;1\r\n").row_hashes, testing::Contains(earlier));
  EXPECT_THAT(load("t,x\n0,0.1\n2,0.5\n3,1\n").row_hashes, testing::Not(testing::Contains(earlier)));
  EXPECT_THAT(load("t,y\n0,0\n2,0.5\n3,1\n").row_hashes, testing::Not(testing::Contains(earlier)));
}

TEST(MotionTable, ReadsOrRefusesDamagedFiles) {
  const std::vector<std::string> tables{
      peer_record,
      foam_table,
      sampled(sway, 15, 1e-7, 2),
      sampled(sway, 50, 1e-4, 2, "Time (s),Roll rate (rad/s)"),
      "Rig\nTime [ms];X (g);Pitch\u00b0;Load\n0;0,1;0;5\n900;0,2;1;6\n2000;0;1;7\n",
      "0 0 1\n1 0.5 2\n2 0.25 3\n"};
  int refused = 0;
  constexpr int trials = 2000;
  for (int seed = 0; seed < trials; ++seed) {
    Mutator mutator(seed);
    const std::size_t which = mutator.below(tables.size());
    try {
      const Loaded record =
          load(mutator.text(tables[which], tables), which == 5 ? "columns = ['t', 'x', '']" : "");
      for (const double time : {0.0, 0.7, 2.0})
        ASSERT_TRUE(std::isfinite(norm(record.motion.at(time)(Vec3d{1, 0, 0})))) << seed;
    } catch (const InputError& error) {
      ASSERT_THAT(error.what(), testing::AnyOf(HasSubstr("m.csv"), HasSubstr("scene.toml"))) << seed;
      ++refused;
    }
  }
  EXPECT_THAT(refused, testing::AllOf(testing::Gt(trials / 10), testing::Lt(trials * 9 / 10)));
}

}  // namespace
}  // namespace slosh
