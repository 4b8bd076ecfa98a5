#pragma once

#include <algorithm>

#include "fluid/start/seeding.hpp"
#include "scene/scene_file.hpp"
#include "support/errors.hpp"
#include "support/meshes.hpp"
#include "support/scratch_folder.hpp"

namespace slosh {

/// A tank of 1 x 0.8 x 0.8 m, filled to 0.4 m at a spacing of 0.025 m, with the solid `m` if it has a mesh.
struct Pool {
  static constexpr double spacing = 0.025;

  Surface mesh = {};
  std::vector<std::string> settings = {};
  std::string table = {};  ///< of the file t.csv

  FluidScene scene(const ScratchFolder& folder = {}) const {
    folder.write("m.obj", obj(mesh));
    folder.write("t.csv", table);
    std::string text =
        "run.duration = 1\ntank = {min = [0, 0, 0], max = [1, 0.8, 0.8]}\n"
        "fluid = {spacing = 0.025, fill = [{shape = 'box', min = [0, 0, 0], max = [1, 0.8, 0.4]}]}\n";
    if (!mesh.faces.empty()) text += "solid = [{name = 'm', shape = 'mesh', file = 'm.obj'}]";
    const SceneFile file(text, folder.path() / "scene.toml", settings);
    FluidScene scene = read_fluid_scene(file.root());
    file.reject_unknown_keys();
    return scene;
  }

  /// Checks too that the tank's halves, as two ranks would seed them, make up the whole.
  std::vector<Vec3d> particles() const {
    const ScratchFolder folder;
    const FluidScene read = scene(folder);
    Box low = Box::everything();
    Box high = low;
    low.max.x = high.min.x = 0.41;
    const HostArrays seeds = seed_particles(read, Box::everything());
    EXPECT_EQ(seed_particles(read, low).rows() + seed_particles(read, high).rows(), seeds.rows());
    const auto positions = seeds.named("position").as<Vec3d>();
    return {positions.begin(), positions.end()};
  }

  auto reading() const {
    return [pool = *this] { pool.scene(); };
  }
};

/// m^3
inline double volume_in(const std::vector<Vec3d>& particles, const Box& box = Box::everything()) {
  const auto count = std::ranges::count_if(particles, [&](const Vec3d& p) { return box.contains(p); });
  return static_cast<double>(count) * std::pow(Pool::spacing, 3);
}

}  // namespace slosh
