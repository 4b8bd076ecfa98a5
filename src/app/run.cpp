#include <fmt/core.h>

#include "app/commands.hpp"
#include "app/machine/launcher.hpp"
#include "app/machine/memory.hpp"
#include "app/progress.hpp"
#include "app/remarks.hpp"
#include "app/run_folder.hpp"
#include "app/stop_requests.hpp"
#include "app/summary.hpp"
#include "app/text.hpp"

namespace slosh {
namespace {

/// One start of the program on a scene, from t = 0 or from a checkpoint.
class Run {
 public:
  Run(const RunOptions& options, const Communicator& comm)
      : options_(options),
        comm_(comm),
        input_(Case::load(options.scene, comm, RunFolder::earlier_scene(options, comm))),
        machine_(comm) {
    require_memory(input_, machine_, comm_);
    saved_ = folder_.emplace(options_, input_, comm_).load();
    if (saved_) {
      simulation_.emplace(input_.scene, comm_, std::move(saved_->state));
    } else {
      simulation_.emplace(input_.scene, comm_);
    }
  }

  int carry_out() {
    if (saved_ && at_end()) {
      folder_->write_summary(saved_->summary);
      Outputs::check_records({comm_, options_, input_, *simulation_, {}, {}}, saved_->bookmarks);
      say(comm_,
          fmt::format("Nothing to do: the run in {} is at {}.", options_.folder.string(), position_text()));
      return exit_status::finished;
    }
    say(comm_, machine_.description());
    for (const std::string& notice : input_.file.notices()) say(comm_, notice);
    if (comm_.is_root()) {
      for (const std::string& line : remark_lines(remarks_on(input_.scene))) say(comm_, line);
    }
    say(comm_, fmt::format("{} {} at {}, in {}", saved_ ? "Resuming" : "Starting",
                           count_text(static_cast<double>(simulation_->particle_count()), "particle"),
                           position_text(), options_.folder.string()));

    StopRequests requests({options_.folder, options_.walltime, input_.output.checkpoint_interval},
                          comm_.is_root(), started_);
    outputs_.emplace(
        OutputContext{comm_, options_, input_, *simulation_, [&] { return requests.stop_pending(); }, {}},
        saved_ ? saved_->bookmarks : Outputs::Bookmarks{}, [&] { folder_->write_scene(); });
    const unsigned asked = step_until_stopped(requests);

    const std::string_view reached = simulation_->finished() ? "finished" : "steps";
    checkpoint(at_end() ? reached : StopRequests::reason(asked));
    requests.answered(asked);
    report(asked);
    return at_end() ? exit_status::finished : exit_status::stopped_early;
  }

 private:
  /// Returns the requests that came with the last step.
  unsigned step_until_stopped(StopRequests& requests) {
    if (!saved_) outputs_->record(*simulation_, {.first = true, .last = at_end()});
    std::optional<ProgressDisplay> progress;
    if (comm_.is_root()) progress.emplace(output_is_terminal(), position());

    unsigned asked = 0;
    while (!at_end() && StopRequests::reason(asked).empty()) {
      if ((asked & StopRequests::checkpoint) != 0) {
        checkpoint("running");
        requests.answered(asked);
      }
      const double previous_time = simulation_->time();
      asked = stepping_.step(*simulation_, comm_, requests.poll());
      outputs_->record(*simulation_, {previous_time, simulation_->time(), false, at_end()});
      if (progress) progress->show(position());
    }
    return asked;
  }

  bool at_end() const {
    return simulation_->finished() || (options_.last_step && simulation_->steps() >= *options_.last_step);
  }

  void checkpoint(std::string_view status) {
    const Stopwatch stopwatch;
    // The summary goes in too, lest the run be killed between the two files.
    folder_->save({simulation_->save(), outputs_->bookmarks(), summary(status)});
    checkpoint_seconds_ += stopwatch.seconds();
    folder_->write_summary(summary(status));
  }

  std::string summary(std::string_view status) const {
    NamedValues output_seconds = outputs_->seconds();
    output_seconds.emplace_back("checkpoints", checkpoint_seconds_);
    return summarize({status, stepping_, started_.seconds(), output_seconds}, *simulation_, machine_, comm_);
  }

  ProgressDisplay::Position position() const {
    double fraction = simulation_->time() / input_.scene.duration;
    if (options_.last_step) {
      fraction = greater(
          fraction, static_cast<double>(simulation_->steps()) / static_cast<double>(*options_.last_step));
    }
    return {fraction, simulation_->time(), simulation_->steps(), stepping_.particle_steps};
  }

  std::string position_text() const {
    return fmt::format("step {}, t = {:.6g} s", simulation_->steps(), simulation_->time());
  }

  void report(unsigned asked) const {
    const std::string outcome =
        at_end() ? "Finished" : fmt::format("Stopped ({})", StopRequests::reason(asked));
    const double rate = stepping_.steps > 0 ? stepping_.particle_steps / stepping_.seconds : 0;
    say(comm_, fmt::format("{} at {}, after {} at {:.3g} M particle-steps/s.{}", outcome, position_text(),
                           clock_text(started_.seconds()), rate / 1e6,
                           simulation_->finished() ? "" : " Continue with --resume."));
  }

  const RunOptions& options_;
  const Communicator& comm_;
  Stopwatch started_;
  Case input_;
  Machine machine_;
  std::optional<RunFolder> folder_;
  std::optional<SavedRun> saved_;
  std::optional<Simulation> simulation_;
  std::optional<Outputs> outputs_;
  Stepping stepping_;
  double checkpoint_seconds_ = 0;
};

}  // namespace

int run_scene(const RunOptions& options, const Communicator& comm) { return Run(options, comm).carry_out(); }

}  // namespace slosh
