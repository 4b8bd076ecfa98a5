#include "gravity/tree_exchange.hpp"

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
struct Amount {
  int nodes = 0, sources = 0;

  SLOSH_FN Amount operator+(const Amount& b) const { return {nodes + b.nodes, sources + b.sources}; }
};

/// One of this rank's branches, and the regions of another rank's branches that may open it.
struct Order {
  int rank;
  int node;
  int first_region, regions;
  Amount parcel_start;  ///< in the outboxes
  Amount start;         ///< in the message
};

/// Holds the region of every group within `box`, with room for rounding.
Region region_of_branch(const Box& box) { return Region::around(box, 2 * Group::margin); }

SLOSH_FN bool may_open(const Region& region, const Node& node) {
  return region.gap_squared(node.center - region.center) < 1.001F * node.reach_squared;
}

/// By rising rank.
std::vector<Order> take_orders(const Tree& tree, const std::vector<Branch>& branches, int rank,
                               std::vector<Region>& regions) {
  const std::vector<Tree::TopCell>& top = tree.top();
  const std::vector<Node> nodes = to_host(tree.nodes(), top.size());
  std::vector<Region> top_regions;
  for (const Extent& extent : to_host(tree.extents(), top.size())) {
    top_regions.push_back(region_of_branch(extent.box));
  }

  std::vector<Order> orders;
  for (int mine = 0; mine < static_cast<int>(top.size()); ++mine) {
    if (!top[mine].is_branch() || branches[top[mine].begin].holder != rank) continue;
    std::map<int, std::vector<Region>> openers;
    for (std::vector<int> pending{0}; !pending.empty();) {
      const int other = pending.back();
      pending.pop_back();
      if (!may_open(top_regions[other], nodes[mine])) continue;
      if (!top[other].is_branch()) {
        pending.insert(pending.end(), {nodes[other].first, nodes[other].first + 1});
      } else if (const int holder = branches[top[other].begin].holder; holder != rank) {
        openers[holder].push_back(top_regions[other]);
      }
    }
    for (const auto& [holder, near] : openers) {
      orders.push_back(
          {holder, mine, static_cast<int>(regions.size()), static_cast<int>(near.size()), {}, {}});
      regions.insert(regions.end(), near.begin(), near.end());
    }
  }
  std::stable_sort(orders.begin(), orders.end(),
                   [](const Order& a, const Order& b) { return a.rank < b.rank; });
  return orders;
}

/// Goes through the part of its branch that each order needs, and notes its size. Given outboxes, also copies
/// it there.
void fill_orders(const Tree& tree, const Order* orders, int count, const Region* regions, Amount* sizes,
                 SentNode* sent_nodes, Source* sent_sources) {
  const Node* nodes = tree.nodes();
  const Source* sources = tree.sources();
  for_each_index(
      "fill_orders", count, KOKKOS_LAMBDA(int index) {
        const Order order = orders[index];
        struct Visit {
          int node, place;
        };
        Visit pending[Tree::most_levels] = {{order.node, order.start.nodes}};
        Amount next = order.start + Amount{1, 0};
        for (int waiting = 1; waiting > 0;) {
          const Visit visit = pending[--waiting];
          const Node& node = nodes[visit.node];
          bool opened = false;
          for (int i = 0; i < order.regions && !opened; ++i)
            opened = may_open(regions[order.first_region + i], node);

          if (sent_nodes != nullptr) {
            SentNode sent{node, visit.node == order.node ? order.node : -1};
            sent.node.first = node.sources > 0 ? next.sources : next.nodes;
            if (!opened) sent.node.reach_squared = 0;
            sent_nodes[order.parcel_start.nodes + visit.place] = sent;
            for (int i = 0; opened && i < node.sources; ++i) {
              sent_sources[order.parcel_start.sources + next.sources + i] = sources[node.first + i];
            }
          }
          if (!opened) continue;
          next.sources += node.sources;
          for (int child = 0; node.sources == 0 && child < 2; ++child)
            pending[waiting++] = {node.first + child, next.nodes++};
        }
        sizes[index] = {next.nodes - order.start.nodes, next.sources - order.start.sources};
      });
}

