#include <fmt/core.h>

#include "app/outputs/output.hpp"
#include "app/outputs/probe_history.hpp"
#include "app/text.hpp"
#include "io/on_root.hpp"
#include "io/tables/table_writer.hpp"

namespace slosh {
namespace {

std::int64_t probe_rows_in(const OutputContext& context) {
  return context.count(context.bookmark.size() > 1 ? 1 : 0);
}

ProbeHistory history_in(const OutputContext& context) {
  const std::vector<double>& bookmark = context.bookmark;
  return {probes_of(context.input.scene),
          {bookmark.begin() + std::min<std::ptrdiff_t>(2, std::ssize(bookmark)), bookmark.end()}};
}

/// stats.csv, probes.csv and peaks.csv. A last row that falls between the regular times is left out of the
/// bookmark, so the tables of a continued run equal those of an unbroken one.
///
/// The bookmark is the rows of stats.csv, those of probes.csv, and the probes' history. That of 0.1.0 has
/// only one count for both tables.
class TableOutput : public Output {
 public:
  explicit TableOutput(const OutputContext& context)
      : comm_(context.comm),
        folder_(context.options.folder),
        settings_(context.input.output),
        has_probes_(!probes_of(context.input.scene).empty()),
        history_(history_in(context)) {
    on_root(comm_, [&] {
      context.continue_table(stats_, "stats.csv", context.count(0));
      if (has_probes_) context.continue_table(probes_, "probes.csv", probe_rows_in(context));
    });
    if (has_probes_ && !context.bookmark.empty() && history_.empty()) {
      notify(comm_,
             fmt::format("the checkpoint holds no peaks, so peaks.csv covers only the time from {:.6g} s on",
                         context.simulation.time()));
    }
  }

  void record(Simulation& simulation, const Moment& moment) override {
    const NamedValues readings = has_probes_ ? simulation.probes() : NamedValues{};
    history_.add(readings, moment.time, moment.time - moment.previous_time);
    if (settings_.snapshot_interval > 0 && moment.reaches(settings_.snapshot_interval)) write_peaks();

    const bool regular = settings_.probe_interval == 0 || moment.reaches(settings_.probe_interval);
    if (!regular && !moment.last) return;
    NamedValues stats = simulation.statistics();
    stats.insert(stats.begin(), {{"time", moment.time},
                                 {"step", static_cast<double>(simulation.steps())},
                                 {"particles", static_cast<double>(simulation.particle_count())}});
    NamedValues probes = history_.row(readings);
    probes.insert(probes.begin(), {"time", moment.time});
    on_root(comm_, [&] {
      stats_->append(stats);
      if (probes_) probes_->append(probes);
    });
    ends_between_rows_ = !regular;
    if (regular) history_.end_row();
  }

  std::vector<double> bookmark() override {
    write_peaks();
    std::vector<double> bookmark(2);  // the root's is the one that is saved
    on_root(comm_, [&] {
      for (const int i : {0, 1}) {
        const std::optional<TableWriter>& table = i == 0 ? stats_ : probes_;
        if (!table) continue;
        table->flush();
        bookmark[i] = static_cast<double>(table->rows() - (ends_between_rows_ ? 1 : 0));
      }
    });
    const std::vector<double> history = history_.save();
    bookmark.insert(bookmark.end(), history.begin(), history.end());
    return bookmark;
  }

 private:
  void write_peaks() const {
    if (!history_.empty()) on_root(comm_, [&] { replace_file(folder_ / "peaks.csv", history_.peaks()); });
  }

  Communicator comm_;
  std::filesystem::path folder_;
  const OutputSettings& settings_;
  bool has_probes_;
  ProbeHistory history_;
  std::optional<TableWriter> stats_, probes_;  ///< on the root
  bool ends_between_rows_ = false;
};

}  // namespace

std::unique_ptr<Output> make_table_output(const OutputContext& context) {
  return std::make_unique<TableOutput>(context);
}

void check_tables(const OutputContext& context) {
  const std::filesystem::path& folder = context.options.folder;
  context.report_missing("stats.csv", "rows", whole_rows_in(folder / "stats.csv"), context.count(0));
  if (probes_of(context.input.scene).empty()) return;
  context.report_missing("probes.csv", "rows", whole_rows_in(folder / "probes.csv"), probe_rows_in(context));
  if (const ProbeHistory history = history_in(context); !history.empty())
    replace_file(folder / "peaks.csv", history.peaks());
}

}  // namespace slosh
