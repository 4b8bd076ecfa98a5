#include "particles/tiles.hpp"

namespace slosh {

void TileSplit::update(const Halo& halo, int rows) {
  border_ = {};
  interior_ = Tiles::all(rows);
  if (!halo.overlaps_kernels() || halo.export_count() == 0) {
    if (halo.export_count() > 0) std::swap(border_, interior_);  // one sweep is quicker than two
    return;
  }

  const int tiles = interior_.count;
  int* is_border = is_border_.reserve(tiles);
  int* numbers = numbers_.reserve(2UL * tiles);
  const Export* exports = halo.exports();
  fill_with(is_border, tiles, 0);
  for_each_index(
      "mark_border_tiles", halo.export_count(),
      KOKKOS_LAMBDA(int i) { Kokkos::atomic_fetch_or(&is_border[exports[i].row / tile_rows], 1); });
  int borders = 0;
  Kokkos::parallel_scan(
      "split_tiles", indices(tiles),
      KOKKOS_LAMBDA(int tile, int& before, bool final) {
        if (final) numbers[is_border[tile] != 0 ? before : tiles + tile - before] = tile;
        before += is_border[tile];
      },
      borders);
  border_ = {numbers, borders, rows};
  interior_ = {numbers + tiles, tiles - borders, rows};
}

}  // namespace slosh
