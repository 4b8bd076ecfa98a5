#include "app/outputs/output.hpp"
#include "app/outputs/poses.hpp"
#include "io/hdf5/snapshot_writer.hpp"
#include "io/on_root.hpp"

namespace slosh {
namespace {

class SnapshotOutput : public Output {
 public:
  explicit SnapshotOutput(const OutputContext& context)
      : settings_(context.input.output),
        series_(context.options.folder, context.comm, settings_.snapshot_writing, context.bookmark) {
    on_root(context.comm, [&] { check_snapshots(context); });
  }

  void record(Simulation& simulation, const Moment& moment) override {
    const double interval = settings_.snapshot_interval;
    if (moment.last || (interval > 0 && moment.reaches(interval))) {
      series_.append(simulation.particles(settings_.fields), moment.time,
                     {{"poses", numbers_of(simulation.poses())}});
    }
  }

  std::vector<double> bookmark() override {
    series_.flush();
    return series_.times();
  }

 private:
  const OutputSettings& settings_;
  SnapshotSeries series_;
};

}  // namespace

std::unique_ptr<Output> make_snapshot_output(const OutputContext& context) {
  return std::make_unique<SnapshotOutput>(context);
}

void check_snapshots(const OutputContext& context) {
  context.report_missing("snapshots", "files", index_snapshots(context.options.folder, context.bookmark),
                         std::ssize(context.bookmark));
}

}  // namespace slosh
