#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>

#include "domains/vec3.hpp"

namespace slosh {

/// For sums that are taken before a step is known to have stayed finite, whose terms may be any integer.
SLOSH_FN std::int64_t wrapping_sum(std::int64_t a, std::int64_t b) {
  return static_cast<std::int64_t>(static_cast<std::uint64_t>(a) + static_cast<std::uint64_t>(b));
}

/// Turns reals into integers, whose sum is the same in any order.
class FixedPoint {
 public:
  FixedPoint() = default;  // Kokkos 3 asks for this of anything in a view
  /// As fine as it can be for up to `terms` values no larger than `bound`. All ranks must give the same two.
  FixedPoint(double bound, std::int64_t terms)
      : scale_(std::ldexp(1.0, 61 - std::ilogb(std::max(bound, 1e-200) * static_cast<double>(terms + 1)))) {}

  SLOSH_FN std::int64_t encode(double value) const { return static_cast<std::int64_t>(value * scale_); }
  double decode(std::int64_t sum) const { return static_cast<double>(sum) / scale_; }

 private:
  double scale_ = 1;
};

}  // namespace slosh
