#pragma once

#include "gravity/solver/tree.hpp"

namespace slosh {

/// Sends each rank those parts of this rank's branches that its groups may open, and no others (a locally
/// essential tree; Warren and Salmon 1992).
class TreeExchange {
 public:
  explicit TreeExchange(const Communicator& comm) : comm_(comm), nodes_(comm), sources_(comm) {}

  /// After this, a walk for any of this rank's groups meets what it would in the whole tree. Collective.
  void complete(Tree& tree, const AssignedBodies& bodies, const std::vector<Branch>& branches);

 private:
  Communicator comm_;
  RowExchange nodes_, sources_;
};

}  // namespace slosh
