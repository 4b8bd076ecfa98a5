#include <fmt/core.h>

#include <algorithm>
#include <fstream>

#include "app/bench/benchmark.hpp"
#include "geometry/pose.hpp"
#include "io/on_root.hpp"
#include "simulation/build_info.hpp"

namespace slosh {
namespace {

/// A knobbly ball of a million triangles, half a metre wide, as binary STL.
void write_ball(const std::filesystem::path& path) {
  constexpr int rings = 500;
  constexpr int sides = 1000;
  const auto vertex = [](int ring, int side) {
    const double polar = std::numbers::pi * ring / rings;
    const double around = 2 * std::numbers::pi * (side % sides) / sides;
    const Vec3d p{std::sin(polar) * std::cos(around), std::sin(polar) * std::sin(around), std::cos(polar)};
    return (p * (0.25 + 0.02 * std::sin(7 * p.x) * std::sin(7 * p.y) * std::cos(7 * p.z))).as<float>();
  };
  std::ofstream file(path, std::ios::binary);
  file.exceptions(std::ios::failbit | std::ios::badbit);
  const auto put = [&file](const auto&... values) {
    (file.write(reinterpret_cast<const char*>(&values), sizeof values), ...);
  };
  put(std::array<char, 80>{}, std::uint32_t{2 * rings * sides});
  for (int ring = 0; ring < rings; ++ring) {
    for (int side = 0; side < sides; ++side) {
      put(Vec3f{}, vertex(ring, side), vertex(ring + 1, side), vertex(ring, side + 1), std::uint16_t{});
      put(Vec3f{}, vertex(ring, side + 1), vertex(ring + 1, side), vertex(ring + 1, side + 1),
          std::uint16_t{});
    }
  }
}

NamedValues measure_mesh(const Bench& bench, double size) {
  const Communicator& comm = bench.comm();
  const BenchFolder folder(comm);
  const std::filesystem::path file = folder.path() / "ball.stl";
  on_root(comm, [&] { write_ball(file); });

  const auto steps =
      static_cast<std::int64_t>(kernel_build().on_gpu ? 300 : std::clamp(2e7 / size, 10.0, 300.0));
  double ready_seconds = 0;
  const auto time_with = [&](const std::string& solid) {
    std::vector<std::string> overrides = equal_work_overrides(dam_break_spacing(size));
    if (!solid.empty()) overrides.push_back(solid);
    const Stopwatch stopwatch;
    const Timing timing = bench.time(bench.dam_break(size, overrides), steps);
    ready_seconds = std::max(ready_seconds, comm.max(stopwatch.seconds()) - timing.seconds);
    return timing.million_steps_per_second();
  };
  // It starts wholly under water.
  const std::string ball = fmt::format("shape='mesh', file='{}', translate=[0.5,0.5,0.4]", file.string());
  const double plain = time_with("");
  const double fixed = time_with(fmt::format("solid=[{{{}}}]", ball));
  const double moving = time_with(fmt::format(
      "solid=[{{{}, motion={{kind='sine', translate=[0.1,0,0], rotate=[0,0,30], period=1}}}}]", ball));
  return {{"particles", std::pow(dam_break_spacing(size), -3)},
          {"plain_million_particle_steps_per_second", plain},
          {"fixed_share", fixed / plain},
          {"moving_share", moving / plain},
          {"ready_seconds", ready_seconds}};
}

}  // namespace

Benchmark mesh_benchmark() {
  return {
      "the share of the plain tank's rate, at equal work, that is left with a mesh of a million triangles",
      kernel_build().on_gpu ? std::vector{1e6, 8e6} : std::vector{125e3, 1e6}, false, measure_mesh};
}

}  // namespace slosh
