#pragma once

// How one thread of a GPU finds one row's neighbours.

#include <climits>

#include "neighbors/coarse_position.hpp"
#include "neighbors/warp_lists.hpp"

namespace slosh {

/// One thread's words in a team's shared memory. A word stands for 16 consecutive rows: it has a bit for each
/// that may be a neighbour, from the top, and then the entry of the first.
struct CandidateMasks {
  static constexpr int team = 128;
  static constexpr int step = team * sizeof(unsigned);  ///< bytes from one to the next

  std::byte* first;
  int last;  ///< bytes from the first

  SLOSH_FN unsigned& operator[](int bytes) const { return *reinterpret_cast<unsigned*>(first + bytes); }
};

class Search {
 public:
  SLOSH_FN Search(const Bins& bins, const Point* points, int row)
      : bins_(bins),
        points_(points),
        row_(row),
        bin_(bins.of_row[row]),
        self_(load(points, row).at),
        around_(bins.around + (bin_ >> 9) * 27) {
    constexpr int last = Bins::block_x - 1;
    const int low = (bin_ & last) - Bins::per_cell;
    const int high = (bin_ & last) + Bins::per_cell;
    own_ = {greater(low, 0), lesser(high, last)};
    next_dx_ = low < 0 ? -1 : high > last ? 1 : 0;
    next_ = low < 0 ? Span{low & last, last} : Span{0, high & last};
  }

  /// Calls `visit(row)` for each neighbour. It is slow, but has no limits.
  template <class Visit>
  SLOSH_FN void for_each_neighbor(const Visit& visit) const {
    SLOSH_ROLLED
    for (int line = 0; line < 9; ++line) {
      for_each_run(line_at(line), [&](Bins::Run run) {
        for (int other = run.first; other < run.end; ++other) {
          if (other != row_ && is_near(load(points_, other).at)) visit(other);
        }
      });
    }
  }

  /// Writes the same neighbours as entries, and gives their count, or INT_MAX if `inline_fours` fours may not
  /// hold them. It filters all rows by their coarse positions first and checks the few that pass after, so
  /// that a warp's threads stay together in both parts.
  SLOSH_FN int write(const unsigned* coarse, const EntryCode& code, const CandidateMasks& masks, uint2* fours,
                     int inline_fours) const {
    const int passed = prefilter(coarse, code, masks);
    return passed < 0 ? INT_MAX : check(masks, passed, code, fours, inline_fours);
  }

 private:
  struct Span {
    int first, last;  ///< bins along x
  };

  /// One of the 3 x 3 lines of cells around the row's own.
  struct Line {
    bool beside_in_y, beside_in_z;  ///< it lies in another block
    const int* blocks;              ///< those that it runs through; the row's own along x is at 0
    int first_bin;                  ///< within a block
  };

  /// The row's own line comes first, and the others in opposite pairs. A warp's threads then keep closer
  /// together as they read their lists, and clash in the cache a sixth less often.
  SLOSH_FN Line line_at(int line) const {
    constexpr unsigned ys = 0b10'00'10'00'01'01'10'00'01;  // a line's step plus 1, with line 0 last
    constexpr unsigned zs = 0b10'10'00'00'10'00'01'01'01;
    const unsigned y = (bin_ >> 5 & 3) + (ys >> 2 * line & 3) + 3;  // in cells, from the block before
    const unsigned z = (bin_ >> 7 & 3) + (zs >> 2 * line & 3) + 3;
    return {y / 4 != 1, z / 4 != 1, around_ + (z / 4 * 9 + y / 4 * 3 + 1), Bins::within_block(0, y, z)};
  }

  /// Calls `visit(run)` for the rows of a line that are up to a cell away along x: first for those in the
  /// row's own block along x, then for any in the next.
  template <class Visit>
  SLOSH_FN void for_each_run(const Line& line, const Visit& visit) const {
    const auto run = [&](int dx, Span span) {
      return bins_.run_in(line.blocks[dx], line.first_bin + span.first, line.first_bin + span.last);
    };
    const Bins::Run own = run(0, own_);
    const Bins::Run next = next_dx_ != 0 ? run(next_dx_, next_) : Bins::Run{};
    visit(own);
    visit(next);
  }

