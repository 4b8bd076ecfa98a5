#pragma once

#include <vector>

#include "domains/decomposition/domain.hpp"
#include "domains/period.hpp"
#include "neighbors/block_table.hpp"

namespace slosh {

/// 4 x 4 x 4 cells of one level. Cell c is number c % 64 of brick c / 64, with x running fastest.
struct Brick {
  static constexpr int cells = 64;

  int level = 0;
  Vec3<int> place;     ///< in bricks of its level
  int beside[6] = {};  ///< across each face; the empty brick where there is none
  int parent = 0;      ///< likewise
};

/// Where a particle lies among the finest cells.
struct CellPlace {
  static constexpr int steps = 256;  ///< across a cell

  int cell = -1;  ///< negative for a row that takes no part
  std::uint8_t within[3] = {};

  SLOSH_FN Vec3f share() const {
    return (Vec3<int>{within[0], within[1], within[2]}.as<float>() + Vec3f{0.5F, 0.5F, 0.5F}) / steps;
  }
};

/// The cells of all levels, as kernels see them.
struct Cells {
  const Brick* bricks;
  Vec3<int> last;  ///< of the finest cells along a periodic axis, whose count is a power of two; else -1

  SLOSH_FN int level_of(int cell) const { return bricks[cell / Brick::cells].level; }
  SLOSH_FN static int coordinate(int cell, int axis) { return cell >> (2 * axis) & 3; }

  /// The cell across a face, which is numbered as a tank's. It is `cell` itself where that spans the period.
  SLOSH_FN int beside(int cell, int face) const {
    const Brick& brick = bricks[cell / Brick::cells];
    const int axis = face / 2;
    const int wrap = last[axis] >> brick.level;
    const int next = coordinate(cell, axis) + (face % 2 == 0 ? -1 : 1);
    const bool wraps_within = wrap >= 0 && wrap < 4;
    const int within = (cell % Brick::cells & ~(3 << (2 * axis))) | (next & (wraps_within ? wrap : 3))
                                                                        << (2 * axis);
    return (wraps_within || (next >= 0 && next < 4) ? cell / Brick::cells : brick.beside[face]) *
               Brick::cells +
           within;
  }

  SLOSH_FN int parent(int cell) const {
    const Brick& brick = bricks[cell / Brick::cells];
    int within = 0;
    for (int axis = 0; axis < 3; ++axis)
      within |= ((brick.place[axis] & 1) * 2 + coordinate(cell, axis) / 2) << (2 * axis);
    return brick.parent * Brick::cells + within;
  }
};

/// Nested grids of cells over the liquid, each twice as coarse as the one before. They exist only in bricks
/// that hold liquid, and follow from geometry alone.
///
/// A rank keeps the bricks of its own particles, and other ranks' bricks within a few cells of its box. So
/// one exchange completes the sums of all levels, and each rank can then work through them by itself.
class CellHierarchy {
 public:
  /// Cells are about `width` (m) wide. Sums are complete as far as `overlap` cells from this rank's box: its
  /// first value for the finest level, and its second for the others.
  CellHierarchy(const Communicator& comm, const Period& period, double width, std::array<int, 2> overlap);

  /// Finds the cell of each owned row whose `weight` is positive. No coordinate of those rows, on any rank,
  /// is larger than `extent` (m). Collective.
  void build(const Domain& domain, const FieldSet& fields, const float* weight, double extent,
             CellPlace* places);

  /// `sums` holds `width` numbers for each cell. The coarser levels must have been summed from the finest;
  /// this adds what the other ranks have. Collective.
  void add_other_ranks(std::int64_t* sums, int width);

  Cells cells() const { return {device_bricks_.data(), last_}; }
  const Vec3d& finest_size() const { return size_; }  ///< m
  int levels() const { return static_cast<int>(level_starts_.size()) - 1; }
  /// The first cell of a level. That of `levels()` begins the empty brick.
  int first_cell(int level) const { return level_starts_[level] * Brick::cells; }
  /// With the empty brick.
  int cell_count() const { return first_cell(levels()) + Brick::cells; }

 private:
  struct Name {
    std::int64_t level;
    BlockKey key;

    auto operator<=>(const Name&) const = default;  // NOLINT(modernize-use-nullptr): a false alarm
  };

  void arrange(const Domain& domain, int levels);
  /// Tells each rank which of the `own` bricks lie near its box, and gives the bricks that it is told of.
  std::vector<Name> exchange_names(const Domain& domain, const std::vector<Name>& own,
                                   std::vector<Name>& sent);
  int number_of(const Name& name) const;

  Period period_;
  std::array<int, 2> overlap_;
  Vec3d size_;
  Vec3<int> last_{-1, -1, -1};

  BlockTable claimed_;
  std::vector<BlockKey> arranged_keys_;
  std::vector<Cut> arranged_cuts_;
  std::vector<Name> names_;  ///< of all bricks, sorted
  std::vector<int> level_starts_{0};
  Buffer<Brick> device_bricks_{"bricks"};
  Buffer<int> brick_of_claim_{"brick_numbers"};
  Buffer<int> sent_{"sent_bricks"}, received_{"received_bricks"};
  RowExchange exchange_;
};

}  // namespace slosh
