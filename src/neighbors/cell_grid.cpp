#include "neighbors/cell_grid.hpp"

namespace slosh {
namespace {

constexpr std::uint32_t no_bin = ~0U;

/// Writes each row's bin, with its block's slot in place of the block's number.
void locate(const FieldSet& fields, const Lattice& lattice, const BlockSlots& blocks, std::uint32_t* bin) {
  const std::int64_t* tag = fields[FieldSet::tag];
  const Vec3d* position = fields[FieldSet::position];
  for_each_index(
      "locate", fields.size(), KOKKOS_LAMBDA(int row) {
        if (is_gone(tag[row])) {
          bin[row] = no_bin;
          blocks.note_missing();
          return;
        }
        const Ticks at = lattice.ticks(position[row]);
        const std::int64_t x = at.x >> Bins::x_shift;
        const std::int64_t y = at.y >> Lattice::cell_bits;
        const std::int64_t z = at.z >> Lattice::cell_bits;
        const auto slot = static_cast<std::uint32_t>(blocks.claim(Bins::key(x, y, z)));
        bin[row] = slot * Bins::per_block + Bins::within_block(x, y, z);
      });
}

/// Completes `bin`, counts the rows of each bin into `start`, and gives each row some `place` within its bin.
void count_rows(int rows, const int* block_of_slot, int thinning, std::uint32_t* bin, int* start,
                int* place) {
  const bool is_alone = Device().concurrency() == 1;
  for_each_index(
      "count_bins", rows, KOKKOS_LAMBDA(int row) {
        if (bin[row] == no_bin) return;
        const std::uint32_t own =
            block_of_slot[bin[row] / Bins::per_block] * Bins::per_block + bin[row] % Bins::per_block;
        bin[row] = own;
        int* count = &start[own >> thinning];
        place[row] = !on_gpu && is_alone ? (*count)++ : Kokkos::atomic_fetch_add(count, 1);
      });
}

/// Moves each row to its final `place`. Within a bin that goes by id, which undoes the chance order of
/// counting.
void move_rows(const FieldSet& fields, const std::uint32_t* bin, int thinning, const int* start, int* members,
               int* place, int* sorted_bin) {
  for_each_index(
      "group_rows", fields.size(), KOKKOS_LAMBDA(int row) {
        if (bin[row] != no_bin) members[start[bin[row] >> thinning] + place[row]] = row;
      });
  const Rows from = fields.rows();
  const Rows to = fields.spare_rows();
  const std::int64_t* tag = fields[FieldSet::tag];
  for_each_index(
      "move_rows", fields.size(), KOKKOS_LAMBDA(int row) {
        const std::uint32_t own = bin[row];
        if (own == no_bin) return;
        const std::int64_t id = id_of(tag[row]);
        int target = start[own >> thinning];
        for (int k = target, end = start[(own >> thinning) + 1]; k < end; ++k) {
          const std::uint32_t other = thinning > 0 ? bin[members[k]] : own;
          target += static_cast<int>(other == own ? id_of(tag[members[k]]) < id : other < own);
        }
        from.copy(row, to, target);
        place[row] = target;
        sorted_bin[target] = static_cast<int>(own);
      });
}

/// Spray leaves most bins empty. Listing fewer of them bounds the memory for each row, and changes no order.
int thinning_for(int rows, int blocks) {
  constexpr std::int64_t most_bins_per_row = 16;
  constexpr int most_thinning = 5;  // one entry for a whole line of bins along x
  int thinning = 0;
  while (thinning < most_thinning &&
         std::int64_t{blocks} * Bins::per_block >> thinning > most_bins_per_row * rows)
    ++thinning;
  return thinning;
}

}  // namespace

void CellGrid::sort(FieldSet& fields) {
  const int rows = fields.size();
  std::uint32_t* bin = bin_.reserve(rows);
  int* place = place_.reserve(rows);
  do {
    locate(fields, lattice_, blocks_.open(), bin);
  } while (!blocks_.number());

  thinning_ = thinning_for(rows, blocks_.count());
  const int bin_count = (blocks_.count() + 1) * (Bins::per_block >> thinning_) + 1;
  int* start = start_.zeros(bin_count);
  count_rows(rows, blocks_.slots().numbers, thinning_, bin, start, place);
  start_.accumulate();
  move_rows(fields, bin, thinning_, start, members_.reserve(rows), place, sorted_bin_.reserve(rows));
  fields.adopt_spare_rows(blocks_.some_missing() ? to_host(start + bin_count - 1, 1).front() : rows);
}

}  // namespace slosh
