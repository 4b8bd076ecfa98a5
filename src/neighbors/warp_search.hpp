#pragma once

// How one thread of a GPU finds one row's neighbours.

#include <bit>
#include <climits>

#include "neighbors/warp_lists.hpp"

namespace slosh {

/// A position in one word, so that four come in one load and a distance takes two instructions.
///
/// Its bytes are x, y, nothing and z, in 64ths of a cell. They wrap around, as ticks do.
struct Sketch {
  SLOSH_FN static unsigned of(const Vec3<Word>& at) {
    constexpr int shift = Lattice::cell_bits - 6;
    return at.x >> shift << 24 | (at.y >> shift & 255) << 16 | (at.z >> shift & 255);
  }

  /// The empty byte lends to z, which keeps z's borrow out of y.
  SLOSH_FN explicit Sketch(const Vec3<Word>& at) : bytes(of(at) | 256) {}

  /// Negative if `other` may be within a cell's width. Rounding adds up to a 64th along each axis and y's
  /// borrow another along x, so the reach is 64 + sqrt(6), and the empty byte adds up to 1 to its square.
  SLOSH_FN int excess(unsigned other) const {
    const auto difference = static_cast<int>(bytes - other);
#ifdef __CUDA_ARCH__
    return __dp4a(difference, difference, -4417);
#else
    return difference;
#endif
  }

  /// A bit for each of 16 `others` that may be that near, from the top. They are aligned to four.
  SLOSH_FN unsigned sift(const unsigned* others) const {
    const auto* fours = reinterpret_cast<const uint4*>(others);
    unsigned mask = 0;
    for (const uint4 four : {fours[0], fours[1], fours[2], fours[3]}) {
      for (const unsigned other : {four.x, four.y, four.z, four.w})
        mask = mask << 1 | static_cast<unsigned>(excess(other)) >> 31;
    }
    return mask;
  }

  unsigned bytes;
};

/// One thread's words in a team's shared memory. A word stands for 16 rows in a row: it has a bit for each
/// that may be a neighbour, from the top, and then the entry of the first.
struct Hits {
  static constexpr int team = 128;

  unsigned* first;
  int room;

  SLOSH_FN unsigned& operator[](int k) const { return first[k * team]; }
};

class Search {
 public:
  SLOSH_FN Search(const Bins& bins, const Point* points, int row)
      : bins_(bins), points_(points), row_(row), bin_(bins.of_row[row]), self_(load(points, row).at) {}

  /// Calls `visit(row)` for each neighbour. It is slow, but has no limits.
  template <class Visit>
  SLOSH_FN void for_each_neighbor(const Visit& visit) const {
    SLOSH_UNROLL(1)
    for (int line = 0; line < 9; ++line) {
      for_each_run(line, [&](Bins::Run run) {
        for (int other = run.first; other < run.end; ++other) {
          if (other != row_ && is_near(load(points_, other).at)) visit(other);
        }
      });
    }
  }

  /// Writes the same neighbours as entries, and gives their count, or INT_MAX if `home` fours may not hold
  /// them. It sifts all rows by their sketches first and checks the few that pass after, so that a warp's
  /// threads stay together in both parts.
  SLOSH_FN int write(const unsigned* sketches, const EntryCode& code, const Hits& hits, uint2* fours,
                     int home) const {
    const int passed = sift(sketches, code, hits);
    return passed < 0 ? INT_MAX : check(hits, passed, code, fours, home);
  }

 private:
  /// The 3 x 3 lines of cells around the row's own start with that, and go on in opposite pairs. A warp's
  /// threads then keep closer together as they read their lists, and clash in the cache a sixth less often.
  SLOSH_FN static int dy_of(int line) { return (0x202011201 >> 4 * line & 3) - 1; }
  SLOSH_FN static int dz_of(int line) { return (0x220020111 >> 4 * line & 3) - 1; }

