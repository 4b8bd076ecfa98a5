#include "domains/messages/compositing.hpp"

#include <algorithm>
#include <map>
#include <numeric>
#include <unordered_map>

#include "domains/messages/transfer.hpp"

namespace slosh {
namespace {

/// Where each rank's bytes lie among those of all.
struct Layout {
  std::vector<int> counts, starts;

  Layout(const Communicator& comm, int count) : counts(comm.size()), starts(comm.size()) {
    MPI_Allgather(&count, 1, MPI_INT, counts.data(), 1, MPI_INT, comm.handle());
    std::exclusive_scan(counts.begin(), counts.end(), starts.begin(), 0);
  }
  int total() const { return starts.back() + counts.back(); }
};

}  // namespace

void blend_ranks(const Communicator& comm, std::span<std::uint64_t> values, Blend blend) {
  // NOLINTNEXTLINE(mpi-type-mismatch): the check does not see through std::uint64_t
  MPI_Allreduce(MPI_IN_PLACE, values.data(), static_cast<int>(values.size()), MPI_UINT64_T,
                blend == Blend::least ? MPI_MIN : MPI_SUM, comm.handle());
}

std::vector<std::uint8_t> join_everywhere(const Communicator& comm, std::vector<std::uint8_t> bytes) {
  if (comm.size() == 1) return bytes;
  const Layout layout(comm, static_cast<int>(bytes.size()));
  std::vector<std::uint8_t> joined(layout.total());
  MPI_Allgatherv(bytes.data(), layout.counts[comm.rank()], MPI_BYTE, joined.data(), layout.counts.data(),
                 layout.starts.data(), MPI_BYTE, comm.handle());
  return joined;
}

std::vector<std::uint8_t> join_on_root(const Communicator& comm, std::vector<std::uint8_t> bytes) {
  if (comm.size() == 1) return bytes;
  const Layout layout(comm, static_cast<int>(bytes.size()));
  std::vector<std::uint8_t> joined(comm.is_root() ? layout.total() : 0);
  MPI_Gatherv(bytes.data(), layout.counts[comm.rank()], MPI_BYTE, joined.data(), layout.counts.data(),
              layout.starts.data(), MPI_BYTE, 0, comm.handle());
  return joined;
}

Counters sum_by_key(const Communicator& comm, Counters counters, int length) {
  if (comm.size() == 1) return counters;
  std::map<int, std::vector<std::size_t>> runs_by_rank;
  for (std::size_t run = 0; run < counters.keys.size(); ++run) {
    runs_by_rank[counters.keys[run] % comm.size()].push_back(run);
  }

  Messages outgoing;
  std::vector<std::uint32_t> sent;  // rows of a key and its counters
  for (const auto& [rank, runs] : runs_by_rank) {
    outgoing.push_back({rank, static_cast<int>(runs.size())});
    for (const std::size_t run : runs) {
      const auto values = std::span(counters.values).subspan(run * length, length);
      sent.push_back(counters.keys[run]);
      sent.insert(sent.end(), values.begin(), values.end());
    }
  }

  const int row = 1 + length;
  const Messages incoming = discover_senders(comm, outgoing);
  std::vector<std::uint32_t> received(total_rows(incoming) * row);
  Transfer transfer;
  transfer.start(comm, row * static_cast<int>(sizeof(std::uint32_t)), outgoing,
                 reinterpret_cast<const std::byte*>(sent.data()), incoming,
                 reinterpret_cast<std::byte*>(received.data()));
  transfer.finish();

  Counters sums;
  std::unordered_map<int, std::size_t> starts;
  for (auto next = received.begin(); next != received.end(); next += row) {
    const auto [start, is_new] = starts.try_emplace(static_cast<int>(*next), sums.values.size());
    if (is_new) {
      sums.keys.push_back(start->first);
      sums.values.resize(sums.values.size() + length);
    }
    std::uint32_t* sum = &sums.values[start->second];
    std::transform(next + 1, next + row, sum, sum, std::plus());
  }
  return sums;
}

}  // namespace slosh
