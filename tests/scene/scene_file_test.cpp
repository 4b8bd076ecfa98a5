#include "scene/scene_file.hpp"

#include "support/errors.hpp"

namespace slosh {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

/// Reads a small imaginary scene as the real readers do, and gives its spacing.
double read_spacing(const SceneFile& file) {
  const Section fluid = file.root().section("fluid");
  const double spacing = fluid.number("spacing", positive);
  fluid.number("density", positive, 0.1);
  fluid.choice("walls", {"slip", "no-slip"}, 0);
  for (const Section& fill : fluid.sections("fill")) fill.vector("max");
  file.reject_unknown_keys();
  return spacing;
}

auto reading(const std::string& text, const std::vector<std::string>& overrides = {}) {
  return [=] { return read_spacing(SceneFile(text, "a.toml", overrides)); };
}

TEST(SceneFile, NamesFileLineAndKeyOfABadValue) {
  EXPECT_THAT(reading("[fluid]\nspacing = -1"), is_refused_with("a.toml:2: fluid.spacing", "above 0"));
  EXPECT_THAT(reading("[fluid]\nspacing = nan"), is_refused_with("a.toml:2: fluid.spacing", "finite"));
  EXPECT_THAT(reading("[fluid]\nspacing = '1'"), is_refused_with("a.toml:2: fluid.spacing", "found text"));
  EXPECT_THAT(reading("[fluid]\nspacing = = 1"), is_refused_with("a.toml:2: "));
  EXPECT_THAT(reading("[fluid]"), is_refused_with("a.toml:1: fluid.spacing", "required"));
  EXPECT_THAT(reading("[fluid]\nspacing = 1\n[[fluid.fill]]\nmax = [1, 2]"),
              is_refused_with("a.toml:4: fluid.fill[0].max", "list of 2"));
  EXPECT_THAT([] { SceneFile::read("absent.toml"); }, is_refused_with("absent.toml", "No such file"));
}

TEST(SceneFile, RefusesWhatWouldOverflowOrUpsetTheParser) {
  const std::string fill = "[fluid]\nspacing = 1\n[[fluid.fill]]\nmax = ";
  EXPECT_THAT(reading(fill + "[1, 1, 1e101]"), is_refused_with("a.toml:4: fluid.fill[0].max", "too large"));
  EXPECT_THAT(reading(fill + "[1, 1, -9223372036854775808]"), is_refused_with("too large"));
  EXPECT_THAT(reading(fill + "[1, }1, 1]"), is_refused_with("a.toml:4: "));
  EXPECT_THAT(reading("[}fluid]"), is_refused_with("a.toml:1: "));
}

TEST(SceneFile, SuggestsTheNearestKey) {
  EXPECT_THAT(reading("[fluid]\nspacng = 1"), is_refused_with("a.toml:2: fluid.spacng", "'spacing'"));
  EXPECT_THAT(reading("[fluid]\nspacing = 1\ndensty = 1"),
              is_refused_with("a.toml:3: fluid.densty", "'density'"));
  EXPECT_THAT(reading("[fluid]\nspacing = 1\ncolour = 1"), is_refused_with("fluid.colour", "density, fill"));
  EXPECT_THAT(reading("[fliud]\nspacing = 1"), is_refused_with("a.toml:1: fliud", "'fluid'"));
}

TEST(SceneFile, ReadsFilesAsWindowsSavesThem) {
  EXPECT_EQ(reading("\xEF\xBB\xBF[fluid]\r\nspacing = 2\r\nwalls = \"No-Slip\"\r\n")(), 2.0);
}

TEST(SceneFile, ReadsKeysInAnyLetterCase) {
  const SceneFile file("[FLUID]\nSpacing = 1\n[[FLUID.Fill]]\nMAX = [1, 2, 3]", "a.toml",
                       {"Fluid.spacinG=2"});
  EXPECT_EQ(read_spacing(file), 2);
  EXPECT_THAT(file.resolved(), HasSubstr("[[fluid.fill]]"));
  EXPECT_THAT(reading("[Fluid]\n\nSpacing = -1"), is_refused_with("a.toml:3: fluid.spacing", "above 0"));
  EXPECT_THAT(reading("[fluid]\nspacing = 1\nSpacing = 2"), is_refused_with("a.toml:3: fluid.Spacing"));
}

TEST(SceneFile, CountsOnlyTheDotsOfKeys) {
  const std::string dots(100, '.');
  EXPECT_EQ(SceneFile("a = '" + dots + "' # " + dots, "a.toml").root().text("a"), dots);
}

TEST(SceneFile, DiffersFromAnEarlierVersionsOnlyByWhatTheUserChanged) {
  const auto differences = [](const std::string& now, const std::string& earlier) {
    const SceneFile file("[fluid]\nspacing = 1\n" + now, "a.toml");
    read_spacing(file);
    return file.differences(SceneFile("[fluid]\nspacing = 1.0\nwalls = 'slip'\n" + earlier, "b.toml"));
  };
  EXPECT_THAT(differences("", ""), ElementsAre());
  EXPECT_THAT(differences("", "density = 0.10000000000000002"), ElementsAre());
  EXPECT_THAT(differences("density = 0.1", "density = 0.10000000000000002"), ElementsAre("fluid.density"));
  EXPECT_THAT(differences("density = 2", ""), ElementsAre("fluid.density"));
  EXPECT_THAT(differences("", "density = 2"), ElementsAre("fluid.density"));
  EXPECT_THAT(differences("", "fill = [{max = [1, 1, 1]}]"), ElementsAre("fluid.fill[0].max"));
}

TEST(SceneFile, AppliesOverrides) {
  const std::string text = "[fluid]\nspacing = 1\n[[fluid.fill]]\nmax = [1, 1, 1]";
  const SceneFile file(text, "a.toml",
                       {"fluid.spacing=0.5", "fluid.walls=no-slip", "fluid.fill[0].max[2]=7"});
  EXPECT_EQ(read_spacing(file), 0.5);
  EXPECT_EQ(file.root().section("fluid").text("walls"), "no-slip");
  EXPECT_EQ(file.root().section("fluid").sections("fill")[0].vector("max").z, 7.0);

  EXPECT_THAT(reading(text, {"fluid.spacing=-2"}), is_refused_with("--set fluid.spacing", "above 0"));
  EXPECT_THAT(reading(text, {"fluid.fill[1].max=1"}), is_refused_with("no such entry"));
  EXPECT_THAT(reading(text, {"fluid.spacing"}), is_refused_with("KEY=VALUE"));
}

TEST(SceneFile, ResolvesToTheSameSceneWithItsDefaults) {
  const SceneFile file("[fluid]\nspacing = 1", "a.toml", {"fluid.spacing=0.30000000000000004"});
  read_spacing(file);
  EXPECT_THAT(file.resolved(), HasSubstr("density = 0.1\n"));
  const SceneFile again(file.resolved(), "b.toml");
  EXPECT_EQ(read_spacing(again), 0.30000000000000004);
  EXPECT_THAT(file.differences(again), ElementsAre());
  EXPECT_THAT(file.differences(SceneFile(file.resolved(), "b.toml", {"fluid.density=2", "run.duration=1"})),
              ElementsAre("fluid.density", "run.duration"));
}

TEST(SceneFile, LetsAMeshOfTheFirstReleaseResumeWithNewDefaults) {
  const auto differences = [](const std::string& now, const std::string& earlier) {
    const SceneFile file("[[solid]]\n" + now, "scene.toml");
    file.root().sections("solid")[0].flag("flooded", false);
    file.root().sections("solid")[0].number("skin", not_negative, 0);
    return file.differences(SceneFile("[[solid]]\n" + earlier, "earlier.toml"));
  };
  EXPECT_THAT(differences("leaks = true", "skin = 0.006"), testing::IsEmpty());
  EXPECT_THAT(differences("skin = 0.001", "skin = 0.006"), testing::ElementsAre("solid[0].skin"));
  EXPECT_THAT(differences("hollow = true", "skin = 0.006\nflooded = false"),
              testing::ElementsAre("solid[0].hollow", "solid[0].skin"));
}

}  // namespace
}  // namespace slosh
