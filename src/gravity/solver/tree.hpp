#pragma once

#include <vector>

#include "gravity/solver/branch_exchange.hpp"

namespace slosh {

/// A cell, as a walk sees it.
struct alignas(16) Node {
  Split<float> center;  ///< of mass
  float mass;
  float opening_radius_squared;  ///< targets nearer to `center` than this must open it
  int first;                     ///< the first of its two children, or of its sources
  int sources;                   ///< 0 if it has children
  Quadrupole moments;
};

/// What building needs to know of a cell besides.
struct Extent {
  static constexpr int elsewhere = 0;  ///< `bodies` of another rank's branch
  static constexpr int above = -1;     ///< `bodies` of a cell above the branches

  Box box;        ///< tight round its bodies
  double radius;  ///< no body is farther from the centre of mass
  int first_body, bodies;
};

/// A box in which targets lie.
struct Region {
  Split<float> center;
  Vec3f half;

  /// `box`, grown by `margin` times its longest side and by the rounding of its centre.
  SLOSH_FN static Region around(const Box& box, double margin) {
    const Vec3d size = box.size();
    const double grown = margin * (greater(size.x, greater(size.y, size.z)) + 0x1p-34 * norm(box.center()));
    return {split(box.center()), (0.5 * size + Vec3d{grown, grown, grown}).as<float>()};
  }

  /// The squared distance to the point that lies at `offset` from the centre.
  SLOSH_FN float gap_squared(const Vec3f& offset) const {
    const Vec3f past{fabsf(offset.x) - half.x, fabsf(offset.y) - half.y, fabsf(offset.z) - half.z};
    const Vec3f twice{past.x + fabsf(past.x), past.y + fabsf(past.y), past.z + fabsf(past.z)};
    return 0.25F * dot(twice, twice);
  }
};

/// The bodies of one cell, which walk the tree together.
struct Group {
  /// Keeps unopened cells so far off that float offsets from the region's centre resolve their distance.
  static constexpr double margin = 0x1p-10;

  Region region;
  int first, count;
};

/// The kinds of node, in the order in which their moments become known.
enum class Tier { leaves, within_branches, elsewhere, above_branches };

struct TreeShape {
  int leaf_size;   ///< a cell with more bodies is divided
  int group_size;  ///< groups are the largest cells with no more; at least `leaf_size`
  double opening_angle;
};

/// A binary tree of the cells that keys define, without those that have one empty half. Node 0 is the root.
/// First come the nodes down to the branches of all ranks, then those within this rank's branches, level by
/// level, and last those that other ranks have sent.
class Tree {
 public:
  /// Each bit of a key is a level, and bodies with equal keys are halved up to 32 times more.
  static constexpr int most_levels = MortonKey::bits + 32;

  explicit Tree(Buffer<Source>& sources) : sources_(sources) {}

  /// Builds this rank's branches, with their moments and groups. If the groups are the leaves, as for the
  /// direct sum, the cells above them get no moments.
  void build(const AssignedBodies& bodies, const std::vector<Branch>& branches, int rank,
             const TreeShape& shape);
  /// Gives every rank the moments of all branches and of the cells above them. Collective.
  void share_top(const Communicator& comm);
  /// Makes room for other ranks' nodes and sources, after this rank's own.
  void make_room(const AssignedBodies& bodies, int nodes, int sources);

  /// The branches [begin, end) under a node at the top. With one, the node is that branch.
  struct TopCell {
    int begin, end;
    bool is_branch() const { return end - begin == 1; }
  };
  const std::vector<TopCell>& top() const { return top_; }

  // In device memory.
  Node* nodes() const { return nodes_.data(); }
  const Extent* extents() const { return extents_.data(); }
  Source* sources() const { return sources_.data(); }
  const Group* groups() const { return groups_.data(); }  ///< in key order

  int own_nodes() const { return levels_.back(); }
  int own_sources() const { return own_sources_; }
  int group_count() const { return group_count_; }

 private:
  void build_top(const std::vector<Branch>& branches, int rank);
  /// From the last of `levels` up.
  void sum_levels(const std::vector<int>& levels, Tier tier) const;

  Buffer<Source>& sources_;
  TreeShape shape_{};
  std::vector<TopCell> top_;
  std::vector<int> top_levels_;  ///< the first node of each level of the top, and the end
  std::vector<int> levels_;      ///< likewise, with all of the top as the first level
  int own_sources_ = 0;
  int group_count_ = 0;
  Buffer<Node> nodes_{"tree_nodes"};
  Buffer<Extent> extents_{"tree_extents"};
  Buffer<Group> groups_{"tree_groups"};
  Buffer<int> group_starts_{"group_starts"};  ///< by body: the node of the group that starts there, or -1
};

}  // namespace slosh
