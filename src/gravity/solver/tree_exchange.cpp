#include "gravity/solver/tree_exchange.hpp"

#include <algorithm>
#include <map>

namespace slosh {
namespace {

/// A node in a message. Its `first` counts from the start of the message of nodes, or of that of sources.
struct SentNode {
  Node node;
  int branch_node;  ///< for the root of a branch, its place at the top of every rank's tree; otherwise -1
};

/// A number of nodes and one of sources.
struct TreeSize {
  int nodes = 0, sources = 0;

  SLOSH_FN TreeSize operator+(const TreeSize& b) const { return {nodes + b.nodes, sources + b.sources}; }
};

/// One of this rank's branches, and the regions of another rank's branches that may open it.
struct BranchExport {
  int rank;
  int node;
  int first_region, regions;
  TreeSize message_start;  ///< in the send buffers
  TreeSize start;          ///< in the message
};

/// Holds the region of every group within `box`, with room for rounding.
Region region_of_branch(const Box& box) { return Region::around(box, 2 * Group::margin); }

SLOSH_FN bool may_open(const Region& region, const Node& node) {
  constexpr float rounding_margin = 1.001F;  // a walk must never open what was not sent
  return region.gap_squared(node.center - region.center) < rounding_margin * node.opening_radius_squared;
}

/// By rising rank.
std::vector<BranchExport> plan_exports(const Tree& tree, const std::vector<Branch>& branches, int rank,
                                       std::vector<Region>& regions) {
  const std::vector<Tree::TopCell>& top = tree.top();
  const std::vector<Node> nodes = to_host(tree.nodes(), top.size());
  std::vector<Region> top_regions;
  for (const Extent& extent : to_host(tree.extents(), top.size())) {
    top_regions.push_back(region_of_branch(extent.box));
  }

  std::vector<BranchExport> exports;
  for (int mine = 0; mine < static_cast<int>(top.size()); ++mine) {
    if (!top[mine].is_branch() || branches[top[mine].begin].assigned_rank != rank) continue;
    std::map<int, std::vector<Region>> openers;
    for (std::vector<int> pending{0}; !pending.empty();) {
      const int other = pending.back();
      pending.pop_back();
      if (!may_open(top_regions[other], nodes[mine])) continue;
      if (!top[other].is_branch()) {
        pending.insert(pending.end(), {nodes[other].first, nodes[other].first + 1});
      } else if (const int assigned_rank = branches[top[other].begin].assigned_rank; assigned_rank != rank) {
        openers[assigned_rank].push_back(top_regions[other]);
      }
    }
    for (const auto& [assigned_rank, near] : openers) {
      exports.push_back(
          {assigned_rank, mine, static_cast<int>(regions.size()), static_cast<int>(near.size()), {}, {}});
      regions.insert(regions.end(), near.begin(), near.end());
    }
  }
  std::stable_sort(exports.begin(), exports.end(),
                   [](const BranchExport& a, const BranchExport& b) { return a.rank < b.rank; });
  return exports;
}

/// Goes through the part of its branch that each export needs, and notes its size. Given send buffers, also
/// copies it there.
void pack_exports(const Tree& tree, const BranchExport* exports, int count, const Region* regions,
                  TreeSize* sizes, SentNode* sent_nodes, Source* sent_sources) {
  const Node* nodes = tree.nodes();
  const Source* sources = tree.sources();
  for_each_index(
      "pack_exports", count, KOKKOS_LAMBDA(int index) {
        const BranchExport branch = exports[index];
        struct Visit {
          int node, place;
        };
        Visit pending[Tree::most_levels] = {{branch.node, branch.start.nodes}};
        TreeSize next = branch.start + TreeSize{1, 0};
        for (int waiting = 1; waiting > 0;) {
          const Visit visit = pending[--waiting];
          const Node& node = nodes[visit.node];
          bool opened = false;
          for (int i = 0; i < branch.regions && !opened; ++i)
            opened = may_open(regions[branch.first_region + i], node);

          if (sent_nodes != nullptr) {
            SentNode sent{node, visit.node == branch.node ? branch.node : -1};
            sent.node.first = node.sources > 0 ? next.sources : next.nodes;
            if (!opened) sent.node.opening_radius_squared = 0;
            sent_nodes[branch.message_start.nodes + visit.place] = sent;
            for (int i = 0; opened && i < node.sources; ++i) {
              sent_sources[branch.message_start.sources + next.sources + i] = sources[node.first + i];
            }
          }
          if (!opened) continue;
          next.sources += node.sources;
          for (int child = 0; node.sources == 0 && child < 2; ++child)
            pending[waiting++] = {node.first + child, next.nodes++};
        }
        sizes[index] = {next.nodes - branch.start.nodes, next.sources - branch.start.sources};
      });
}

/// Gives each export its place in the send buffers, and each rank a message of nodes and one of sources.
void lay_out(std::vector<BranchExport>& exports, const std::vector<TreeSize>& sizes, Messages& nodes,
             Messages& sources) {
  TreeSize total, message_start;
  for (std::size_t i = 0; i < exports.size(); ++i) {
    if (nodes.empty() || nodes.back().rank != exports[i].rank) {
      nodes.push_back({exports[i].rank, 0});
      sources.push_back({exports[i].rank, 0});
      message_start = total;
    }
    exports[i].message_start = message_start;
    exports[i].start = {nodes.back().rows, sources.back().rows};
    nodes.back().rows += sizes[i].nodes;
    sources.back().rows += sizes[i].sources;
    total = total + sizes[i];
  }
}

/// Appends what has arrived to the tree, and links it to the top. `message_starts` ends with the total.
void append_imported(const Tree& tree, const std::vector<TreeSize>& message_starts,
                     const SentNode* sent_nodes, const Source* sent_sources) {
  const TreeSize total = message_starts.back();
  const TreeSize own{tree.own_nodes(), tree.own_sources()};
  Node* nodes = tree.nodes();
  Source* sources = tree.sources();
  Buffer<TreeSize> buffer("message_starts");
  const TreeSize* starts = buffer.assign(message_starts);
  const int messages = static_cast<int>(message_starts.size());

  for_each_index(
      "import_nodes", total.nodes, KOKKOS_LAMBDA(int i) {
        const TreeSize start =
            own + starts[partition_index(0, messages, [&](int p) { return starts[p].nodes <= i; }) - 1];
        SentNode sent = sent_nodes[i];
        sent.node.first += sent.node.sources > 0 ? start.sources : start.nodes;
        nodes[sent.branch_node >= 0 ? sent.branch_node : own.nodes + i] = sent.node;
      });
  for_each_index(
      "import_sources", total.sources, KOKKOS_LAMBDA(int i) { sources[own.sources + i] = sent_sources[i]; });
  wait_for_device();
}

}  // namespace

void TreeExchange::complete(Tree& tree, const AssignedBodies& bodies, const std::vector<Branch>& branches) {
  if (comm_.size() == 1) return;
  tree.share_top(comm_);

  std::vector<Region> near;
  std::vector<BranchExport> exports = plan_exports(tree, branches, comm_.rank(), near);
  const int count = static_cast<int>(exports.size());
  Buffer<BranchExport> export_buffer("branch_exports");
  Buffer<Region> regions("export_regions");
  Buffer<TreeSize> sizes("export_sizes");
  pack_exports(tree, export_buffer.assign(exports), count, regions.assign(near), sizes.reserve(count),
               nullptr, nullptr);

  Messages nodes_out, sources_out;
  lay_out(exports, to_host(sizes.data(), count), nodes_out, sources_out);
  const Messages nodes_in = discover_senders(comm_, nodes_out);
  const Messages sources_in = discover_senders(comm_, sources_out);
  nodes_.plan(nodes_out, nodes_in);
  sources_.plan(sources_out, sources_in);
  pack_exports(tree, export_buffer.assign(exports), count, regions.data(), sizes.data(),
               reinterpret_cast<SentNode*>(nodes_.send_buffer(sizeof(SentNode))),
               reinterpret_cast<Source*>(sources_.send_buffer(sizeof(Source))));
  nodes_.send();
  sources_.send();

  std::vector<TreeSize> message_starts{{}};
  for (std::size_t i = 0; i < nodes_in.size(); ++i) {
    message_starts.push_back(message_starts.back() + TreeSize{nodes_in[i].rows, sources_in[i].rows});
  }
  tree.make_room(bodies, nodes_.incoming_rows(), sources_.incoming_rows());
  const auto* sent_nodes = reinterpret_cast<const SentNode*>(nodes_.receive());
  append_imported(tree, message_starts, sent_nodes, reinterpret_cast<const Source*>(sources_.receive()));
}

}  // namespace slosh
