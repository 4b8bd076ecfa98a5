#include <fmt/format.h>

#include <cmath>
#include <nlohmann/json.hpp>

#include "app/body_report.hpp"
#include "app/case.hpp"
#include "app/commands.hpp"
#include "app/machine/memory.hpp"
#include "app/remarks.hpp"
#include "app/text.hpp"
#include "simulation/build_info.hpp"

namespace slosh {
namespace {

/// What a run of the scene will take.
struct Budget {
  Budget(const Case& input, int ranks)
      : steps(std::ceil(input.scene.duration / input.forecast.time_step)),
        snapshot_bytes(input.forecast.particles * input.output.snapshot_bytes_per_particle()),
        memory(memory_need(input, ranks)) {
    const double interval = input.output.snapshot_interval;
    if (interval > 0) snapshots += std::min(std::ceil(input.scene.duration / interval - 1e-9), steps);
  }

  double steps;
  double snapshots = 1;
  double snapshot_bytes;
  MemoryNeed memory;
};

template <class Visit>
void for_each_free_body(const Scene& scene, const Visit& visit) {
  if (!scene.solids) return;
  for (const Solid& solid : scene.solids->solids) {
    if (solid.body) visit(scene.solids->basin, solid);
  }
}

/// A whole number, if it fits one.
nlohmann::ordered_json count_json(double count) {
  if (count < 0x1p53) return std::llround(count);
  return count;
}

nlohmann::ordered_json remark_json(const Remark& remark) {
  nlohmann::ordered_json json{{"kind", remark.kind}, {"message", remark.text}, {"solids", remark.solids}};
  if (remark.at) json["at"] = vector_json(*remark.at);
  for (const auto& [name, value] : remark.values) json[name] = value;
  return json;
}

}  // namespace

void check_scene(const SceneOptions& options, int ranks) {
  const Case input(SceneFile::read(options.path), options);
  const Forecast& forecast = input.forecast;
  const Budget budget(input, ranks);
  const MemoryNeed& need = budget.memory;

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
                                          count_text(budget.steps, "step")));
  for (const auto& [label, text] : forecast.choices) print_labelled(label, text);
  print_labelled("output size",
                 fmt::format("{}, in {} of {}{}", bytes_text(budget.snapshots * budget.snapshot_bytes),
                             count_text(budget.snapshots, "snapshot"), bytes_text(budget.snapshot_bytes),
                             input.output.snapshot_writing.compression > 0 ? " before compression" : ""));

  for (const std::string& notice : input.file.notices()) fmt::print("{}\n", notice);

  require_memory_for_one_rank(input, ranks);

  for_each_free_body(input.scene, print_body);
  for (const std::string& line : remark_lines(remarks_on(input.scene))) fmt::print("{}\n", line);
  fmt::print("{} is valid.\n", options.path.string());
}

void check_scene_as_json(const SceneOptions& options, int ranks) {
  using Json = nlohmann::ordered_json;
  const Case input(SceneFile::read(options.path), options);
  require_memory_for_one_rank(input, ranks);
  const Budget budget(input, ranks);
  Json json{{"scene", options.path.string()},
            {"particles", count_json(input.forecast.particles)},
            {"emitted_particles", count_json(emitted_particles(input.scene))},
            {"ranks", ranks},
            {"host_bytes_per_rank", count_json(budget.memory.host)},
            {"gpu_bytes_per_rank", count_json(budget.memory.device)},
            {"time_step", input.forecast.time_step},
            {"steps", count_json(budget.steps)},
            {"snapshots", count_json(budget.snapshots)},
            {"snapshot_bytes", count_json(budget.snapshot_bytes)},
            {"choices", Json::object()},
            {"notices", input.file.notices()},
            {"bodies", Json::array()},
            {"warnings", Json::array()},
            {"notes", Json::array()}};
  for (const auto& [label, text] : input.forecast.choices) json["choices"][label] = text;
  for_each_free_body(input.scene, [&](const Basin& basin, const Solid& solid) {
    json["bodies"].push_back(body_json(basin, solid));
  });
  for (const Remark& remark : remarks_on(input.scene))
    json[remark.is_warning ? "warnings" : "notes"].push_back(remark_json(remark));
  fmt::print("{}\n", json.dump(2, ' ', false, Json::error_handler_t::replace));
}

void print_resolved_scene(const SceneOptions& options) {
  fmt::print("{}", Case(SceneFile::read(options.path), options).file.resolved());
}

}  // namespace slosh
