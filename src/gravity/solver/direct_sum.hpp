#pragma once

#include <functional>

#include "domains/messages/broadcast.hpp"
#include "gravity/solver/tree.hpp"

namespace slosh {

/// The most sources in a tile: a cell whose sources are summed in floats before they join a double total.
inline constexpr int direct_tile_size = 256;

/// The size of one rank's broadcast.
struct ShareSize {
  std::int64_t bodies = 0, tiles = 0, words = 0;
};

/// Sums over all pairs. The ranks broadcast their bodies in turn, each share in flight while the one before
/// is summed, so that every target meets all sources in key order. Both methods are collective, and store
/// the result of each assigned body.
class DirectSum {
 public:
  explicit DirectSum(Communicator comm) : comm_(std::move(comm)) {}

  /// The groups of `tree` are the tiles.
  void in_floats(const Tree& tree, const AssignedBodies& bodies);
  void in_doubles(const AssignedBodies& bodies);

 private:
  using AddShare = std::function<void(std::int64_t* share, const ShareSize& size, bool is_own)>;

  /// Calls `add` with each rank's `own_` in device memory, and stores the totals.
  void broadcast_and_sum(const AssignedBodies& bodies, const ShareSize& own, const AddShare& add);

  Communicator comm_;
  Broadcast broadcast_;
  Buffer<std::int64_t> own_{"own_share"};
  Buffer<std::int64_t> received_{"received_share"};
  std::vector<std::int64_t> in_flight_;
  Buffer<Attraction<double>> totals_{"direct_totals"};
};

}  // namespace slosh
