#include "bodies/motion.hpp"

#include "bodies/wave_maker.hpp"
#include "scene/scene_file.hpp"
#include "support/errors.hpp"
#include "support/scratch_folder.hpp"

namespace slosh {
namespace {

using std::numbers::pi;

Motion motion(const std::string& keys, const std::string& table = "") {
  const ScratchFolder folder;
  folder.write("m.csv", table);
  const SceneFile file("motion = {" + keys + "}", folder.path() / "scene.toml");
  Motion result = read_motion(file.root(), {2, {0, 0, -9.81}, {}});
  file.reject_unknown_keys();
  return result;
}

auto table(const std::string& text) {
  return [=] { return motion("kind = 'table', file = 'm.csv'", text); };
}

TEST(Motion, TurnsAboutItsPivot) {
  const Motion sine =
      motion("kind = 'sine', rotate = [0, 0, 90], translate = [0, 0, 1], pivot = [1, 0, 0], period = 4");
  EXPECT_LT(norm(sine.at(1)(Vec3d{2, 0, 0}) - Vec3d{1, 1, 1}), 1e-14);
  const Motion steady = motion("kind = 'steady', velocity = [2, 0, 0], ramp = 1");
  EXPECT_NEAR(steady.at(3).shift.x, 5, 1e-14);
  EXPECT_LT(steady.at(0.01).shift.x, 1e-5);
}

TEST(MotionTable, FollowsASmoothRecordBetweenItsRows) {
  std::string text = "Time [s];Heave [m];Yaw [deg]\n";
  for (int row = 0; row <= 40; ++row) {
    text += std::to_string(row * 0.05) + ";" + std::to_string(std::sin(row * 0.05)) + ";" +
            std::to_string(row) + "\n";
  }
  const Motion record = table(text)();
  for (const double time : {0.12, 0.777, 1.9}) {
    EXPECT_NEAR(record.at(time).shift.z, std::sin(time), 5e-5);
    EXPECT_NEAR(record.at(time).rotation.turn().z, 20 * time * radians_per_degree, 1e-12);
  }
}

TEST(WaveMaker, MeetsTheLimitsOfShallowAndDeepWater) {
  const WaveMaker piston{9.81, 1};
  const WaveMaker flap{9.81, 1, 1};
  EXPECT_NEAR(piston.wavenumber(std::sqrt(9.81 * 2 * std::tanh(2))), 2, 1e-12);
  const double slow = 0.01 * std::sqrt(9.81);  // kh = 0.01
  EXPECT_NEAR(piston.height_per_stroke(slow), 0.01, 1e-6);
  EXPECT_NEAR(flap.height_per_stroke(slow), 0.005, 1e-6);
  EXPECT_NEAR(piston.height_per_stroke(100), 2, 1e-9);
  EXPECT_NEAR(flap.height_per_stroke(100), 2 * (1 - 9.81e-4), 1e-9);
}

TEST(WaveMaker, MovesAFlapByItsStrokeAtTheSurface) {
  const Motion flap = motion("kind = 'flap', height = 0.01, period = 1, depth = 0.5, pivot = [0, 0, 0]");
  EXPECT_NEAR(flap.at(2.25)(Vec3d{0, 0, 0.5}).x,
              (0.005 / WaveMaker{9.81, 0.5, 0.5}.height_per_stroke(2 * pi)), 1e-6);
  EXPECT_THAT([] { motion("kind = 'piston', height = 1, period = 1, depth = 0.5"); },
              is_refused_with("breaks above"));
}

TEST(WaveMaker, MakesASeededSeaOfTheGivenHeightAndPeak) {
  const std::vector<Harmonic> sea = jonswap_sea(0.2, 2, 3.3, 7);
  double squares = 0;
  constexpr int samples = 8000;
  for (int k = 0; k < samples; ++k) {
    double level = 0;
    for (const Harmonic& wave : sea)
      level += wave.amplitude * std::sin(wave.frequency * k * 0.3 + wave.phase);
    squares += level * level;
  }
  EXPECT_NEAR(4 * std::sqrt(squares / samples), 0.2, 0.005);
  EXPECT_NEAR(std::ranges::max(sea, {}, &Harmonic::amplitude).frequency, pi, 0.04);
  EXPECT_EQ(jonswap_sea(0.2, 2, 3.3, 7)[9].phase, sea[9].phase);
  EXPECT_NE(jonswap_sea(0.2, 2, 3.3, 8)[9].phase, sea[9].phase);
}

}  // namespace
}  // namespace slosh
