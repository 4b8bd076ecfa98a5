#include "domains/decomposition/partition.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>

namespace slosh {
namespace {

/// The ranks [first, end), and this rank's sample points in their box.
struct Node {
  int first;
  int end;
  std::span<Vec3d> points;

  int middle() const { return (first + end) / 2; }
};

constexpr std::uint64_t sign_bit = std::uint64_t{1} << 63;

/// Maps reals to integers of the same order, so that a median can be found digit by digit however far
/// outliers lie.
std::uint64_t key_of(double value) {
  const auto bits = std::bit_cast<std::uint64_t>(value);
  return (bits & sign_bit) != 0 ? ~bits : bits | sign_bit;
}

double value_of(std::uint64_t key) {
  return std::bit_cast<double>((key & sign_bit) != 0 ? key ^ sign_bit : ~key);
}

/// Sets the axis of each node's cut to that of its widest spread, and gives the nodes' global counts.
std::vector<double> choose_axes(const Communicator& comm, const std::vector<Node>& nodes,
                                std::vector<Cut>& cuts) {
  constexpr std::size_t moments = 7;  // the count, then the sums and the sums of squares by axis
  // Particles are stored in rows along x, so a cut across x mixes the most ghosts in with them.
  constexpr std::array preference{0.8, 0.95, 1.0};

  std::vector<double> sums(nodes.size() * moments);
  for (std::size_t n = 0; n < nodes.size(); ++n) {
    double* sum = &sums[n * moments];
    for (const Vec3d& point : nodes[n].points) {
      sum[0] += 1;
      for (int axis = 0; axis < 3; ++axis) {
        sum[1 + axis] += point[axis];
        sum[4 + axis] += point[axis] * point[axis];
      }
    }
  }
  comm.sum(sums);

  std::vector<double> axes(nodes.size());
  std::vector<double> counts(nodes.size());
  for (std::size_t n = 0; n < nodes.size(); ++n) {
    const double* sum = &sums[n * moments];
    counts[n] = sum[0];
    std::array<double, 3> spread{};
    for (int axis = 0; axis < 3; ++axis) {
      spread[axis] = preference[axis] * (sum[4 + axis] * sum[0] - sum[1 + axis] * sum[1 + axis]);
    }
    axes[n] = static_cast<double>(std::ranges::max_element(spread) - spread.begin());
  }
  comm.max(axes);  // MPI does not promise every rank the same rounding of a sum
  for (std::size_t n = 0; n < nodes.size(); ++n) cuts[nodes[n].middle()].axis = static_cast<int>(axes[n]);
  return counts;
}

/// Sets the position of each node's cut, by a radix selection over all ranks.
void choose_positions(const Communicator& comm, const std::vector<Node>& nodes,
                      const std::vector<double>& counts, std::vector<Cut>& cuts) {
  constexpr int digit_bits = 4;
  constexpr std::size_t digits = 1U << digit_bits;
  constexpr int last_shift = 16;  // the bits below this one are too fine to matter

  std::vector<std::uint64_t> prefixes(nodes.size());
  std::vector<double> missing(nodes.size());  // points that still have to go below the cut
  for (std::size_t n = 0; n < nodes.size(); ++n) {
    missing[n] = counts[n] * (nodes[n].middle() - nodes[n].first) / (nodes[n].end - nodes[n].first);
  }

  for (int shift = 64 - digit_bits; shift >= last_shift; shift -= digit_bits) {
    std::vector<std::int64_t> histograms(nodes.size() * digits);
    for (std::size_t n = 0; n < nodes.size(); ++n) {
      const int axis = cuts[nodes[n].middle()].axis;
      for (const Vec3d& point : nodes[n].points) {
        const std::uint64_t digit = (key_of(point[axis]) ^ prefixes[n]) >> shift;
        if (digit < digits) ++histograms[n * digits + digit];
      }
    }
    comm.sum(histograms);

    for (std::size_t n = 0; n < nodes.size(); ++n) {
      std::uint64_t digit = 0;
      const auto in_digit = [&] { return static_cast<double>(histograms[n * digits + digit]); };
      for (; digit + 1 < digits && in_digit() <= missing[n]; ++digit) missing[n] -= in_digit();
      // Points that tie, as on a lattice, go together to the side that leaves the smaller error.
      if (shift == last_shift && missing[n] > in_digit() / 2) ++digit;
      prefixes[n] += digit << shift;
    }
  }
  for (std::size_t n = 0; n < nodes.size(); ++n) {
    cuts[nodes[n].middle()].position = counts[n] > 0 ? value_of(prefixes[n]) : 0;
  }
}

/// Moves each cut to the middle of the gap that it lies in, so that the first step does not carry a whole
/// plane of a lattice across it.
void center_in_gaps(const Communicator& comm, const std::vector<Node>& nodes, std::vector<Cut>& cuts) {
  std::vector<double> edges(2 * nodes.size(), -HUGE_VAL);  // the highest below, and minus the lowest above
  for (std::size_t n = 0; n < nodes.size(); ++n) {
    const Cut& cut = cuts[nodes[n].middle()];
    for (const Vec3d& point : nodes[n].points) {
      const bool below = point[cut.axis] < cut.position;
      double& edge = edges[2 * n + (below ? 0 : 1)];
      edge = std::max(edge, below ? point[cut.axis] : -point[cut.axis]);
    }
  }
  comm.max(edges);
  for (std::size_t n = 0; n < nodes.size(); ++n) {
    const double middle = (edges[2 * n] - edges[2 * n + 1]) / 2;
    if (std::isfinite(middle)) cuts[nodes[n].middle()].position = middle;
  }
}

void collect_ranks(const std::vector<Cut>& cuts, int first, int end, const Box& region,
                   std::vector<int>& ranks) {
  if (end - first == 1) {
    ranks.push_back(first);
    return;
  }
  const int middle = (first + end) / 2;
  const Cut& cut = cuts[middle];
  if (region.min[cut.axis] < cut.position) collect_ranks(cuts, first, middle, region, ranks);
  if (region.max[cut.axis] >= cut.position) collect_ranks(cuts, middle, end, region, ranks);
}

}  // namespace

Partition::Partition(const Communicator& comm, std::span<const Vec3d> sample) : cuts_(comm.size()) {
  std::vector<Vec3d> points(sample.begin(), sample.end());
  std::vector<Node> level;
  if (ranks() > 1) level.push_back({0, ranks(), points});

  while (!level.empty()) {
    choose_positions(comm, level, choose_axes(comm, level, cuts_), cuts_);
    center_in_gaps(comm, level, cuts_);
    std::vector<Node> next;
    for (const Node& node : level) {
      const Cut cut = cuts_[node.middle()];
      const auto upper = std::partition(node.points.begin(), node.points.end(),
                                        [&](const Vec3d& point) { return point[cut.axis] < cut.position; });
      if (node.middle() - node.first > 1)
        next.push_back({node.first, node.middle(), {node.points.begin(), upper}});
      if (node.end - node.middle() > 1) next.push_back({node.middle(), node.end, {upper, node.points.end()}});
    }
    level = std::move(next);
  }
}

Box Partition::box(int rank) const {
  Box box = Box::everything();
  for (int first = 0, end = ranks(); end - first > 1;) {
    const int middle = (first + end) / 2;
    const Cut& cut = cuts_[middle];
    if (rank < middle) {
      box.max[cut.axis] = std::min(box.max[cut.axis], cut.position);
      end = middle;
    } else {
      box.min[cut.axis] = std::max(box.min[cut.axis], cut.position);
      first = middle;
    }
  }
  return box;
}

std::vector<int> Partition::ranks_in(const Box& region) const {
  std::vector<int> ranks;
  collect_ranks(cuts_, 0, this->ranks(), region, ranks);
  return ranks;
}

}  // namespace slosh
