#include <fmt/format.h>

#include <cmath>

#include "app/case.hpp"
#include "app/commands.hpp"
#include "app/machine/memory.hpp"
#include "app/text.hpp"
#include "simulation/build_info.hpp"

namespace slosh {

void check_scene(const SceneOptions& options, int ranks) {
  const Case input(SceneFile::read(options.path), options);
  const Forecast& forecast = input.forecast;
  const double duration = input.scene.duration;
  const double steps = std::ceil(duration / forecast.time_step);
  const double interval = input.output.snapshot_interval;
  const double snapshots = interval > 0 ? std::min(std::ceil(duration / interval - 1e-9), steps) + 1 : 1;
  const double snapshot_bytes = forecast.particles * input.output.snapshot_bytes_per_particle();
  const MemoryNeed need = memory_need(input, ranks);

  print_labelled("particles", count_text(forecast.particles));
  if (const double emitted = emitted_particles(input.scene); emitted > 0) {
    print_labelled("emitted by the end", count_text(emitted));
  }
  print_labelled("particles per rank",
                 fmt::format("{} on {}", count_text(forecast.particles / ranks), count_text(ranks, "rank")));
  print_labelled("memory per rank", kernel_build().on_gpu
                                        ? fmt::format("{} on the GPU and {} on the host",
                                                      bytes_text(need.device), bytes_text(need.host))
                                        : bytes_text(need.host));
  print_labelled("time step", fmt::format("{:.3g} s at the start; {} at that length", forecast.time_step,
                                          count_text(steps, "step")));
  for (const auto& [label, text] : forecast.choices) print_labelled(label, text);
  print_labelled("output size",
                 fmt::format("{}, in {} of {}{}", bytes_text(snapshots * snapshot_bytes),
                             count_text(snapshots, "snapshot"), bytes_text(snapshot_bytes),
                             input.output.snapshot_writing.compression > 0 ? " before compression" : ""));

  for (const std::string& notice : input.file.notices()) fmt::print("{}\n", notice);

  require_memory_for_one_rank(input, ranks);
  fmt::print("{} is valid.\n", options.path.string());
}

void print_resolved_scene(const SceneOptions& options) {
  fmt::print("{}", Case(SceneFile::read(options.path), options).file.resolved());
}

}  // namespace slosh
