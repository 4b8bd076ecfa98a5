#include "gravity/solver/branches.hpp"

#include <algorithm>
#include <numeric>

namespace slosh {
namespace {

/// For each key, how many of `entries` lie before it.
std::vector<int> entries_before(const std::vector<MortonKey>& keys, const KeyedRow* entries, int count) {
  Buffer<MortonKey> key_buffer("cell_keys");
  Buffer<int> place_buffer("cell_places");
  const MortonKey* key = key_buffer.assign(keys);
  int* place = place_buffer.reserve(keys.size());
  for_each_index(
      "find_cells", static_cast<int>(keys.size()), KOKKOS_LAMBDA(int cell) {
        place[cell] = partition_index(0, count, [&](int i) { return entries[i].key < key[cell]; });
      });
  return to_host(place, keys.size());
}

/// Cuts each of `cells`, which lie at `depth`, into 2^`halvings` parts, and counts their bodies.
std::vector<Branch> subdivide(const Communicator& comm, const std::vector<Branch>& cells, int depth,
                              int halvings, const KeyedRow* entries, int count) {
  const std::size_t each = std::size_t{1} << halvings;
  std::vector<MortonKey> keys(cells.size() * each);
  for (std::size_t i = 0; i < keys.size(); ++i) {
    keys[i] = cells[i / each].key;
    for (int cut = 0; cut < halvings; ++cut) {
      if ((i >> (halvings - 1 - cut) & 1) != 0) keys[i] = keys[i].upper_half(depth + cut);
    }
  }
  const std::vector<int> begins = entries_before(keys, entries, count);

  std::vector<Branch> parts(keys.size());
  std::vector<std::int64_t> counts(keys.size());
  for (std::size_t i = 0; i < parts.size(); ++i) {
    const int end = (i + 1) % each == 0 ? cells[i / each].end : begins[i + 1];
    parts[i] = {keys[i], 0, 0, begins[i], end};
    counts[i] = end - begins[i];
  }
  comm.sum(counts);
  for (std::size_t i = 0; i < parts.size(); ++i) parts[i].count = counts[i];
  return parts;
}

/// Appends the largest cells of `parts` that hold no more than `capacity`, and the single parts that do.
void join_parts(std::span<const Branch> parts, std::int64_t capacity, std::vector<Branch>& cells) {
  Branch whole = parts.front();
  whole.end = parts.back().end;
  for (const Branch& part : parts.subspan(1)) whole.count += part.count;
  if (whole.count > capacity && parts.size() > 1) {
    join_parts(parts.first(parts.size() / 2), capacity, cells);
    join_parts(parts.last(parts.size() / 2), capacity, cells);
  } else if (whole.count > 0) {
    cells.push_back(whole);
  }
}

void assign_to_majority(const Communicator& comm, std::vector<Branch>& branches) {
  std::vector<double> votes;
  for (const Branch& branch : branches) {
    votes.push_back(static_cast<double>(branch.end - branch.begin) * comm.size() + comm.rank());
  }
  comm.max(votes);
  for (std::size_t i = 0; i < votes.size(); ++i) {
    branches[i].assigned_rank = static_cast<int>(static_cast<std::int64_t>(votes[i]) % comm.size());
  }
}

void assign_in_equal_shares(int ranks, std::int64_t bodies, std::vector<Branch>& branches) {
  std::int64_t before = 0;
  for (Branch& branch : branches) {
    branch.assigned_rank = static_cast<int>((before + branch.count / 2) * ranks / bodies);
    before += branch.count;
  }
}

}  // namespace

std::vector<Branch> find_branches(const Communicator& comm, const Frame& frame, const KeyedRow* entries,
                                  int undivided, ForceMethod method) {
  std::vector<Branch> cells{{{}, frame.bodies, 0, 0, frame.own_bodies}};
  if (comm.size() == 1) return cells;

  // More branches balance better, but every rank keeps a record of each.
  constexpr int total_wanted = 65536;
  constexpr int fewest_per_rank = 16, most_per_rank = 256;
  const std::int64_t per_rank = std::clamp(total_wanted / comm.size(), fewest_per_rank, most_per_rank);
  const std::int64_t capacity = std::max<std::int64_t>(frame.bodies / (per_rank * comm.size()), undivided);
  std::vector<Branch> branches;
  for (int depth = 0;;) {
    std::vector<Branch> crowded;
    for (const Branch& cell : cells) {
      (cell.count > capacity && depth < MortonKey::bits ? crowded : branches).push_back(cell);
    }
    if (crowded.empty()) break;

    // Each round costs a reduction, so few cells are cut more finely at once.
    const int halvings = std::min(crowded.size() <= 128 ? 6 : 3, MortonKey::bits - depth);
    const std::vector<Branch> parts = subdivide(comm, crowded, depth, halvings, entries, frame.own_bodies);
    cells.clear();
    for (std::size_t i = 0; i < crowded.size(); ++i) {
      join_parts(std::span(parts).subspan(i << halvings, std::size_t{1} << halvings), capacity, cells);
    }
    depth += halvings;
  }
  std::sort(branches.begin(), branches.end(), [](const Branch& a, const Branch& b) { return a.key < b.key; });

  if (method == ForceMethod::tree) {
    assign_to_majority(comm, branches);
  } else {
    assign_in_equal_shares(comm.size(), frame.bodies, branches);
  }
  return branches;
}

}  // namespace slosh
