#pragma once

#include <span>
#include <vector>

#include "domains/box.hpp"
#include "domains/communicator.hpp"

namespace slosh {

/// A plane that divides a range of ranks: those in its lower half lie below `position` along `axis`.
struct Cut {
  double position = 0;
  int axis = 0;

  bool operator==(const Cut&) const = default;
};

/// The rank whose box holds `point`. `cuts` is `Partition::cuts()`, in host or device memory.
SLOSH_FN int owner_of(const Vec3d& point, const Cut* cuts, int ranks) {
  int first = 0;
  int end = ranks;
  while (end - first > 1) {
    const int middle = (first + end) / 2;
    (point[cuts[middle].axis] < cuts[middle].position ? end : first) = middle;
  }
  return first;
}

/// A k-d tree that gives each rank a box of space. The boxes tile all of space, and some may be empty.
class Partition {
 public:
  /// Cuts space so that the boxes hold equal shares of all ranks' `sample` points together. Collective.
  Partition(const Communicator& comm, std::span<const Vec3d> sample);

  int ranks() const { return static_cast<int>(cuts_.size()); }
  /// The cut of the ranks [first, end) is at index (first + end) / 2.
  const std::vector<Cut>& cuts() const { return cuts_; }

  Box box(int rank) const;
  /// The ranks whose boxes meet `region`, in rising order.
  std::vector<int> ranks_in(const Box& region) const;

 private:
  std::vector<Cut> cuts_;
};

}  // namespace slosh
