#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>

#include "domains/vec3.hpp"

namespace slosh {

/// a + b modulo 2^64. A step that has turned non-finite may overflow a sum before it is found out.
SLOSH_FN std::int64_t wrapping_sum(std::int64_t a, std::int64_t b) {
  return static_cast<std::int64_t>(static_cast<std::uint64_t>(a) + static_cast<std::uint64_t>(b));
}

/// Turns reals into integers, whose sum is the same in any order.
class FixedPoint {
 public:
  FixedPoint() = default;  // Kokkos 3 asks for this of anything in a view
  /// As fine as it can be for up to `terms` values no larger than `bound`. All ranks must give the same two.
  FixedPoint(double bound, std::int64_t terms)
      : scale_(std::ldexp(
            1.0, sum_bits - std::ilogb(std::max(bound, least_bound) * static_cast<double>(terms + 1)))) {}

  SLOSH_FN std::int64_t encode(double value) const { return static_cast<std::int64_t>(value * scale_); }
  double decode(std::int64_t sum) const { return static_cast<double>(sum) / scale_; }

 private:
  static constexpr int sum_bits = 61;            ///< a sum stays under 2^62, a bit short of overflow
  static constexpr double least_bound = 1e-200;  ///< keeps the scale finite

  double scale_ = 1;
};

}  // namespace slosh
