#include "gravity/holdings.hpp"

#include <algorithm>

namespace slosh {
namespace {

/// Consecutive entries that go into consecutive places of the send_buffer.
struct Run {
  int first_entry;
  int first_place;
};

/// The entries of other ranks' branches, by rising holder.
std::vector<Run> runs_to_lend(std::vector<Branch> branches, int rank, Messages& messages) {
  std::erase_if(branches,
                [&](const Branch& branch) { return branch.holder == rank || branch.begin == branch.end; });
  std::stable_sort(branches.begin(), branches.end(),
                   [](const Branch& a, const Branch& b) { return a.holder < b.holder; });
  std::vector<Run> runs;
  int place = 0;
  for (const Branch& branch : branches) {
    if (messages.empty() || messages.back().rank != branch.holder) messages.push_back({branch.holder, 0});
    runs.push_back({branch.begin, place});
    messages.back().rows += branch.end - branch.begin;
    place += branch.end - branch.begin;
  }
  return runs;
}

/// Fills the send_buffer, notes the rows in it, and makes their entries sort last.
void pack_loans(const std::vector<Run>& runs, const BodyRows& rows, KeyedRow* entries, int* lent_rows,
                RowExchange& exchange) {
  Buffer<Run> buffer("lent_runs");
  const Run* run = buffer.assign(runs);
  const int run_count = static_cast<int>(runs.size());
  auto* send_buffer = reinterpret_cast<Loan*>(exchange.send_buffer(sizeof(Loan)));
  for_each_index(
      "pack_loans", exchange.outgoing_rows(), KOKKOS_LAMBDA(int place) {
        const Run& mine =
            run[first_failing(0, run_count, [&](int i) { return run[i].first_place <= place; }) - 1];
        KeyedRow& entry = entries[mine.first_entry + place - mine.first_place];
        send_buffer[place] = rows[entry.row];
        lent_rows[place] = entry.row;
        entry.key = SpaceKey::beyond(place);
      });
  wait_for_device();
}

}  // namespace

HeldBodies Holdings::lend(const std::vector<Branch>& branches, KeyOrder& order, BodyRows rows,
                          const Frame& frame, const ForceSettings& settings, Pull* pulls) {
  int count = frame.own_bodies;
  Pull* loan_pulls = nullptr;
  if (comm_.size() > 1) {
    Messages outgoing;
    const std::vector<Run> runs = runs_to_lend(branches, comm_.rank(), outgoing);
    const Messages incoming = discover_senders(comm_, outgoing);
    loans_.plan(outgoing, incoming);
    returns_.plan(incoming, outgoing);

    pack_loans(runs, rows, order.entries(), lent_rows_.reserve(loans_.outgoing_rows()), loans_);
    loans_.send();
    rows.loans = reinterpret_cast<const Loan*>(loans_.receive());
    order.add_loans(rows, frame, count, loans_.incoming_rows());
    count += loans_.incoming_rows() - loans_.outgoing_rows();
    loan_pulls = reinterpret_cast<Pull*>(returns_.send_buffer(sizeof(Pull)));
  }
  const double softening = settings.softening * frame.per_metre;
  return {count, order.entries(), rows, frame, softening * softening, settings.constant, pulls, loan_pulls};
}

void Holdings::settle(Pull* pulls) {
  if (comm_.size() == 1) return;
  returns_.send();
  const auto* receive_buffer = reinterpret_cast<const Pull*>(returns_.receive());
  const int* lent_rows = lent_rows_.data();
  for_each_index(
      "unpack_pulls", returns_.incoming_rows(),
      KOKKOS_LAMBDA(int i) { pulls[lent_rows[i]] = receive_buffer[i]; });
}

}  // namespace slosh
