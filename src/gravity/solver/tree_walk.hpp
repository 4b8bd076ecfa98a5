#pragma once

#include "gravity/solver/tree.hpp"

namespace slosh {

/// The most bodies that walk the tree together.
inline constexpr int walk_group_size = 128;

/// The Barnes-Hut walk: stores the attraction of the whole tree on each assigned body.
void walk_tree(const Tree& tree, const AssignedBodies& bodies);

}  // namespace slosh
