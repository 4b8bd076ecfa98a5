#pragma once

#include "domains/device/device.hpp"

namespace slosh {

/// Counts in device memory, which an exclusive scan turns into offsets.
class PrefixSums {
 public:
  /// Kernels that take one count at a time are several times slower.
  struct alignas(16) Group {
    static constexpr int size = 16;
    int of[size];
  };

  explicit PrefixSums(std::string label) : groups_(std::move(label)) {}

  /// Begins anew, with `count` zeros.
  int* zeros(int count);
  /// Replaces each by the sum of those before it.
  void accumulate();

  int* data() const { return reinterpret_cast<int*>(groups_.data()); }

 private:
  Buffer<Group> groups_;
  int group_count_ = 0;
};

}  // namespace slosh
