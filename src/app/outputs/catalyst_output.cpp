#include <fmt/core.h>

#include <utility>

#include "app/outputs/channels.hpp"
#include "app/outputs/output.hpp"
#include "app/stop_requests.hpp"
#include "app/text.hpp"
#include "domains/error.hpp"
#include "io/on_root.hpp"

namespace slosh {
namespace {

/// Catalyst scripts and the live link, and steering.csv. Without either it only keeps that table in step with
/// the checkpoints.
class CatalystOutput : public Output, private catalyst::Host {
 public:
  explicit CatalystOutput(const OutputContext& context)
      : comm_(context.comm),
        simulation_(context.simulation),
        stop_asked_(context.stop_asked),
        interval_(context.input.output.catalyst_interval),
        channels_(context.input, context.options.live.has_value(), comm_.is_root()) {
    const RunOptions& options = context.options;
    on_root(comm_, [&] { context.continue_table(changes_, "steering.csv", context.count(0)); });
    if (options.scripts.empty() && !options.live) return;

    const catalyst::Setup setup{
        paraviews_comm_.emplace(comm_.handle()).handle(),
        options.scripts,
        script_arguments(context.input, options.folder),
        options.live ? std::optional(catalyst::read_address(*options.live)) : std::nullopt,
        context.input.output.live_timeout,
        options.folder};
    adaptor_ = catalyst::make_adaptor(setup, *this);
    catch_stop_signals();
  }

  void record(Simulation& /*simulation*/, const Moment& moment) override {
    if (!adaptor_ || (interval_ > 0 && !moment.reaches(interval_))) return;
    adaptor_->visit();
    // ParaView's Python takes the signals over when it starts, which under Catalyst 2 is in the first visit.
    if (!std::exchange(visited_, true)) catch_stop_signals();
  }

  std::vector<double> bookmark() override {
    on_root(comm_, [&] { changes_->flush(); });
    return {changes_ ? static_cast<double>(changes_->rows())
                     : 0};  // the root's count is the one that is saved
  }

 private:
  std::int64_t step() const override { return simulation_.steps(); }
  double time() const override { return simulation_.time(); }
  std::vector<catalyst::Channel> channels() override { return channels_.now(simulation_); }
  NamedValues steerable() const override { return simulation_.steerable(); }
  bool must_stop() override { return stop_asked_ && stop_asked_(); }

  void notify(const std::string& text) const override { slosh::notify(comm_, text); }

  void steer(const std::string& name, double value) override {
    try {
      simulation_.steer(name, value);
    } catch (const InputError& error) {
      return notify(fmt::format("{} stays as it was: {}", name, error.what()));
    }
    say(comm_, fmt::format("Steered {} to {} at step {}, t = {:.6g}", name, value, step(), time()));
    NamedValues row = steerable();
    row.insert(row.begin(), {{"time", time()}, {"step", static_cast<double>(step())}});
    on_root(comm_, [&] { changes_->append(row); });
  }

  Communicator comm_;
  Simulation& simulation_;
  std::function<bool()> stop_asked_;
  double interval_;
  Channels channels_;
  std::optional<TableWriter> changes_;
  std::optional<Communicator> paraviews_comm_;
  std::unique_ptr<catalyst::Adaptor> adaptor_;
  bool visited_ = false;
};

}  // namespace

std::unique_ptr<Output> make_catalyst_output(const OutputContext& context) {
  return std::make_unique<CatalystOutput>(context);
}

}  // namespace slosh
