#pragma once

// Neighbour lists for SIMD packs on a CPU. Use them through neighbor_list.hpp.

#include "neighbors/cell_grid.hpp"
#include "neighbors/row_windows.hpp"
#include "particles/records.hpp"

namespace slosh {

/// One neighbour of each lane.
struct NeighborRows {
  /// Twice the rows, since x86 addresses scale by at most 8.
  struct __attribute__((may_alias)) Doubled {
    std::uint32_t of[lanes];
  };

  static constexpr std::size_t block_rows = 1040;  ///< roughly, in a full block

  const Doubled* rows;

  template <class Record>
  SLOSH_FN QuadPack load(const Record* records) const {
    const auto* halves = reinterpret_cast<const std::uint64_t*>(records);
    // The next blocks have their neighbours one and two blocks further on, which the hardware's prefetcher
    // misses.
    __builtin_prefetch(halves + rows->of[0] + 2 * block_rows, 0, 2);
    __builtin_prefetch(halves + rows->of[lanes - 1] + 4 * block_rows, 0, 2);
    return load_records([&](std::size_t k) { return halves + rows->of[k]; });
  }
};

/// One entry of each lane's list, as in the sliced ELLPACK format of sparse matrices. RowWindows codes it.
struct Slice {
  HalfWord codes;
};

/// A pack's lists take as many slices as its longest list needs. If that is very long, or the windows cannot
/// hold its neighbours, the lists are not coded, and each NeighborRows::Doubled takes the room of two slices.
struct PackHead {
  static constexpr int longest_coded = 256;

  std::uint32_t first_slice;
  int longest;
  bool is_coded;
  RowWindows windows;
};

struct Lists {
  const Slice* slices;
  const PackHead* heads;
  const float* paddings;  ///< by row

  /// Calls `begin(padding)` with the number of entries that are the row itself. They come first, so that they
  /// cannot change the rounding of a sum.
  ///
  /// Then calls `visit(measure(others, fetch(others)))` for each slice. With AVX-512 the three work on
  /// different slices at a time, as a core cannot look far enough ahead to overlap their long chains by
  /// itself.
  template <class Begin, class Fetch, class Measure, class Visit>
  SLOSH_FN void for_each(int first, const Begin& begin, const Fetch& fetch, const Measure& measure,
                         const Visit& visit) const {
    const PackHead& head = heads[first / lanes];
    __builtin_prefetch(&head + 8);
    __builtin_prefetch(paddings + first + 8L * lanes);
    begin(load(paddings, first));
    const int longest = head.longest;
    if (longest == 0) return;
    const Slice* slice = slices + head.first_slice;
    const auto* rows = reinterpret_cast<const NeighborRows::Doubled*>(slice);
    Word decoded[PackHead::longest_coded];
    if (head.is_coded) {
      const RowWindows windows = head.windows;
      for (int k = 0; k < longest; ++k) decoded[k] = windows.decode(slice[k].codes) / 4;
      rows = reinterpret_cast<const NeighborRows::Doubled*>(decoded);
    }

    const NeighborRows::Doubled* const last = rows + longest - 1;
    slice += 2L * longest;       // the lists of the packs to come follow these
    if constexpr (lanes < 16) {  // with too few registers for more
      for (; rows <= last; ++rows) {
        __builtin_prefetch(slice++);
        visit(measure(NeighborRows{rows}, fetch(NeighborRows{rows})));
      }
      return;
    }
    auto measured = measure(NeighborRows{rows}, fetch(NeighborRows{rows}));
    auto fetched = fetch(NeighborRows{lesser(rows + 1, last)});
    for (; rows <= last; ++rows) {
      __builtin_prefetch(slice++);
      const auto fetching = fetch(NeighborRows{lesser(rows + 2, last)});
      const auto measuring = measure(NeighborRows{rows + 1}, fetched);
      visit(measured);
      measured = measuring;
      fetched = fetching;
    }
  }
};

class ListStorage {
 public:
  explicit ListStorage(double typical_count) : typical_count_(typical_count) {}

  void build(const Bins& bins, const std::int64_t* tag, const Point* points, int rows);
  Lists view() const { return {slices_.data(), heads_.data(), paddings_.data()}; }

 private:
  double typical_count_;
  Buffer<Slice> slices_{"neighbor_lists"};
  Buffer<PackHead> heads_{"neighbor_heads"};
  Buffer<float> paddings_{"neighbor_paddings"};
};

}  // namespace slosh