/// Gives each order its place in the outboxes, and each rank a message of nodes and one of sources.
void lay_out(std::vector<Order>& orders, const std::vector<Amount>& sizes, Messages& nodes,
             Messages& sources) {
  Amount total, parcel_start;
  for (std::size_t i = 0; i < orders.size(); ++i) {
    if (nodes.empty() || nodes.back().rank != orders[i].rank) {
      nodes.push_back({orders[i].rank, 0});
      sources.push_back({orders[i].rank, 0});
      parcel_start = total;
    }
    orders[i].parcel_start = parcel_start;
    orders[i].start = {nodes.back().rows, sources.back().rows};
    nodes.back().rows += sizes[i].nodes;
    sources.back().rows += sizes[i].sources;
    total = total + sizes[i];
  }
}

/// Appends what has arrived to the tree, and links it to the top. `parcel_starts` ends with the total.
void graft(const Tree& tree, const std::vector<Amount>& parcel_starts, const SentNode* sent_nodes,
           const Source* sent_sources) {
  const Amount total = parcel_starts.back();
  const Amount own{tree.own_nodes(), tree.own_sources()};
  Node* nodes = tree.nodes();
  Source* sources = tree.sources();
  Buffer<Amount> buffer("parcel_starts");
  const Amount* starts = buffer.assign(parcel_starts);
  const int messages = static_cast<int>(parcel_starts.size());

  for_each_index(
      "graft_nodes", total.nodes, KOKKOS_LAMBDA(int i) {
        const Amount start =
            own + starts[first_failing(0, messages, [&](int p) { return starts[p].nodes <= i; }) - 1];
        SentNode sent = sent_nodes[i];
        sent.node.first += sent.node.sources > 0 ? start.sources : start.nodes;
        nodes[sent.branch_node >= 0 ? sent.branch_node : own.nodes + i] = sent.node;
      });
  for_each_index(
      "graft_sources", total.sources, KOKKOS_LAMBDA(int i) { sources[own.sources + i] = sent_sources[i]; });
  wait_for_device();
}

}  // namespace

void TreeExchange::complete(Tree& tree, const HeldBodies& bodies, const std::vector<Branch>& branches) {
  if (comm_.size() == 1) return;
  tree.share_top(comm_);

  std::vector<Region> near;
  std::vector<Order> orders = take_orders(tree, branches, comm_.rank(), near);
  const int count = static_cast<int>(orders.size());
  Buffer<Order> order_buffer("tree_orders");
  Buffer<Region> regions("order_regions");
  Buffer<Amount> sizes("order_sizes");
  fill_orders(tree, order_buffer.assign(orders), count, regions.assign(near), sizes.reserve(count), nullptr,
              nullptr);

  Messages nodes_out, sources_out;
  lay_out(orders, to_host(sizes.data(), count), nodes_out, sources_out);
  const Messages nodes_in = discover_senders(comm_, nodes_out);
  const Messages sources_in = discover_senders(comm_, sources_out);
  nodes_.plan(nodes_out, nodes_in);
  sources_.plan(sources_out, sources_in);
  fill_orders(tree, order_buffer.assign(orders), count, regions.data(), sizes.data(),
              reinterpret_cast<SentNode*>(nodes_.send_buffer(sizeof(SentNode))),
              reinterpret_cast<Source*>(sources_.send_buffer(sizeof(Source))));
  nodes_.send();
  sources_.send();

  std::vector<Amount> parcel_starts{{}};
  for (std::size_t i = 0; i < nodes_in.size(); ++i) {
    parcel_starts.push_back(parcel_starts.back() + Amount{nodes_in[i].rows, sources_in[i].rows});
  }
  tree.make_room(bodies, nodes_.incoming_rows(), sources_.incoming_rows());
  const auto* sent_nodes = reinterpret_cast<const SentNode*>(nodes_.receive());
  graft(tree, parcel_starts, sent_nodes, reinterpret_cast<const Source*>(sources_.receive()));
}

}  // namespace slosh