  /// Calls `visit(run)` for the rows of a line that are up to a cell away along x: first for those in the
  /// row's own block along x, then for any in the next.
  template <class Visit>
  SLOSH_FN void for_each_run(int line, const Visit& visit) const {
    constexpr int last = Bins::block_x - 1;
    const int x = bin_ & last;
    const int low = x - Bins::per_cell;
    const int high = x + Bins::per_cell;
    const auto run = [&](int from, int to) { return bins_.run(bin_, from, to, dy_of(line), dz_of(line)); };
    const bool crosses = low < 0 || high > last;
    const Bins::Run own = run(greater(low, 0), lesser(high, last));
    const Bins::Run next = crosses ? run(low < 0 ? low : last + 1, low < 0 ? -1 : high) : Bins::Run{};
    visit(own);
    visit(next);
  }

  SLOSH_FN bool is_near(const Vec3<Word>& other) const {
    const Vector d = ticks_between(self_, other);
    return fmaf(d.x, d.x, fmaf(d.y, d.y, d.z * d.z)) < Lattice::ticks_per_cell * Lattice::ticks_per_cell;
  }

  /// Gives the number of rows that pass, or -1 if there is no room for their hits.
  SLOSH_FN int sift(const unsigned* sketches, const EntryCode& code, const Hits& hits) const {
    const Sketch self(self_);
    const unsigned y = static_cast<unsigned>(bin_) / Bins::block_x % Bins::block_y;
    const unsigned z = static_cast<unsigned>(bin_) / (Bins::block_x * Bins::block_y) % Bins::block_z;
    int count = 0;
    int passed = 0;
    SLOSH_UNROLL(1)
    for (int line = 0; line < 9; ++line) {
      const int base = code.base_of(y + dy_of(line) >= Bins::block_y, z + dz_of(line) >= Bins::block_z);
      for_each_run(line, [&](Bins::Run run) {
        unsigned begun = 0xffff >> (run.first & 3);
        SLOSH_UNROLL(1)
        for (int at = run.first & ~3; at < run.end; at += 16, begun = 0xffff) {
          unsigned mask = self.sift(sketches + at) & begun & ~(0xffff >> lesser(run.end - at, 16));
          if (line == 0 && static_cast<unsigned>(row_ - at) < 16) mask &= ~(0x8000 >> (row_ - at));
          hits[count] = mask << 16 | ((at - base) & 0xffff);
          count = lesser(count + (mask != 0), hits.room - 1);
          passed += count_bits(mask);
        }
      });
    }
    hits[count] = 0xffff0000 | (row_ - code.base[0]);  // for a last four to run into
    return count == hits.room - 1 ? -1 : passed;
  }

  SLOSH_FN int check(const Hits& hits, int passed, const EntryCode& code, uint2* fours, int home) const {
    int taken = 0;
    unsigned now = hits[0];
    uint2 pending{};
    int count = 0;
    const auto add = [&](unsigned entry) {
      pending = {pending.x >> 16 | pending.y << 16, pending.y >> 16 | entry << 16};
      if ((++count & 3) != 0) return;
      *fours = pending;
      fours += Lists::warp;
    };
    SLOSH_UNROLL(1)
    for (; passed > 0 && count < 4 * home; passed -= 4) {  // a round fills at most one four
      Vec3<Word> others[4];
      unsigned entries[4];
      for (int k = 0; k < 4; ++k) {
        const int skipped = leading_zeros(now);
        entries[k] = now + skipped;
        others[k] = load(points_, code.row_of<0>(entries[k])).at;
        now ^= 0x80000000 >> skipped;
        if (now <= 0xffff) now = hits[++taken];
      }
      for (int k = 0; k < 4; ++k) {
        if (is_near(others[k]) & (k < passed)) add(entries[k]);
      }
    }
    if (passed > 0 || count > 4 * home) return INT_MAX;
    const int found = count;
    SLOSH_UNROLL(1)
    while ((count & 3) != 0) add(row_ - code.base[0]);
    return found;
  }

  SLOSH_FN static int leading_zeros(unsigned mask) {
#ifdef __CUDA_ARCH__
    return __clz(mask);
#else
    return std::countl_zero(mask);
#endif
  }

  SLOSH_FN static int count_bits(unsigned mask) {
#ifdef __CUDA_ARCH__
    return __popc(mask);
#else
    return std::popcount(mask);
#endif
  }

  const Bins& bins_;
  const Point* points_;
  int row_, bin_;
  Vec3<Word> self_;
};

}  // namespace slosh
