#include "app/outputs/outputs.hpp"

#include <fmt/core.h>

#include "app/stopwatch.hpp"
#include "app/text.hpp"
#include "io/on_root.hpp"

namespace slosh {
namespace {

std::vector<double> bookmark_of(const std::string& output, const Outputs::Bookmarks& bookmarks) {
  return bookmarks.contains(output) ? bookmarks.at(output) : std::vector<double>{};
}

}  // namespace

void OutputContext::report_missing(std::string_view name, std::string_view things, std::int64_t left,
                                   std::int64_t written) const {
  if (left >= written) return;
  notify(comm, fmt::format("{} of the {} {} in {} are missing", written - left, written, things,
                           (options.folder / name).string()));
}

void OutputContext::continue_table(std::optional<TableWriter>& table, std::string_view name,
                                   std::int64_t rows) const {
  report_missing(name, "rows", table.emplace(options.folder / name, rows).rows(), rows);
}

Outputs::Outputs(OutputContext context, const Bookmarks& bookmarks,
                 const std::function<void()>& mark_folder) {
  // A maker returns null if the run does not ask for its output.
  const auto add = [&](const std::string& name, const auto& make) {
    context.bookmark = bookmark_of(name, bookmarks);
    if (auto output = make(context)) entries_.push_back({name, std::move(output)});
  };
  add("catalyst", make_catalyst_output);  // first, so that a script that fails to start leaves no run behind
  mark_folder();
  add("tables", make_table_output);
  add("snapshots", make_snapshot_output);
  add("frames", make_frame_output);
}

void Outputs::check_records(OutputContext context, const Bookmarks& bookmarks) {
  on_root(context.comm, [&] {
    for (const auto& [name, check] :
         {std::pair{"tables", &check_tables}, {"snapshots", &check_snapshots}, {"frames", &check_frames}}) {
      context.bookmark = bookmark_of(name, bookmarks);
      check(context);
    }
  });
}

void Outputs::record(Simulation& simulation, const Moment& moment) {
  for (Entry& entry : entries_) {
    const Stopwatch stopwatch;
    entry.output->record(simulation, moment);
    entry.seconds += stopwatch.seconds();
  }
}

Outputs::Bookmarks Outputs::bookmarks() {
  Bookmarks bookmarks;
  for (Entry& entry : entries_) bookmarks[entry.name] = entry.output->bookmark();
  return bookmarks;
}

NamedValues Outputs::seconds() const {
  NamedValues seconds;
  for (const Entry& entry : entries_) seconds.emplace_back(entry.name, entry.seconds);
  return seconds;
}

}  // namespace slosh
