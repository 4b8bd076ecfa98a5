#include <algorithm>
#include <cmath>

#include "app/bench/benchmark.hpp"
#include "render/renderer.hpp"
#include "simulation/build_info.hpp"

namespace slosh {
namespace {

NamedValues measure_frame(const Bench& bench, double size) {
  const Communicator& comm = bench.comm();
  const Case input = bench.dam_break(size, {"run.duration=0.5"});
  Simulation simulation(input.scene, comm);
  // A CPU would take many minutes to get to the splash.
  const std::int64_t steps = bench.most_steps(kernel_build().on_gpu ? 100000 : 2);
  while (simulation.steps() < steps && !simulation.finished()) simulation.step();

  Renderer renderer(input.picture, input.scene_info(), comm);
  NamedValues best{{"copy_seconds", HUGE_VAL}, {"draw_seconds", HUGE_VAL}, {"png_seconds", HUGE_VAL}};
  std::size_t bytes = 0;
  for (int trial = 0; trial < 5; ++trial) {
    Stopwatch stopwatch;
    const auto note = [&](int part) {
      best[part].second = std::min(best[part].second, comm.max(stopwatch.lap()));
    };
    const FrameData frame_data{simulation.time(), simulation.particles(input.picture.fields()),
                               simulation.poses()};
    note(0);
    const Image image = renderer.draw(frame_data);
    note(1);
    if (comm.is_root()) bytes = encode_png(image).size();
    note(2);
  }

  NamedValues row{{"particles", static_cast<double>(simulation.particle_count())},
                  {"time", simulation.time()},
                  {"seconds", best[0].second + best[1].second + best[2].second}};
  row.insert(row.end(), best.begin(), best.end());
  row.emplace_back("png_bytes", comm.max(static_cast<double>(bytes)));
  return row;
}

}  // namespace

Benchmark frame_benchmark() {
  return {"a built-in picture of the dam break, from the solver's arrays to the PNG",
          {1e6},
          false,
          measure_frame};
}

}  // namespace slosh
