#pragma once

// Neighbour lists for SIMD packs on a CPU. Use them through neighbor_list.hpp.

#include "neighbors/cell_grid.hpp"
#include "particles/records.hpp"

namespace slosh {

/// Four entries of each lane's list. An entry is twice a row, since x86 addresses scale by at most 8.
struct alignas(16) Sheet {
  std::uint32_t entries[lanes][4];
};

/// One neighbour of each lane.
struct Others {
  const std::uint32_t* entries;  ///< lane 0's, within a Sheet

  template <class Record>
  SLOSH_FN QuadPack load(const Record* records) const {
    const auto* halves = reinterpret_cast<const std::uint64_t*>(records);
    return load_records([&](std::size_t k) { return halves + entries[4 * k]; });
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

  /// Calls `begin(padding)` with the number of entries that are the row itself, then `visit(others)` for all.
  /// The padding comes first, where it leaves no trace in the rounding of a sum.
  template <class Begin, class Visit>
  SLOSH_FN void for_each(int first, const Begin& begin, const Visit& visit) const {
    const PackExtent extent = extents[first / lanes];
    const Sheet* sheet = sheets + extent.first_sheet;
    begin(load(paddings, first));
    for (unsigned k = 0; k < static_cast<unsigned>(extent.longest); ++k) {
      visit(Others{&sheet[k / 4].entries[0][k % 4]});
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
