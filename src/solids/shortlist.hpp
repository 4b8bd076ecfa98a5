#pragma once

#include "domains/device/device.hpp"

namespace slosh {

template <class Test>
struct ShortlistKernel {
  Test test;
  int* list;
  SLOSH_FN void operator()(int i) const {
    if (test(i)) list[1 + Kokkos::atomic_fetch_add(list, 1)] = i;
  }
};

template <class Work>
struct ShortlistWorkKernel {
  Work work;
  const int* list;
  int threads;
  SLOSH_FN void operator()(int thread) const {
    for (int k = thread; k < list[0]; k += threads) work(list[1 + k]);
  }
};

/// The few indices that pass a light test, in any order. A kernel that did the heavy work as well would need
/// so many registers, and so much stack, that a GPU would be slow on all the others too.
class Shortlist {
 public:
  /// Keeps those in [0, count) for which `test(i)` holds.
  template <class Test>
  void select(const char* label, int count, const Test& test) {
    fill_with(list_.reserve(count + 1), 1, 0);
    // A cap on registers would make every index spill them, although most fail at once.
    for_each_index(label, count, ShortlistKernel<Test>{test, list_.data()});
  }

  /// Calls `work(i)` for each, without a wait for their count.
  template <class Work>
  void for_each(const char* label, const Work& work) const {
    const int threads = on_gpu ? 1 << 15 : size();
    for_each_index(label, threads, ShortlistWorkKernel<Work>{work, list_.data(), threads});
  }

  /// Waits for the device.
  int size() const { return to_host(list_.data(), 1)[0]; }
  /// In device memory.
  const int* data() const { return list_.data() + 1; }

 private:
  Buffer<int> list_{"shortlist"};  ///< their count, and then the indices
};

}  // namespace slosh
