#pragma once

#include <cstdint>

#include "domains/decomposition/partition.hpp"
#include "domains/decomposition/router.hpp"
#include "domains/field_set.hpp"
#include "domains/messages/row_exchange.hpp"

namespace slosh {

/// Which rank owns what: after `migrate`, a particle belongs to the rank whose box holds its position.
/// No result depends on the boxes. Every method that changes something is collective.
class Domain {
 public:
  /// A sample this large on each rank balances the boxes to about 1%.
  static constexpr int sample_size = 16384;

  /// `sample` holds this rank's part of an even sample of all particles, wherever they lie.
  Domain(const Communicator& comm, std::span<const Vec3d> sample);

  const Communicator& comm() const { return comm_; }
  const Partition& partition() const { return partition_; }
  Box box() const { return partition_.box(comm_.rank()); }

  /// Cuts space anew, around the particles as they lie.
  void recut(const FieldSet& fields);
  /// Recuts if that is likely to repay its cost. Call it once a step with the fullest rank's count over the
  /// mean.
  void keep_balanced(const FieldSet& fields, double imbalance);

  /// Sends owned particles outside the box to their owners and flags or drops their rows. Arrivals are
  /// appended.
  void migrate(FieldSet& fields);

 private:
  Communicator comm_;
  Partition partition_;
  Buffer<Cut> cuts_{"cuts"};
  Router router_;
  RowExchange exchange_;
  int steps_since_cut_ = 0;
  double imbalance_after_cut_ = 1;
};

}  // namespace slosh
