#pragma once

#include "neighbors/cell_grid.hpp"
#include "particles/records.hpp"

#if SLOSH_LANES == 1
#include "neighbors/warp_lists.hpp"
#else
#include "neighbors/pack_lists.hpp"
#endif

namespace slosh {

/// A pack of particles and one neighbour of each. Lists are padded with the particle itself.
struct Pair {
  static constexpr float tiny = 1e-8F;

  Vector offset;   ///< from the neighbour to the particle, in ticks
  Real softened2;  ///< its square plus `tiny`, which is safe to divide by
  Real w;          ///< of the neighbour's Point
  NeighborRows others;

  SLOSH_FN Real ticks2() const { return softened2 - tiny; }
  /// 0 where the particle meets itself, and else 1.
  SLOSH_FN Real is_other() const { return min(ticks2(), splat(1)); }
  /// The squared distance in cells.
  SLOSH_FN Real q2() const { return softened2 * (1 / (Lattice::ticks_per_cell * Lattice::ticks_per_cell)); }

  /// The neighbours' records in another column.
  template <class Record>
  SLOSH_FN auto fetch(const Record* records) const {
    return as_pack_of(records, others.load(records));
  }
};

/// The neighbour lists as kernels see them.
struct Neighbors {
  Lists lists;

  /// The one neighbour loop: calls `visit(pair)` for the pack at `first`, which lies at `self`, with the
  /// neighbours' positions taken from `points`. The order follows from geometry and ids alone. Before that it
  /// calls `begin(padding)` with the number of pairs in which a particle will meet itself.
  template <class Begin, class Visit>
  SLOSH_FN void for_each(int first, const Vec3<Word>& self, const Point* points, const Begin& begin,
                         const Visit& visit) const {
    const auto fetch = [&](const NeighborRows& others)
                           SLOSH_INLINED { return as_pack_of(points, others.load(points)); };
    const auto measure = [&](const NeighborRows& others, const PointPack& other) SLOSH_INLINED {
      const Vector d = ticks_between(self, other.at);
      return Pair{d, Pair::tiny + d.x * d.x + d.y * d.y + d.z * d.z, other.w, others};
    };
    lists.for_each(first, begin, fetch, measure, visit);
  }
};

/// For each owned particle, all others within one lattice cell's width, however many they are.
class NeighborList {
 public:
  /// `typical_count` neighbours are stored in the fastest way.
  explicit NeighborList(double typical_count) : storage_(typical_count) {}

  /// `fields` have just been sorted by `grid`, and `points` holds the positions that it went by.
  void build(const CellGrid& grid, const FieldSet& fields, const Point* points) {
    storage_.build(grid.bins(), fields[FieldSet::tag], points, fields.size());
  }

  Neighbors view() const { return {storage_.view()}; }

 private:
  ListStorage storage_;
};

}  // namespace slosh
