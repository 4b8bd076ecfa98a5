#pragma once

#include "domains/decomposition/halo.hpp"
#include "particles/simd.hpp"

namespace slosh {

/// The rows that are always worked on together: a warp, or a SIMD pack.
inline constexpr int tile_rows = warp_size * lanes;

/// Some of a rank's tiles.
struct Tiles {
  const int* numbers = nullptr;  ///< in device memory; null stands for 0, 1, 2, ...
  int count = 0;
  int rows = 0;  ///< of the whole rank
  bool backwards = false;

  static Tiles all(int rows) { return {nullptr, (rows + tile_rows - 1) / tile_rows, rows}; }

  /// In reverse order on a GPU: after a forward sweep, that begins with what is still in the cache.
  Tiles turned() const { return {numbers, count, rows, on_gpu}; }
};

/// Calls `kernel(first)` with the first row of each pack. A CPU's last pack runs into the fields' padding.
/// `Blocks` of 256 threads must fit on one of a GPU's multiprocessors, which caps the kernel's registers.
template <int Blocks = 4, class Kernel>
void for_each_pack(const char* label, const Tiles& tiles, const Kernel& kernel) {
  constexpr int packs_per_tile = tile_rows / lanes;
  if (tiles.count == 0) return;
  Kokkos::parallel_for(
      label, indices<Kokkos::LaunchBounds<256, Blocks>>(tiles.count * packs_per_tile),
      KOKKOS_LAMBDA(int pack) {
        const int place = tiles.backwards ? tiles.count - 1 - pack / packs_per_tile : pack / packs_per_tile;
        const int tile = tiles.numbers != nullptr ? tiles.numbers[place] : place;
        const int first = tile * tile_rows + pack % packs_per_tile;
        if (first < tiles.rows) kernel(first);
      });
}

/// Splits a rank's tiles so that a halo exchange can travel while most of them are being computed.
class TileSplit {
 public:
  /// Call it after the rows have been sorted.
  void update(const Halo& halo, int rows);

  /// The tiles with rows that the halo sends.
  Tiles border() const { return border_; }
  Tiles interior() const { return interior_; }

 private:
  Buffer<int> is_border_{"tile_kinds"};
  Buffer<int> numbers_{"tile_numbers"};
  Tiles border_, interior_;
};

}  // namespace slosh
