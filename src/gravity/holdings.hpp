#pragma once

#include "domains/messages/row_exchange.hpp"
#include "gravity/branches.hpp"
#include "gravity/interactions.hpp"

namespace slosh {

/// In the units of a Frame.
struct PointMass {
  Vec3d position;
  double mass;
};

/// The bodies of this rank's branches, in key order, as kernels see them.
struct HeldBodies {
  int count;
  const KeyedRow* entries;
  BodyRows rows;
  Frame frame;
  double softening_squared;  ///< in the frame's units
  double constant;           ///< G, in SI units
  Pull* own_pulls;
  Pull* loan_pulls;

  SLOSH_FN PointMass operator[](int i) const {
    const Loan body = rows[entries[i].row];
    return {body.position * frame.per_metre, body.mass * frame.per_kilogram};
  }

  /// Hands in the sum over all sources.
  SLOSH_FN void deliver(int i, const Attraction<double>& sum) const {
    const double scale = constant * frame.per_metre / frame.per_kilogram;
    const int row = entries[i].row;
    Pull& pull = row < rows.own_rows ? own_pulls[row] : loan_pulls[row - rows.own_rows];
    pull = {sum.acceleration * (scale * frame.per_metre), -sum.depth * scale};
  }
};

/// Lends bodies to the ranks that hold their branches, and brings their pulls back. Both are collective.
class Holdings {
 public:
  explicit Holdings(const Communicator& comm) : comm_(comm), loans_(comm), returns_(comm) {}

  /// `order` holds this rank's own bodies before, and those of its branches after.
  HeldBodies lend(const std::vector<Branch>& branches, KeyOrder& order, BodyRows rows, const Frame& frame,
                  const ForceSettings& settings, Pull* pulls);
  /// Completes `pulls`, once every held body's sum has been delivered.
  void settle(Pull* pulls);

 private:
  Communicator comm_;
  RowExchange loans_, returns_;
  Buffer<int> lent_rows_{"lent_rows"};
};

}  // namespace slosh
