#include "gravity/solver/tree.hpp"

#include "domains/messages/gather_records.hpp"
#include "gravity/solver/extend.hpp"
#include "gravity/solver/moments.hpp"

namespace slosh {
namespace {

/// Marks a body that starts a cell inside a group.
constexpr int within_group = INT32_MAX;

void write_sources(const AssignedBodies& bodies, Source* sources) {
  for_each_index(
      "write_sources", bodies.count, KOKKOS_LAMBDA(int i) {
        const PointMass body = bodies[i];
        sources[i] = {split(body.position), static_cast<float>(body.mass)};
      });
}

/// Gives children, from `end` on, to those of the nodes [begin, end) that need them. Gives their number.
int divide_level(const KeyedRow* entries, const TreeShape& shape, int begin, int end, Node* nodes,
                 Extent* extents, int* group_starts) {
  int children = 0;
  Kokkos::parallel_scan(
      "divide_level", indices(end - begin),
      KOKKOS_LAMBDA(int i, int& before, bool final) {
        const int node = begin + i;
        const int first = extents[node].first_body;
        const int count = extents[node].bodies;
        const bool divided = count > shape.leaf_size;
        if (final && count > 0) {
          if (count <= shape.group_size && group_starts[first] < 0) group_starts[first] = node;
          nodes[node].first = divided ? end + before : first;
          nodes[node].sources = divided ? 0 : count;
        }
        if (final && divided) {
          const int middle = split_point(entries, first, first + count);
          extents[end + before] = {{}, 0, first, middle - first};
          extents[end + before + 1] = {{}, 0, middle, first + count - middle};
          if (count <= shape.group_size) group_starts[middle] = within_group;
        }
        if (divided) before += 2;
      },
      children);
  return children;
}

SLOSH_FN Tier tier_of(const Node& node, const Extent& extent) {
  if (extent.bodies == Extent::above) return Tier::above_branches;
  if (extent.bodies == Extent::elsewhere) return Tier::elsewhere;
  return node.sources > 0 ? Tier::leaves : Tier::within_branches;
}

/// Works out those of the nodes [begin, end) that are in `tier`, from their children or sources. One kernel
/// serves all tiers, so that a cell's bits do not depend on where the branches begin.
void sum_nodes(int begin, int end, Tier tier, double opening_angle, Node* nodes, Extent* extents,
               const Source* sources) {
  for_each_index(
      "sum_nodes", end - begin, KOKKOS_LAMBDA(int i) {
        Node& node = nodes[begin + i];
        Extent& extent = extents[begin + i];
        if (tier_of(node, extent) != tier) return;
        if (node.sources > 0) {
          sum_parts(SourceParts{sources + node.first}, node.sources, node, extent);
        } else {
          sum_parts(ChildParts{nodes + node.first, extents + node.first}, 2, node, extent);
        }
        // The excess keeps a cell from acting on its own bodies; the floor keeps r^-5 within a float's range.
        const double reach = greater(1.001 * extent.radius, 4 * Frame::tick) / opening_angle;
        node.opening_radius_squared = static_cast<float>(reach * reach);
      });
}

int list_groups(const int* group_starts, int bodies, const Extent* extents, Group* groups) {
  int count = 0;
  Kokkos::parallel_scan(
      "list_groups", indices(bodies),
      KOKKOS_LAMBDA(int body, int& before, bool final) {
        const int node = group_starts[body];
        if (node < 0 || node == within_group) return;
        if (final)
          groups[before] = {Region::around(extents[node].box, Group::margin), body, extents[node].bodies};
        ++before;
      },
      count);
  return count;
}

}  // namespace

void Tree::build_top(const std::vector<Branch>& branches, int rank) {
  std::vector<int> first_body{0};
  for (const Branch& branch : branches) {
    first_body.push_back(first_body.back() +
                         (branch.assigned_rank == rank ? static_cast<int>(branch.count) : 0));
  }

  top_ = {{0, static_cast<int>(branches.size())}};
  top_levels_ = {0, 1};
  std::vector<Node> nodes;
  std::vector<Extent> extents;
  for (int node = 0; node < static_cast<int>(top_.size()); ++node) {
    if (node == top_levels_.back()) top_levels_.push_back(static_cast<int>(top_.size()));
    const auto [begin, end] = top_[node];
    nodes.emplace_back().first = static_cast<int>(top_.size());
    if (top_[node].is_branch()) {
      extents.push_back({{}, 0, first_body[begin], first_body[end] - first_body[begin]});
      continue;
    }
    extents.push_back({{}, 0, 0, Extent::above});
    const int middle = split_point(branches.data(), begin, end);
    top_.push_back({begin, middle});
    top_.push_back({middle, end});
  }
  nodes_.assign(nodes);
  extents_.assign(extents);
}

void Tree::build(const AssignedBodies& bodies, const std::vector<Branch>& branches, int rank,
                 const TreeShape& shape) {
  shape_ = shape;
  own_sources_ = bodies.count;
  write_sources(bodies, sources_.reserve(bodies.count));
  fill_with(group_starts_.reserve(bodies.count), bodies.count, -1);
  build_top(branches, rank);

  levels_ = {0};
  for (int begin = 0, end = static_cast<int>(top_.size()); begin < end;) {
    levels_.push_back(end);
    const int most = end + 2 * (end - begin);
    const int children = divide_level(bodies.entries, shape, begin, end, extend(nodes_, end, most),
                                      extend(extents_, end, most), group_starts_.data());
    begin = std::exchange(end, end + children);
  }
  sum_levels({0, own_nodes()}, Tier::leaves);
  if (shape.group_size > shape.leaf_size) sum_levels(levels_, Tier::within_branches);
  const int most_groups = (own_nodes() + 1) / 2;  // the leaves
  group_count_ = list_groups(group_starts_.data(), own_sources_, extents(), groups_.reserve(most_groups));
}

void Tree::share_top(const Communicator& comm) {
  if (comm.size() == 1) return;
  std::vector<Node> top_nodes = to_host(nodes(), top_.size());
  std::vector<Extent> top_extents = to_host(extents(), top_.size());

  std::vector<Node> all_nodes(top_.size());
  std::vector<Extent> all_extents(top_.size());
  for (std::size_t node = 0; node < top_.size(); ++node) {
    if (top_extents[node].bodies <= 0) continue;
    all_nodes[node] = top_nodes[node];
    all_extents[node] = top_extents[node];
  }
  gather_records(comm, all_nodes);
  gather_records(comm, all_extents);
  for (std::size_t node = 0; node < top_.size(); ++node) {
    if (top_extents[node].bodies != Extent::elsewhere) continue;
    top_nodes[node] = all_nodes[node];
    top_nodes[node].opening_radius_squared = 0;  // nothing opens it, unless its rank sends what is inside
    top_extents[node] = {all_extents[node].box, all_extents[node].radius, 0, Extent::elsewhere};
  }
  nodes_.assign(top_nodes);
  extents_.assign(top_extents);
  sum_levels(top_levels_, Tier::above_branches);
}

void Tree::sum_levels(const std::vector<int>& levels, Tier tier) const {
  for (std::size_t level = levels.size() - 1; level > 0; --level) {
    sum_nodes(levels[level - 1], levels[level], tier, shape_.opening_angle, nodes(), extents_.data(),
              sources());
  }
}

void Tree::make_room(const AssignedBodies& bodies, int nodes, int sources) {
  extend(nodes_, own_nodes(), own_nodes() + nodes);
  // Writing the sources again spares the memory that copying them would take.
  const std::size_t count = own_sources_ + sources;
  if (count > sources_.capacity()) write_sources(bodies, sources_.reserve(count));
}

}  // namespace slosh
