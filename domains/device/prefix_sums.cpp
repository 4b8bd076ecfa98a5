#include "domains/device/prefix_sums.hpp"

namespace slosh {

int* PrefixSums::zeros(int count) {
  group_count_ = count / Group::size + 1;
  fill_with(groups_.reserve(group_count_), group_count_, Group{});
  return data();
}

void PrefixSums::accumulate() {
  Group* groups = groups_.data();
  Kokkos::parallel_scan(
      "accumulate_counts", indices(group_count_), KOKKOS_LAMBDA(int which, int& sum, bool final) {
        Group group = groups[which];
        for (int& count : group.of) {
          const int before = sum;
          sum += count;
          count = before;
        }
        if (final) groups[which] = group;
      });
}

}  // namespace slosh
