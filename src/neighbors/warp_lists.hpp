#pragma once

// Neighbour lists for a GPU. Use them through neighbor_list.hpp.

#include "neighbors/cell_grid.hpp"
#include "particles/records.hpp"

namespace slosh {

/// One neighbour.
struct NeighborRows {
  int row;

  template <class Record>
  SLOSH_FN QuadPack load(const Record* records) const {
    return load_records([&](int /*lane*/) { return records + row; });
  }
};

/// Writes a neighbour's row in 16 bits, since the lists are most of what a GPU reads.
///
/// Three blocks in a line along x are one run of rows. The neighbours of one quarter of a block lie in four
/// such runs: its own, and those beside it in y, in z and in both. An entry is 2 bits for the run and 14 for
/// the place in it.
struct alignas(16) EntryCode {
  static constexpr int run_rows = 1 << 14;

  int base[4];  ///< a run's first row, less its 2 bits

  /// The number of the quarter that `bin` lies in, among those of all blocks.
  SLOSH_FN static unsigned quarter_of(unsigned bin) {
    return bin / Bins::per_block * 4 + bin / (2 * Bins::block_x) % 2 +
           bin / (2 * Bins::block_x * Bins::block_y) % 2 * 2;
  }

  /// Whether the runs are short enough for entries.
  SLOSH_FN bool fits() const { return base[0] >= 0; }

  SLOSH_FN int base_of(bool beside_in_y, bool beside_in_z) const {
    return beside_in_z ? (beside_in_y ? base[3] : base[2]) : (beside_in_y ? base[1] : base[0]);
  }

  /// The row of the entry that starts at `Bit` of `entries`.
  template <int Bit>
  SLOSH_FN int row_of(unsigned entries) const {
    return base_of(backend::has_bit<Bit + 14>(entries), backend::has_bit<Bit + 15>(entries)) +
           static_cast<int>(entries >> Bit & 0xffff);
  }
};

/// A list is padded with its own row to a whole number of fours: groups of four entries. Up to `inline_fours`
/// fours of entries lie interleaved, so that a warp reads them in one piece. A longer list, or one that
/// entries cannot express, is spilled: it lies elsewhere as whole rows, and its first inline four holds
/// where, and how many.
struct Lists {
  static constexpr unsigned spilled = 255;

  uint2* fours;
  int4* spills;
  unsigned* heads;   ///< by row: 24 bits for its quarter, then 8 for its count of neighbours or `spilled`
  EntryCode* codes;  ///< by quarter
  int inline_fours;

  SLOSH_FN uint2* inline_list(unsigned row) const {
    return fours + std::size_t{row / warp_size} * static_cast<unsigned>(inline_fours * warp_size) +
           row % warp_size;
  }

  /// Calls `begin(padding)` with the number of entries that are the row itself, then `visit(measure(others,
  /// fetch(others)))` for all.
  template <class Begin, class Fetch, class Measure, class Visit>
  SLOSH_FN void for_each(int row, const Begin& begin, const Fetch& fetch, const Measure& measure,
                         const Visit& visit) const {
    const auto visit_row = [&](int other) {
      visit(measure(NeighborRows{other}, fetch(NeighborRows{other})));
    };
    const unsigned head = heads[row];
    const uint2* at = inline_list(row);
    uint2 four = backend::load_streaming(at);  // a step ahead, so that its wait overlaps the records'
    const EntryCode code = codes[head >> 8];
    const bool is_spilled = (head & 255) == spilled;
    int left = static_cast<int>(is_spilled ? four.y : head & 255);
    begin(static_cast<float>(-left & 3));
    prefetch_rest(row, head & 255);
    if (is_spilled) {
      const int* other = &spills[four.x].x;
      SLOSH_ROLLED
      for (left = (left + 3) & ~3; left > 0; --left) visit_row(*other++);
    }
    SLOSH_ROLLED
    for (; left > 0; left -= 4) {
      const int4 others{code.row_of<0>(four.x), code.row_of<16>(four.x), code.row_of<0>(four.y),
                        code.row_of<16>(four.y)};
      at += warp_size;
      if (left > 4) four = backend::load_streaming(at);
      visit_row(others.x);
      visit_row(others.y);
      visit_row(others.z);
      visit_row(others.w);
    }
  }

 private:
  /// The warp's threads ask for its lists together, each for 32 bytes at a time, as far as its own list goes.
  SLOSH_FN void prefetch_rest(unsigned row, int count) const {
    const uint2* at = inline_list(row / warp_size * warp_size) + row % warp_size * 4;
    SLOSH_ROLLED
    for (int entry = row % warp_size / (warp_size / 4) * 4; entry < lesser(count, 4 * inline_fours);
         entry += 16, at += 4 * warp_size)
      backend::prefetch(at);
  }
};

class ListStorage {
 public:
  /// With more than 180 neighbours a run is too long for entries, and inline room would go unused.
  explicit ListStorage(double typical_count)
      : inline_fours_(typical_count > 180 ? 1 : static_cast<int>(typical_count / 4) + 2) {}

  void build(const Bins& bins, const std::int64_t* tag, const Point* points, int rows);
  Lists view() const { return {fours_.data(), spills_.data(), heads_.data(), codes_.data(), inline_fours_}; }

 private:
  int inline_fours_;
  Buffer<uint2> fours_{"neighbor_lists"};
  Buffer<int4> spills_{"neighbor_spills"};
  Buffer<unsigned> heads_{"neighbor_heads"}, coarse_positions_{"coarse_positions"};
  Buffer<EntryCode> codes_{"neighbor_codes"};
  Buffer<unsigned long long> spill_count_{"neighbor_spill_count"};
  HostFlag out_of_spills_;
};

}  // namespace slosh
