#pragma once

#include "domains/messages/row_exchange.hpp"
#include "gravity/solver/branches.hpp"
#include "gravity/solver/interactions.hpp"

namespace slosh {

/// In the units of a Frame.
struct PointMass {
  Vec3d position;
  double mass;
};

/// The bodies of this rank's branches, in key order, as kernels see them.
struct AssignedBodies {
  int count;
  const KeyedRow* entries;
  BodyRows rows;
  Frame frame;
  double softening_squared;  ///< in the frame's units
  double constant;           ///< G, in SI units
  Pull* own_pulls;
  Pull* imported_pulls;

  SLOSH_FN PointMass operator[](int i) const {
    const BodyRecord body = rows[entries[i].row];
    return {body.position * frame.per_metre, body.mass * frame.per_kilogram};
  }

  /// Converts body i's sum over all sources to SI units, and stores it for its owner.
  SLOSH_FN void store_result(int i, const Attraction<double>& sum) const {
    const double scale = constant * frame.per_metre / frame.per_kilogram;
    const int row = entries[i].row;
    Pull& pull = row < rows.own_rows ? own_pulls[row] : imported_pulls[row - rows.own_rows];
    pull = {sum.acceleration * (scale * frame.per_metre), -sum.depth * scale};
  }
};

/// Sends copies of bodies to the ranks that their branches are assigned to, and brings their pulls back. Both
/// are collective.
class BranchExchange {
 public:
  explicit BranchExchange(const Communicator& comm)
      : comm_(comm), body_exchange_(comm), result_exchange_(comm) {}

  /// `order` holds this rank's own bodies before, and those of its branches after.
  AssignedBodies distribute(const std::vector<Branch>& branches, MortonOrder& order, BodyRows rows,
                            const Frame& frame, const ForceSettings& settings, Pull* pulls);
  /// Completes `pulls`, once every assigned body's result has been stored.
  void collect_results(Pull* pulls);

 private:
  Communicator comm_;
  RowExchange body_exchange_, result_exchange_;
  Buffer<int> exported_rows_{"exported_rows"};
};

}  // namespace slosh
