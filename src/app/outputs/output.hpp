#pragma once

#include <cmath>
#include <filesystem>
#include <functional>
#include <map>
#include <memory>
#include <string>
#include <vector>

#include "app/case.hpp"
#include "app/options.hpp"
#include "io/tables/table_writer.hpp"
#include "simulation/simulation.hpp"

namespace slosh {

/// A state of the run that outputs are shown: the start, and the end of every step.
struct Moment {
  double previous_time = 0;  ///< s
  double time = 0;           ///< s
  bool first = false;        ///< t = 0, which a resumed run does not show again
  bool last = false;         ///< the run has reached its duration, or `--steps`

  /// Whether this is the first state at or after some multiple of `interval`, which must be above 0.
  bool reaches(double interval) const {
    constexpr double rounding = 1e-9;  // of an interval; ten steps of 0.1 s sum to just under 1 s
    if (first || time - previous_time >= interval) return true;
    return std::floor(time / interval + rounding) > std::floor(previous_time / interval + rounding);
  }
};

/// One kind of record that a run leaves. Its methods are collective.
class Output {
 public:
  virtual ~Output() = default;

  /// Writes whatever is due. Called after every step, so it must not communicate if nothing is.
  virtual void record(Simulation& simulation, const Moment& moment) = 0;

  /// Called before a checkpoint. Flushes what has been written, and returns what the same kind of output
  /// needs to continue from here.
  virtual std::vector<double> bookmark() { return {}; }
};

/// What an output is made from. All of it outlives the output, except the bookmark.
struct OutputContext {
  const Communicator& comm;
  const RunOptions& options;
  const Case& input;
  Simulation& simulation;
  std::function<bool()> stop_asked;  ///< for an output that waits; ranks may differ
  std::vector<double> bookmark;      ///< empty in a new run; records later than it must go

  /// A count in the bookmark; 0 in a new run.
  std::int64_t count(std::size_t index) const {
    return index < bookmark.size() ? static_cast<std::int64_t>(bookmark[index]) : 0;
  }
  /// Tells the user if fewer `things` are left in `name` than the run has written. For the root.
  void report_missing(std::string_view name, std::string_view things, std::int64_t left,
                      std::int64_t written) const;
  /// Opens a table after its first `rows` rows, or as many as are left. For the root.
  void continue_table(std::optional<TableWriter>& table, std::string_view name, std::int64_t rows) const;
};

std::unique_ptr<Output> make_catalyst_output(const OutputContext& context);
std::unique_ptr<Output> make_frame_output(const OutputContext& context);
std::unique_ptr<Output> make_snapshot_output(const OutputContext& context);
std::unique_ptr<Output> make_table_output(const OutputContext& context);

// For a run that takes no more steps, on the root. Each reports what is missing, and drops no record.
void check_frames(const OutputContext& context);
void check_snapshots(const OutputContext& context);
void check_tables(const OutputContext& context);

}  // namespace slosh
