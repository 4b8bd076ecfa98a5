#pragma once

#include <vector>

#include "gravity/force_settings.hpp"
#include "gravity/solver/morton_order.hpp"

namespace slosh {

/// A branch node: a cell of space whose forces one rank works out. As no branch is shared, the tree
/// below it is the one that a single rank would build.
struct Branch {
  MortonKey key;           ///< the first in its cell
  std::int64_t count = 0;  ///< of its bodies, on all ranks
  int assigned_rank = 0;
  int begin = 0, end = 0;  ///< the entries of this rank's own bodies in it
};

/// Divides the bodies of all ranks into branches, in key order; all ranks get the same ones. A cell with
/// `undivided` bodies or fewer stays whole. For the tree, a branch goes to the rank that owns most of it; for
/// the direct sum, the ranks get equal shares in turn. `entries` are this rank's, sorted. Collective.
std::vector<Branch> find_branches(const Communicator& comm, const Frame& frame, const KeyedRow* entries,
                                  int undivided, ForceMethod method);

}  // namespace slosh
