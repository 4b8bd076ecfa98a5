#pragma once

#include <numeric>

#include "domains/device/device.hpp"

namespace slosh {

/// One row on its way to one destination.
struct Export {
  int row;
  int destination;
};

/// Takes the destinations of one row from a routing kernel.
struct Dispatch {
  int row;
  int* next;        ///< by destination
  Export* exports;  ///< null while counting

  SLOSH_FN void operator()(int destination) const {
    const int place = Kokkos::atomic_fetch_add(&next[destination], 1);
    if (exports != nullptr) exports[place] = {row, destination};
  }
};

/// Groups rows by where they go. The order within a group is arbitrary.
class Router {
 public:
  /// `choose(row, dispatch)` calls `dispatch(d)` for each destination d of a row; it runs twice.
  /// Gives the number of exports to each destination.
  template <class Choose>
  std::vector<int> route(int rows, int destinations, const Choose& choose) {
    fill_with(next_.reserve(destinations), destinations, 0);
    dispatch_all(rows, choose, nullptr);
    std::vector<int> counts = to_host(next_.data(), destinations);

    std::vector<int> starts(destinations);
    std::exclusive_scan(counts.begin(), counts.end(), starts.begin(), 0);
    if (const int total = std::reduce(counts.begin(), counts.end()); total > 0) {
      next_.assign(starts);
      dispatch_all(rows, choose, exports_.reserve(total));
    }
    return counts;
  }

  /// In device memory, by rising destination.
  Export* exports() const { return exports_.data(); }

  template <class Choose>
  void dispatch_all(int rows, const Choose& choose, Export* exports) const {
    int* next = next_.data();
    for_each_index(
        "route", rows, KOKKOS_LAMBDA(int row) {
          choose(row, Dispatch{row, next, exports});
        });
  }

 private:
  Buffer<int> next_{"route_counts"};
  Buffer<Export> exports_{"exports"};
};

}  // namespace slosh
