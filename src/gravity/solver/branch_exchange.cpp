#include "gravity/solver/branch_exchange.hpp"

#include <algorithm>

namespace slosh {
namespace {

/// Consecutive entries that go into consecutive places of the send buffer.
struct Run {
  int first_entry;
  int first_place;
};

/// The entries of other ranks' branches, by rising rank.
std::vector<Run> runs_to_export(std::vector<Branch> branches, int rank, Messages& messages) {
  std::erase_if(branches, [&](const Branch& branch) {
    return branch.assigned_rank == rank || branch.begin == branch.end;
  });
  std::stable_sort(branches.begin(), branches.end(),
                   [](const Branch& a, const Branch& b) { return a.assigned_rank < b.assigned_rank; });
  std::vector<Run> runs;
  int place = 0;
  for (const Branch& branch : branches) {
    if (messages.empty() || messages.back().rank != branch.assigned_rank)
      messages.push_back({branch.assigned_rank, 0});
    runs.push_back({branch.begin, place});
    messages.back().rows += branch.end - branch.begin;
    place += branch.end - branch.begin;
  }
  return runs;
}

/// Fills the send buffer, notes the rows in it, and makes their entries sort last.
void pack_bodies(const std::vector<Run>& runs, const BodyRows& rows, KeyedRow* entries, int* exported_rows,
                 RowExchange& exchange) {
  Buffer<Run> buffer("exported_runs");
  const Run* run = buffer.assign(runs);
  const int run_count = static_cast<int>(runs.size());
  auto* send_buffer = reinterpret_cast<BodyRecord*>(exchange.send_buffer(sizeof(BodyRecord)));
  for_each_index(
      "pack_bodies", exchange.outgoing_rows(), KOKKOS_LAMBDA(int place) {
        const Run& mine =
            run[partition_index(0, run_count, [&](int i) { return run[i].first_place <= place; }) - 1];
        KeyedRow& entry = entries[mine.first_entry + place - mine.first_place];
        send_buffer[place] = rows[entry.row];
        exported_rows[place] = entry.row;
        entry.key = MortonKey::beyond(place);
      });
  wait_for_device();
}

}  // namespace

AssignedBodies BranchExchange::distribute(const std::vector<Branch>& branches, MortonOrder& order,
                                          BodyRows rows, const Frame& frame, const ForceSettings& settings,
                                          Pull* pulls) {
  int count = frame.own_bodies;
  Pull* imported_pulls = nullptr;
  if (comm_.size() > 1) {
    Messages outgoing;
    const std::vector<Run> runs = runs_to_export(branches, comm_.rank(), outgoing);
    const Messages incoming = discover_senders(comm_, outgoing);
    body_exchange_.plan(outgoing, incoming);
    result_exchange_.plan(incoming, outgoing);

    pack_bodies(runs, rows, order.entries(), exported_rows_.reserve(body_exchange_.outgoing_rows()),
                body_exchange_);
    body_exchange_.send();
    rows.imported = reinterpret_cast<const BodyRecord*>(body_exchange_.receive());
    order.add_imported(rows, frame, count, body_exchange_.incoming_rows());
    count += body_exchange_.incoming_rows() - body_exchange_.outgoing_rows();
    imported_pulls = reinterpret_cast<Pull*>(result_exchange_.send_buffer(sizeof(Pull)));
  }
  const double softening = settings.softening * frame.per_metre;
  return {count, order.entries(), rows, frame, softening * softening, settings.constant,
          pulls, imported_pulls};
}

void BranchExchange::collect_results(Pull* pulls) {
  if (comm_.size() == 1) return;
  result_exchange_.send();
  const auto* receive_buffer = reinterpret_cast<const Pull*>(result_exchange_.receive());
  const int* exported_rows = exported_rows_.data();
  for_each_index(
      "unpack_pulls", result_exchange_.incoming_rows(),
      KOKKOS_LAMBDA(int i) { pulls[exported_rows[i]] = receive_buffer[i]; });
}

}  // namespace slosh
