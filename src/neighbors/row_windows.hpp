#pragma once

#include <array>
#include <optional>

#include "particles/simd.hpp"

namespace slosh {

using HalfWord = std::uint16_t __attribute__((vector_size(2 * lanes)));

/// Eight windows of 8,192 rows each, through which a pack's neighbours are written in 16 bits: 13 for the
/// place in a window, then 3 for the window. That halves the lists, which are most of what a CPU reads.
class RowWindows {
 public:
  static constexpr int most_rows = (1 << 29) - (1 << 14);

  /// Opens more windows if it must. Gives nothing if that would take more than there are.
  SLOSH_FN std::optional<HalfWord> encode(Word rows) {
    while (true) {
      Word least = 8 * rows - origins_[0];
      for (int k = 1; k < count; ++k) {
        const Word code = 8 * rows - origins_[k];
        least = code < least ? code : least;
      }
      if (!any(least > 0xffff)) return __builtin_convertvector(least, HalfWord);
      if (opened_ == count) return {};
      int outside = 0;
      while (least[outside] <= 0xffff) ++outside;
      origins_[opened_] = 8 * (rows[outside] - 4096) - opened_;
      ++opened_;
    }
  }

  /// Eight times the rows.
  SLOSH_FN Word decode(HalfWord codes) const {
    Word origins;
#if SLOSH_LANES == 16
    const auto wide = Word(_mm512_maskz_cvtepu16_epi32(0xffff, __m256i(codes)));
    const __m512i table = _mm512_maskz_broadcast_i32x8(0xffff, load_as<__m256i>(origins_.data(), 0));
    origins = Word(_mm512_maskz_permutexvar_epi32(0xffff, __m512i(wide), table));
#elif SLOSH_LANES == 8
    const auto wide = Word(_mm256_cvtepu16_epi32(__m128i(codes)));
    origins = Word(_mm256_permutevar8x32_epi32(load_as<__m256i>(origins_.data(), 0), __m256i(wide)));
#else
    const auto wide = __builtin_convertvector(codes, Word);
    for (int k = 0; k < lanes; ++k) origins[k] = origins_[wide[k] % count];
#endif
    return wide + origins;
  }

 private:
  static constexpr int count = 8;
  static constexpr std::uint32_t shut = 8U * (most_rows + 4096);

  /// Eight times a window's first row, less its number. One that is not yet open lies past the last row.
  std::array<std::uint32_t, count> origins_{shut,     shut - 1, shut - 2, shut - 3,
                                            shut - 4, shut - 5, shut - 6, shut - 7};
  int opened_ = 0;
};

}  // namespace slosh
