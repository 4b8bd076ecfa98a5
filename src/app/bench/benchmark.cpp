#include "app/bench/benchmark.hpp"

#include <fmt/core.h>

#include <cmath>

#include "app/examples.hpp"
#include "app/machine/memory.hpp"
#include "io/on_root.hpp"

namespace slosh {

double dam_break_spacing(double particles) { return 1 / std::round(std::cbrt(particles)); }

std::vector<std::string> equal_work_overrides(double spacing) {
  return {"solver.support=2",
          "solver.iterations=4",
          fmt::format("solver.time_step={}", 0.05 * spacing),
          "solver.xsph=0.01",
          "solver.stress_correction=false",
          "run.duration=1e6"};
}

Case Bench::load(std::string_view text, std::vector<std::string> overrides) const {
  overrides.insert(overrides.end(), options_.overrides.begin(), options_.overrides.end());
  Case input(std::string(text), {"benchmark", overrides});
  require_memory(input, machine_, comm_);
  return input;
}

Case Bench::dam_break(double particles, std::vector<std::string> overrides) const {
  overrides.push_back(fmt::format("fluid.spacing={}", dam_break_spacing(particles)));
  return load(bundled_files().at("dam_break.toml"), std::move(overrides));
}

BenchFolder::BenchFolder(const Communicator& comm) : is_root_(comm.is_root()) {
  std::string folder = "slosh-bench-XXXXXX";
  on_root(comm, [&] {
    if (mkdtemp(folder.data()) == nullptr)
      throw std::system_error(errno, std::generic_category(), "cannot write here");
  });
  comm.broadcast(folder);
  path_ = std::filesystem::absolute(folder);
}

BenchFolder::~BenchFolder() {
  std::error_code ignored;
  if (is_root_) std::filesystem::remove_all(path_, ignored);
}

Timing Bench::time(const Case& input, std::optional<std::int64_t> most_steps,
                   const std::function<void(Simulation&)>& after_step) const {
  if (options_.steps) most_steps = options_.steps;
  reset_peak_array_bytes();
  Simulation simulation(input.scene, comm_);
  comm_.barrier();

  Stepping stepping;
  while (!simulation.finished() && stepping.steps != most_steps) {
    stepping.step(simulation, comm_);
    if (after_step) after_step(simulation);
  }

  const auto particles = static_cast<double>(simulation.particle_count());
  const auto all_bytes = comm_.sum(static_cast<std::int64_t>(peak_array_bytes()));
  return {particles,
          static_cast<double>(stepping.steps),
          comm_.max(stepping.seconds),
          stepping.particle_steps,
          static_cast<double>(all_bytes) / particles,
          {{"messages_per_step", comm_.max(stepping.per_step(stepping.traffic.messages))},
           {"bytes_per_step", comm_.max(stepping.per_step(stepping.traffic.bytes))},
           {"peak_array_bytes", comm_.max(peak_array_bytes())}}};
}

}  // namespace slosh
