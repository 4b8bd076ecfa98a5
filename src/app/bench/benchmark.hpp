#pragma once

#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "app/case.hpp"
#include "app/machine/machine.hpp"
#include "app/stepping.hpp"

namespace slosh {

/// What stepping a scene has cost; the same on every rank.
struct Timing {
  double particles = 0;
  double steps = 0;
  double seconds = 0;  ///< of stepping alone, on the slowest rank
  double particle_steps = 0;
  double bytes_per_particle = 0;  ///< Kokkos's arrays at their peak, over all ranks
  NamedValues most_per_rank;      ///< messages and bytes sent a step, and peak bytes held

  double million_steps_per_second() const { return particle_steps / seconds / 1e6; }
};

/// What a benchmark measures with. Methods are collective.
class Bench {
 public:
  Bench(const BenchOptions& options, const Machine& machine, const Communicator& comm)
      : options_(options), machine_(machine), comm_(comm) {}

  const Communicator& comm() const { return comm_; }

  /// `usual`, unless `--steps` gives a number.
  std::int64_t most_steps(std::int64_t usual) const { return options_.steps.value_or(usual); }

  /// A scene's text with `overrides`, and then those of the command line.
  Case load(std::string_view text, std::vector<std::string> overrides) const;
  /// The standard scene, at the spacing that gives about `particles`.
  Case dam_break(double particles, std::vector<std::string> overrides) const;

  /// Steps a scene to its end, or for `most_steps`, which `--steps` replaces. `after_step` is not timed.
  Timing time(const Case& input, std::optional<std::int64_t> most_steps,
              const std::function<void(Simulation&)>& after_step = {}) const;

 private:
  const BenchOptions& options_;
  const Machine& machine_;
  const Communicator& comm_;
};

/// A new folder in the present one, which the root removes at the end. Making one is collective.
class BenchFolder {
 public:
  explicit BenchFolder(const Communicator& comm);
  BenchFolder(const BenchFolder&) = delete;
  BenchFolder& operator=(const BenchFolder&) = delete;
  ~BenchFolder();

  const std::filesystem::path& path() const { return path_; }

 private:
  std::filesystem::path path_;
  bool is_root_;
};

struct Benchmark {
  std::string description;
  std::vector<double> sizes;  ///< particles, unless `--particles` gives others
  bool standard = false;      ///< run by a plain `slosh bench`
  /// One row of results. Collective.
  std::function<NamedValues(const Bench& bench, double size)> measure;
};

/// The build writes this: each file cases/NAME.cpp defines `Benchmark NAME_benchmark()`.
std::vector<std::pair<std::string, Benchmark>> all_benchmarks();

/// The spacing at which the standard scene's cubic metre of water holds about `particles`.
double dam_break_spacing(double particles);

/// The overrides under which solvers are compared: the same work in every step.
std::vector<std::string> equal_work_overrides(double spacing);

}  // namespace slosh