  SLOSH_FN bool is_near(const Vec3<Word>& other) const {
    const Vector d = ticks_between(self_, other);
    return fmaf(d.x, d.x, fmaf(d.y, d.y, d.z * d.z)) < Lattice::ticks_per_cell * Lattice::ticks_per_cell;
  }

  /// Gives the number of rows that pass, or -1 if there is no room for their masks.
  SLOSH_FN int prefilter(const unsigned* coarse, const EntryCode& code, const CandidateMasks& masks) const {
    const CoarsePosition self(self_);
    int end = 0;
    int passed = 0;
    const auto prefilter_line = [&](int line) {
      const Line at = line_at(line);
      const int base = code.base_of(at.beside_in_y, at.beside_in_z);
      for_each_run(at, [&](Bins::Run run) {
        unsigned begun = 0xffff >> (run.first & 3);
        SLOSH_ROLLED
        for (int first = run.first & ~3; first < run.end; first += 16, begun = 0xffff) {
          unsigned mask = self.prefilter(coarse + first) & begun & ~(0xffff >> lesser(run.end - first, 16));
          if (line == 0 && static_cast<unsigned>(row_ - first) < 16) mask &= ~(0x8000 >> (row_ - first));
          masks[end] = mask << 16 | ((first - base) & 0xffff);
          end = lesser(end + (mask != 0 ? CandidateMasks::step : 0), masks.last);
          passed += backend::popcount(mask);
        }
      });
    };
    prefilter_line(0);  // apart, as only it holds the row itself
    SLOSH_ROLLED
    for (int line = 1; line < 9; ++line) prefilter_line(line);
    masks[end] = 0xffff0000 | (row_ - code.base[0]);  // for a last four to run into
    return end == masks.last ? -1 : passed;
  }

  /// Goes through the rows that have `passed`, and writes those that are truly near.
  SLOSH_FN int check(const CandidateMasks& masks, int passed, const EntryCode& code, uint2* fours,
                     int inline_fours) const {
    int taken = 0;
    unsigned now = masks[0];
    uint2 pending{};
    unsigned count = 0;
    SLOSH_ROLLED
    for (; passed > 0 && count < 4U * inline_fours; passed -= 4) {  // a round fills at most one four
      Vec3<Word> others[4];
      unsigned entries[4];
      for (int k = 0; k < 4; ++k) {
        const int skipped = backend::leading_zeros(now);
        entries[k] = now + skipped;
        others[k] = load(points_, code.row_of<0>(entries[k])).at;
        now ^= 0x80000000 >> skipped;
        taken += now <= 0xffff ? CandidateMasks::step : 0;
        if (now <= 0xffff) now = masks[taken];
      }
      const unsigned filled = count / 4;
      uint2 four = pending;
      for (int k = 0; k < 4; ++k) {
        const bool wanted = is_near(others[k]) & (k < passed);
        pending = shifted_in(pending, entries[k], wanted);
        if (count / 4 == filled) four = pending;
        count += wanted;
      }
      if (count / 4 != filled) fours[filled * warp_size] = four;
    }
    if (passed > 0 || count > 4U * inline_fours) return INT_MAX;
    for (unsigned k = 1; k < 4; ++k) pending = shifted_in(pending, row_ - code.base[0], count % 4 <= k);
    if (count % 4 != 0) fours[count / 4 * warp_size] = pending;
    return static_cast<int>(count);
  }

  /// The last three of `four` and `entry`, if that is `wanted`. A branch would cost more.
  SLOSH_FN static uint2 shifted_in(uint2 four, unsigned entry, bool wanted) {
    const int bits = wanted ? 16 : 0;
    return {static_cast<unsigned>((std::uint64_t{four.y} << 32 | four.x) >> bits),
            static_cast<unsigned>((std::uint64_t{entry} << 32 | four.y) >> bits)};
  }

  const Bins& bins_;
  const Point* points_;
  int row_, bin_;
  Vec3<Word> self_;
  const int* around_;
  Span own_, next_;
  int next_dx_;
};

}  // namespace slosh
