#pragma once

// How one thread of a CPU finds the neighbours of the rows of a cell.

#include <array>
#include <bit>
#include <vector>

#include "neighbors/pack_lists.hpp"

namespace slosh {

/// 0, 1, 2, ... in the lanes.
SLOSH_FN Word lane_numbers() {
  return []<std::size_t... Lane>(std::index_sequence<Lane...> /*lanes*/) { return Word{Lane...}; }
  (std::make_index_sequence<lanes>());
}

/// Writes the lanes of `values` that `chosen` marks to `out`, and may spoil the rest of a pack's room there.
template <class T, class Pack>
SLOSH_FN void write_chosen(T* out, Pack values, unsigned chosen) {
#if SLOSH_LANES == 16
  _mm512_storeu_si512(out, _mm512_mask_compress_epi32(__m512i(values), chosen, __m512i(values)));
#elif SLOSH_LANES == 8
  static constexpr auto orders = [] {
    std::array<std::uint64_t, 256> table{};  // a byte for the number of each set bit
    for (unsigned mask = 1; mask < 256; ++mask)
      table[mask] = table[mask & (mask - 1)] << 8 | std::countr_zero(mask);
    return table;
  }();
  const __m256i order = _mm256_cvtepu8_epi32(_mm_cvtsi64_si128(static_cast<std::int64_t>(orders[chosen])));
  _mm256_storeu_si256(reinterpret_cast<__m256i*>(out), _mm256_permutevar8x32_epi32(__m256i(values), order));
#else
  for (int k = 0; k < lanes; ++k) {
    *out = values[k];
    out += (chosen >> k) & 1U;
  }
#endif
}

/// The particles within reach of the box around some rows of one cell, side by side, so that each of those
/// rows can scan them quickly.
class Candidates {
 public:
  /// For the rows from `first` up to `end`.
  void gather(const Bins& bins, const Point* points, int first, int end) {
    Vec3<std::uint32_t> low = points[first].at;
    Vec3<std::uint32_t> high = low;
    for (int row = first + 1; row < end; ++row) {
      low = lesser(low, points[row].at);
      high = greater(high, points[row].at);
    }
    middle_ = low + (high - low) / 2;
    const Vec3f half = (high - middle_).as<float>();

    std::array<Bins::Run, 18> runs;
    std::size_t run_count = 0;
    int total = 0;
    const int bin = bins.of_row[first];
    const int last_dx = bins.of_row[end - 1] - bin + Bins::per_cell;
    for (int dz = -1; dz <= 1; ++dz) {
      for (int dy = -1; dy <= 1; ++dy) {
        bins.for_each_run(bin, -Bins::per_cell, last_dx, dy, dz, [&](Bins::Run run) {
          runs[run_count++] = run;
          total += run.end - run.first;
        });
      }
    }
    keep_near(points, std::span(runs).first(run_count), total, half);
  }

  int count() const { return count_; }

  /// Writes the rows of the neighbours of one of those rows, and gives their count.
  int select(const Point* points, int row, std::uint32_t* out) const {
    const Vector self = splat((points[row].at - middle_).as<std::int32_t>().as<float>());
    const Word itself = row + Word{};
    const Real* x = x_.data();
    const Real* y = y_.data();
    const Real* z = z_.data();
    const Word* rows = rows_.data();
    const std::uint32_t* const start = out;
    for (int k = 0, packs = (count_ + lanes - 1) / lanes; k < packs; ++k) {
      const Vector offset = self - Vector{x[k], y[k], z[k]};
      const Word others = rows[k];
      const unsigned near = lanes_below(dot(offset, offset), others == itself ? Real{} : splat(reach2));
      write_chosen(out, others, near);
      out += std::popcount(near);
    }
    return static_cast<int>(out - start);
  }

 private:
  static constexpr float reach2 = Lattice::ticks_per_cell * Lattice::ticks_per_cell;

  void keep_near(const Point* points, std::span<const Bins::Run> runs, int total, const Vec3f& half) {
    if (const std::size_t packs = total / lanes + 2; x_.size() < packs) {
      for (auto* column : {&x_, &y_, &z_}) column->resize(2 * packs);
      rows_.resize(2 * packs);
    }
    auto* x = reinterpret_cast<float*>(x_.data());
    auto* y = reinterpret_cast<float*>(y_.data());
    auto* z = reinterpret_cast<float*>(z_.data());
    auto* rows = reinterpret_cast<std::uint32_t*>(rows_.data());
    const Vec3<Word> middle{middle_.x + Word{}, middle_.y + Word{}, middle_.z + Word{}};
    const Vector corner = splat(half);
    int count = 0;
    for (const Bins::Run run : runs) {
      for (int row = run.first; row < run.end; row += lanes) {
        for (int k = 0; k < lanes; k += 4)
          __builtin_prefetch(points + row + NeighborRows::block_rows + k, 0, 2);
        const Vector offset = ticks_between(load(points, row).at, middle);  // exact within reach: under 2^24
        const Vector gap =
            offset - Vector{clamp(offset.x, -corner.x, corner.x), clamp(offset.y, -corner.y, corner.y),
                            clamp(offset.z, -corner.z, corner.z)};
        const unsigned in_run = (1U << std::min(run.end - row, lanes)) - 1;
        const unsigned near =
            in_run & lanes_below(dot(gap, gap), splat(1.0001F * reach2));  // against rounding
        write_chosen(x + count, offset.x, near);
        write_chosen(y + count, offset.y, near);
        write_chosen(z + count, offset.z, near);
        write_chosen(rows + count, row + lane_numbers(), near);
        count += std::popcount(near);
      }
    }
    store(x, count, splat(1e12F));  // out of anyone's reach
    count_ = count;
  }

  Vec3<std::uint32_t> middle_;
  int count_ = 0;
  std::vector<Real> x_, y_, z_;  ///< ticks from `middle_`
  std::vector<Word> rows_;
};

}  // namespace slosh
