#pragma once

#include <functional>

#include "domains/messages/broadcast.hpp"
#include "gravity/tree.hpp"

namespace slosh {

/// The most sources in a tile: a cell whose sources are summed in floats before they join a double total.
inline constexpr int direct_tile_size = 256;

/// What one rank passes round.
struct ShareSize {
  std::int64_t bodies = 0, tiles = 0, words = 0;
};

/// Sums over all pairs. The ranks pass their bodies round in turn, each share travelling while the one before
/// is summed, so that every target meets all sources in key order. Both methods are collective, and deliver
/// the attraction on each held body.
class DirectSum {
 public:
  explicit DirectSum(Communicator comm) : comm_(std::move(comm)) {}

  /// The groups of `tree` are the tiles.
  void in_floats(const Tree& tree, const HeldBodies& bodies);
  void in_doubles(const HeldBodies& bodies);

 private:
  using AddShare = std::function<void(std::int64_t* share, const ShareSize& size, bool is_own)>;

  /// Calls `add` with each rank's `own_` in device memory, and delivers the totals.
  void pass_round(const HeldBodies& bodies, const ShareSize& own, const AddShare& add);

  Communicator comm_;
  Broadcast broadcast_;
  Buffer<std::int64_t> own_{"own_share"};
  Buffer<std::int64_t> visiting_{"visiting_share"};
  std::vector<std::int64_t> travelling_;
  Buffer<Attraction<double>> totals_{"direct_totals"};
};

}  // namespace slosh
