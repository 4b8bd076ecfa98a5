#pragma once

#include "domains/device/prefix_sums.hpp"
#include "domains/field_set.hpp"
#include "domains/lattice.hpp"
#include "neighbors/block_table.hpp"

namespace slosh {

/// Rows sorted into bins, as kernels see them.
///
/// A bin is a lattice cell cut in four along x. Bins exist only in blocks of 8 x 4 x 4 cells that hold
/// particles. Rows are ordered by block, bin and id, so a line of bins along x within a block is one run of
/// rows.
struct Bins {
  static constexpr int per_cell = 4;
  static constexpr int x_shift = Lattice::cell_bits - 2;  ///< from ticks to bins
  static constexpr int block_x = 32, block_y = 4, block_z = 4;
  static constexpr int per_block = block_x * block_y * block_z;

  struct Run {
    int first = 0, end = 0;  ///< rows
  };

  /// The first row of each bin, with an empty block after the last. Only one bin in 2^`thinning` is listed,
  /// so a run may hold more rows than were asked for.
  const int* start;
  const int* of_row;  ///< each row's bin
  const int* around;  ///< see BlockTable
  BlockSlots blocks;
  int block_count;
  int thinning;

  /// For the bin with the lattice coordinates x, y, z.
  SLOSH_FN static BlockKey key(std::int64_t x, std::int64_t y, std::int64_t z) {
    return block_key(x >> 5, y >> 2, z >> 2);
  }
  SLOSH_FN static int within_block(std::int64_t x, std::int64_t y, std::int64_t z) {
    return static_cast<int>(((z & 3) * block_y + (y & 3)) * block_x + (x & 31));
  }

  /// `block_count` if there is none.
  SLOSH_FN int block_beside(int block, int dx, int dy, int dz) const {
    return around[block * 27 + 13 + dz * 9 + dy * 3 + dx];
  }
  SLOSH_FN int first_row(int block) const { return start[place_of(block, 0)]; }

  SLOSH_FN Run run_in(int block, int first_bin, int last_bin) const {
    return {start[place_of(block, first_bin)], start[place_of(block, last_bin) + 1]};
  }

  /// Calls `visit(run)` for the bins from `from_dx` to `to_dx` beside `bin`, in the line `dy` and `dz` cells
  /// away: once, or twice in the order of x if they lie in two blocks.
  template <class Visit>
  SLOSH_FN void for_each_run(int bin, int from_dx, int to_dx, int dy, int dz, const Visit& visit) const {
    const int y = ((bin >> 5) & 3) + dy;
    const int z = ((bin >> 7) & 3) + dz;
    const int last = (bin & 31) + to_dx;
    for (int x = (bin & 31) + from_dx; x <= last; x = (x | 31) + 1) {
      visit(run_in(block_beside(bin >> 9, x >> 5, y >> 2, z >> 2), within_block(x, y, z),
                   within_block(lesser(last, x | 31), y, z)));
    }
  }

  /// Calls `visit(row)` for each row in the bins that the box from `low` to `high` touches, and maybe for
  /// others.
  template <class Visit>
  SLOSH_FN void for_each_row(const Ticks& low, const Ticks& high, const Visit& visit) const {
    const std::int64_t last = high.x >> x_shift;
    for (std::int64_t z = low.z >> Lattice::cell_bits; z <= high.z >> Lattice::cell_bits; ++z) {
      for (std::int64_t y = low.y >> Lattice::cell_bits; y <= high.y >> Lattice::cell_bits; ++y) {
        for (std::int64_t x = low.x >> x_shift; x <= last; x = (x | 31) + 1) {
          const Run rows = run_in(blocks.find(key(x, y, z), block_count), within_block(x, y, z),
                                  within_block(lesser(last, x | 31), y, z));
          for (int row = rows.first; row < rows.end; ++row) visit(row);
        }
      }
    }
  }

 private:
  SLOSH_FN unsigned place_of(int block, int bin) const {
    return (static_cast<unsigned>(block) * per_block + bin) >> thinning;
  }
};

/// A counting sort of the particles into sparse bins. Its memory and time follow the particles, not their
/// extent.
class CellGrid {
 public:
  explicit CellGrid(const Lattice& lattice) : lattice_(lattice) {}

  /// Reorders `fields` by their positions, and drops the rows that are gone.
  void sort(FieldSet& fields);

  /// For each row before the last sort that was not dropped, the row that it became. In device memory.
  const int* moved_to() const { return place_.data(); }
  Bins bins() const {
    return {start_.data(), sorted_bin_.data(), blocks_.around(), blocks_.slots(), blocks_.count(), thinning_};
  }
  const Lattice& lattice() const { return lattice_; }

 private:
  Lattice lattice_;
  BlockTable blocks_;
  int thinning_ = 0;
  PrefixSums start_{"bin_starts"};
  Buffer<std::uint32_t> bin_{"unsorted_bins"};
  Buffer<int> place_{"sort_places"};
  Buffer<int> members_{"bin_members"};
  Buffer<int> sorted_bin_{"sorted_bins"};
};

}  // namespace slosh
