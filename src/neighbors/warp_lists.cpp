#include "neighbors/warp_lists.hpp"

#include <climits>
#include <stdexcept>

#include "neighbors/warp_search.hpp"

namespace slosh {
namespace {

/// The fours of rows that spilled lists can take. Those past `room` are only counted.
struct SpillPool {
  unsigned long long* taken;
  std::size_t room;
  HostFlag::Trigger on_full;
};

SLOSH_FN EntryCode code_of_quarter(const Bins& bins, int quarter) {
  EntryCode code{};
  bool fits = true;
  for (int run = 0; run < 4; ++run) {
    const int dy = run % 2 * (quarter % 2 == 0 ? -1 : 1);
    const int dz = run / 2 * (quarter / 2 % 2 == 0 ? -1 : 1);
    int first = INT_MAX;
    int end = 0;
    for (int dx = -1; dx <= 1; ++dx) {
      const int block = bins.block_beside(quarter / 4, dx, dy, dz);
      first = lesser(first, bins.first_row(block));  // an absent block starts after all rows
      if (block < bins.block_count) end = bins.first_row(block + 1);
    }
    code.base[run] = first - run * EntryCode::run_rows;
    fits = fits && end - first <= EntryCode::run_rows;
  }
  if (!fits) code.base[0] = -1;
  return code;
}

void prepare_search(const Bins& bins, const Point* points, int rows, unsigned* coarse, EntryCode* codes,
                    const SpillPool& pool) {
  const int quarters = 4 * bins.block_count;
  for_each_index(
      "prepare_search", std::max(rows, quarters), KOKKOS_LAMBDA(int i) {
        if (i == 0) *pool.taken = 0;
        if (i < rows) coarse[i] = CoarsePosition::of(load(points, i).at);
        if (i < quarters) codes[i] = code_of_quarter(bins, i);
      });
}

SLOSH_FN void spill(const Search& search, int row, const Lists& lists, const SpillPool& pool) {
  unsigned count = 0;
  search.for_each_neighbor([&](int /*other*/) { ++count; });
  const unsigned long long fours = (count + 3) / 4;
  const auto first = Kokkos::atomic_fetch_add(pool.taken, fours);
  if (first + fours > pool.room) return pool.on_full();
  *lists.inline_list(row) = {static_cast<unsigned>(first), count};
  int* out = &lists.spills[first].x;
  search.for_each_neighbor([&](int other) { *out++ = other; });
  for (; count % 4 != 0; ++count) *out++ = row;
}

void list_neighbors(const Bins& bins, const std::int64_t* tag, const Point* points, int rows,
                    const unsigned* coarse, const Lists& lists, const SpillPool& pool) {
  using Teams = Kokkos::TeamPolicy<Device, Kokkos::LaunchBounds<CandidateMasks::team, 10>>;
  const int room =
      18 + 2 * lists.inline_fours / 3;  // two words a line, and one for each 16 rows that the sphere cuts
  const std::size_t bytes = CandidateMasks::step * room;
  const Teams teams = Teams((rows + CandidateMasks::team - 1) / CandidateMasks::team, CandidateMasks::team)
                          .set_scratch_size(0, Kokkos::PerTeam(bytes));
  Kokkos::parallel_for(
      "list_neighbors", with_light_launch(teams), KOKKOS_LAMBDA(const Teams::member_type& team) {
        const int row = team.league_rank() * CandidateMasks::team + team.team_rank();
        const CandidateMasks masks{
            static_cast<std::byte*>(team.team_shmem().get_shmem(bytes)) + sizeof(unsigned) * team.team_rank(),
            CandidateMasks::step * (room - 1)};
        backend::assume_team_scratch(masks.first);
        if (row >= rows) return;
        const unsigned quarter = EntryCode::quarter_of(bins.of_row[row]);
        const Search search(bins, points, row);
        const EntryCode code = lists.codes[quarter];
        int count = 0;
        if (is_owned(tag[row]))
          count = code.fits() ? search.write(coarse, code, masks, lists.inline_list(row), lists.inline_fours)
                              : INT_MAX;
        if (count == INT_MAX) {
          spill(search, row, lists, pool);
          count = Lists::spilled;
        }
        lists.heads[row] = quarter << 8 | count;
      });
}

}  // namespace

void ListStorage::build(const Bins& bins, const std::int64_t* tag, const Point* points, int rows) {
  fours_.reserve((rows + std::size_t{warp_size}) * inline_fours_);
  heads_.reserve(rows);
  codes_.reserve(4UL * bins.block_count);
  unsigned* coarse = coarse_positions_.reserve(rows + 16);
  std::size_t wanted = rows / 32 + 1;  // a first guess, as few lists spill
  do {
    if (wanted > INT_MAX)
      throw std::length_error("the particles are too crowded for one GPU's neighbour lists");
    spills_.reserve(wanted);
    const SpillPool pool{spill_count_.reserve(1), spills_.capacity(), out_of_spills_.trigger()};
    const Lists lists = view();
    prepare_search(bins, points, rows, coarse, lists.codes, pool);
    list_neighbors(bins, tag, points, rows, coarse, lists, pool);
    if (out_of_spills_.test_and_clear()) wanted = to_host(pool.taken, 1).front();
  } while (wanted > spills_.capacity());
}

}  // namespace slosh
