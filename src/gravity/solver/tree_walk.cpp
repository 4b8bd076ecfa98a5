#include "gravity/solver/tree_walk.hpp"

namespace slosh {
namespace {

/// The threads that share a group: a warp, whose threads all visit the same nodes and so never diverge.
constexpr int group_threads = warp_size;
constexpr int pack_stride = group_threads * lanes;
constexpr int most_packs = walk_group_size / pack_stride;

using Teams =
    Kokkos::TeamPolicy<Device, Kokkos::Schedule<Kokkos::Dynamic>, Kokkos::LaunchBounds<group_threads, 16>>;

/// A node after one group's opening test.
struct alignas(16) TestedNode {
  static constexpr int distant = -1;

  int sources;  ///< as in Node, or `distant` if it stays unopened
  int first;
  float mass;
  Vec3f offset;  ///< from the centre of the group's region
  Quadrupole moments;
};

SLOSH_FN TestedNode test_node(const Node& node, const Region& region) {
  const Vec3f offset = node.center - region.center;
  const bool is_distant = region.gap_squared(offset) >= node.opening_radius_squared;
  // Without a branch, which a CPU would often mispredict.
  return {node.sources | (static_cast<int>(is_distant) * TestedNode::distant), node.first, node.mass, offset,
          node.moments};
}

/// What a group's threads share. They test a batch of pending nodes in parallel, and then all interact
/// with each.
struct WalkStack {
  static constexpr int batch = 32;  ///< sets the order of the sums, so it is one number for all back ends
  /// With more pending nodes than this they go one by one, which adds at most one for each level of the tree.
  static constexpr int crowded = 768;

  TestedNode tested[batch];
  int pending[crowded + batch + Tree::most_levels];
};

/// One thread's share of a group's bodies.
class Walker {
 public:
  SLOSH_FN Walker(const Group& group, int thread, const Source* sources, float softening_squared)
      : first_(group.first + thread * lanes),
        end_(group.first + group.count),
        packs_((group.count + pack_stride - 1) / pack_stride),
        softening_squared_(splat(softening_squared)) {
    for_each_pack([&](int p) {
      targets_[p] = Targets::load(sources, first_ + p * pack_stride, end_ - 1);
      offsets_[p] = targets_[p].position - splat(group.region.center);
    });
  }

  SLOSH_FN void interact_with_cell(const TestedNode cell) {
    for_each_pack([&](int p) {
      add_cell(sums_[p], splat(cell.offset) - offsets_[p], cell.mass, cell.moments, softening_squared_);
    });
  }

  SLOSH_FN void interact_with_sources(const Source* sources, int first, int count) {
    for_each_pack([&](int p) {
      Attraction<Real> sum = sums_[p];
      targets_[p].add_near(sum, sources + first, count, first, softening_squared_);
      sums_[p] = sum;
    });
  }

  SLOSH_FN void store_result(const AssignedBodies& bodies) {
    for_each_pack([&](int p) {
      const int first = first_ + p * pack_stride;
      for (int k = 0; k < lanes && first + k < end_; ++k)
        bodies.store_result(first + k, lane_of(sums_[p], k));
    });
  }

 private:
  template <class Work>
  SLOSH_FN void for_each_pack(const Work& work) const {
    SLOSH_UNROLL  // or a GPU could not keep the packs in registers
        for (int p = 0; p < most_packs; ++p) {
      if (p < packs_) work(p);
    }
  }

  int first_, end_, packs_;
  Real softening_squared_;
  Targets targets_[most_packs];
  Vector offsets_[most_packs];  ///< from the region's centre
  Attraction<Real> sums_[most_packs];
};

}  // namespace

void walk_tree(const Tree& tree, const AssignedBodies& bodies) {
  const Node* nodes = tree.nodes();
  const Source* sources = tree.sources();
  const Group* groups = tree.groups();
  const auto softening_squared = static_cast<float>(bodies.softening_squared);
  if (tree.group_count() == 0) return;
  const auto teams = Teams(tree.group_count(), group_threads)
                         .set_scratch_size(0, Kokkos::PerTeam(sizeof(WalkStack) + alignof(WalkStack)));
  Kokkos::parallel_for(
      "walk_tree", teams, KOKKOS_LAMBDA(const Teams::member_type& team) {
        const Group group = groups[team.league_rank()];
        const int thread = team.team_rank();
        auto& stack = *static_cast<WalkStack*>(
            team.team_shmem().get_shmem_aligned(sizeof(WalkStack), alignof(WalkStack)));
        Walker walker(group, thread, sources, softening_squared);

        if (thread == 0) stack.pending[0] = 0;
        for (int pending = 1; pending > 0;) {
          const int batch = pending > WalkStack::crowded ? 1 : lesser(pending, WalkStack::batch);
          pending -= batch;
          team.team_barrier();
          for (int i = thread; i < batch; i += group_threads) {
            stack.tested[i] = test_node(nodes[stack.pending[pending + i]], group.region);
          }
          team.team_barrier();
          for (int i = 0; i < batch; ++i) {
            const TestedNode& node = stack.tested[i];
            if (node.sources == TestedNode::distant) {
              walker.interact_with_cell(node);
            } else if (node.sources > 0) {
              walker.interact_with_sources(sources, node.first, node.sources);
            } else {
              for (int child = thread; child < 2; child += group_threads)
                stack.pending[pending + child] = node.first + child;
              pending += 2;
            }
          }
        }
        walker.store_result(bodies);
      });
}

}  // namespace slosh
