#pragma once

#include "domains/lattice.hpp"
#include "particles/simd.hpp"

namespace slosh {

/// A position in one word, so that four come in one load and a distance takes two instructions.
///
/// Its bytes are x, y, nothing and z, in 64ths of a cell. They wrap around, as ticks do.
struct CoarsePosition {
  SLOSH_FN static unsigned of(const Vec3<Word>& at) {
    constexpr int shift = Lattice::cell_bits - 6;
    return at.x >> shift << 24 | (at.y >> shift & 255) << 16 | (at.z >> shift & 255);
  }

  /// A bit in the empty byte takes z's borrow in a subtraction, which would otherwise reach y.
  SLOSH_FN explicit CoarsePosition(const Vec3<Word>& at) : bytes(of(at) | 256) {}

  /// Negative if `other` may be within a cell's width. Rounding adds up to a 64th along each axis and y's
  /// borrow another along x, so the reach is 64 + sqrt(6), and the empty byte adds up to 1 to its square.
  SLOSH_FN int excess(unsigned other) const {
    return backend::add_byte_squares(-reach_squared, bytes - other);
  }

  /// A bit for each of 16 `others` that may be that near, from the top. They are aligned to four.
  SLOSH_FN unsigned prefilter(const unsigned* others) const {
    const auto* fours = reinterpret_cast<const uint4*>(others);
    unsigned mask = 0;
    for (const uint4 four : {fours[0], fours[1], fours[2], fours[3]}) {
      for (const unsigned other : {four.x, four.y, four.z, four.w})
        mask = mask << 1 | static_cast<unsigned>(excess(other)) >> 31;
    }
    return mask;
  }

  static constexpr int reach_squared = 4417;  ///< see `excess`
  unsigned bytes;
};

}  // namespace slosh
