#pragma once

// Neighbour lists for SIMD packs on a CPU. Use them through neighbor_list.hpp.

#include "neighbors/cell_grid.hpp"
#include "particles/records.hpp"

namespace slosh {

/// One entry of each lane's list.
struct alignas(4 * lanes) Sheet {
  std::uint32_t entries[lanes];
};

/// One neighbour of each lane.
struct Others {
  const Sheet* sheet;

  /// An entry is twice a row, since x86 addresses scale by at most 8.
  SLOSH_FN static Word entry_of(Word rows) { return 2 * rows; }

  template <class Record>
  SLOSH_FN QuadPack load(const Record* records) const {
    const auto* halves = reinterpret_cast<const std::uint64_t*>(records);
    return load_records([&](std::size_t k) { return halves + sheet->entries[k]; });
  }
};

/// A pack's lists take as many sheets as its longest list needs.
struct PackExtent {
  std::uint32_t first_sheet;
  int longest;
};

struct Lists {
  const Sheet* sheets;
  const PackExtent* extents;
  const float* paddings;  ///< by row

  /// Calls `begin(padding)` with the number of entries that are the row itself. They come first, where they
  /// leave no trace in the rounding of a sum.
  ///
  /// Then calls `visit(measure(others, fetch(others)))` for each sheet. The three work on different sheets at
  /// a time, as a core cannot look far enough ahead to overlap their long chains by itself.
  template <class Begin, class Fetch, class Measure, class Visit>
  SLOSH_FN void for_each(int first, const Begin& begin, const Fetch& fetch, const Measure& measure,
                         const Visit& visit) const {
    const PackExtent extent = extents[first / lanes];
    begin(load(paddings, first));
    if (extent.longest == 0) return;
    const Sheet* sheet = sheets + extent.first_sheet;
    const Sheet* const last = sheet + extent.longest - 1;
    auto measured = measure(Others{sheet}, fetch(Others{sheet}));
    auto fetched = fetch(Others{lesser(sheet + 1, last)});
    for (; sheet <= last; ++sheet) {
      __builtin_prefetch(sheet + 2048 / sizeof(Sheet));  // the next pack's lists follow these
      const auto fetching = fetch(Others{lesser(sheet + 2, last)});
      const auto measuring = measure(Others{sheet + 1}, fetched);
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
  Lists view() const { return {sheets_.data(), extents_.data(), paddings_.data()}; }

 private:
  double typical_count_;
  Buffer<Sheet> sheets_{"neighbor_lists"};
  Buffer<PackExtent> extents_{"neighbor_extents"};
  Buffer<float> paddings_{"neighbor_paddings"};
};

}  // namespace slosh
