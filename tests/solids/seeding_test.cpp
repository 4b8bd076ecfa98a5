#include "fluid/start/seeding.hpp"

#include <gtest/gtest.h>

#include <set>

#include "fluid/start/tank_contents.hpp"
#include "geometry/tessellate.hpp"
#include "scene/scene_file.hpp"

namespace slosh {
namespace {

constexpr const char* crowded_pool = R"(
run.duration = 1
tank = {min = [1, 1, 1], max = [2, 1.6, 1.8], periodic = ["y"]}
fluid = {spacing = 0.02, fill = [{shape = "sphere", center = [1.5, 1.3, 1.3], radius = 0.52}]}
solid = [
  {shape = "plane", point = [1.6, 1, 1], normal = [-1, 0, 2]},
  {shape = "sphere", center = [1.3, 1.55, 1.3], radius = 0.17},
  {shape = "box", min = [1.4, 1.1, 1.2], max = [1.401, 1.4, 1.5], rotate = [10, 20, 30]},
  {shape = "cylinder", from = [1, 1.3, 1.4], to = [2, 1.3, 1.4], radius = 0.38, container = true},
  {shape = "sphere", center = [1.6, 1.2, 1.5], radius = 0.1, motion = {kind = "sine", translate = [0.1, 0, 0], period = 1, phase = 90}},
]
)";

TEST(Seeding, ByBlocksAgreesWithATestOfEverySite) {
  FluidScene scene = read_fluid_scene(SceneFile(crowded_pool, "scene.toml", {}).root());
  Fill& fill = scene.fills.front();
  fill.jitter = 0;
  for (const Shape& shape : {*fill.shape, Shape::of(tessellate(*fill.shape, {}))}) {
    fill.shape = shape;
    std::set<std::int64_t> expected;
    for (std::int64_t id = 0; id < fill.id_count; ++id) {
      const Index3 cell = fill.sites.cell(id);
      if (shape.contains(fill.sites.position(cell)) &&
          place_among_solids(scene, fill.sites.position(cell, scene.origin)))
        expected.insert(id);
    }
    const HostArrays seeds = seed_particles(scene, Box::everything());
    const auto ids = seeds.named("id").as<std::int64_t>();
    EXPECT_GT(expected.size(), 20000);
    EXPECT_EQ(ids.size(), expected.size());
    EXPECT_TRUE(std::set(ids.begin(), ids.end()) == expected);
  }
}

}  // namespace
}  // namespace slosh
