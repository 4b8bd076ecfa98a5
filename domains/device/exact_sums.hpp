#pragma once

#include <cmath>
#include <cstdint>
#include <cstring>

#include "domains/communicator.hpp"
#include "domains/device/device.hpp"
#include "domains/fixed_point.hpp"

namespace slosh {

/// The bits of a real that is not negative: as integers they keep its order, with NaN above all.
SLOSH_FN std::int64_t ordered_bits(double magnitude) {
  std::int64_t bits = 0;
  memcpy(&bits, &magnitude, sizeof bits);
  return bits & INT64_MAX;
}

inline double from_ordered_bits(std::int64_t bits) {
  double magnitude = 0;
  memcpy(&magnitude, &bits, sizeof bits);
  return magnitude;
}

/// A positive integer that keeps the order of floats of either sign.
SLOSH_FN std::int64_t signed_order(float value) {
  std::uint32_t bits = 0;
  memcpy(&bits, &value, sizeof bits);
  return bits ^ (bits >> 31 != 0 ? ~0U : 1U << 31);
}

inline double from_signed_order(std::int64_t order) {
  auto bits = static_cast<std::uint32_t>(order);
  bits ^= bits >> 31 != 0 ? 1U << 31 : ~0U;
  float value = 0;
  memcpy(&value, &bits, sizeof bits);
  return value;
}

/// Integer sums and maxima (from 0 up), which come out the same on any number of threads and ranks.
template <int Sums, int Maxima>
struct ExactSums {
  std::int64_t sums[Sums];
  std::int64_t maxima[Maxima];

  SLOSH_FN void raise(int which, std::int64_t value) { maxima[which] = greater(maxima[which], value); }
  void combine(const Communicator& comm) { comm.reduce(sums, maxima); }
};

template <int Sums, int Maxima, class Kernel>
struct ExactReduction {
  using value_type = ExactSums<Sums, Maxima>;  // NOLINT(readability-identifier-naming): Kokkos's name
#if KOKKOS_VERSION < 30700
  using Partial = volatile value_type;
#else
  using Partial = value_type;
#endif
  Kernel kernel;
  int count;

  /// A CPU takes a chunk of indices at a time, so that their partial sums can stay in registers.
  static constexpr int chunk = on_gpu ? 1 : 256;

  KOKKOS_INLINE_FUNCTION void operator()(int which, value_type& reduced) const {
    value_type own = reduced;
    for (int i = which * chunk; i < lesser((which + 1) * chunk, count); ++i) kernel(i, own);
    reduced = own;
  }
  KOKKOS_INLINE_FUNCTION void init(value_type& reduced) const { reduced = {}; }
  KOKKOS_INLINE_FUNCTION void join(Partial& reduced, const Partial& other) const {
    for (int i = 0; i < Sums; ++i) reduced.sums[i] = wrapping_sum(reduced.sums[i], other.sums[i]);
    for (int i = 0; i < Maxima; ++i)
      reduced.maxima[i] = greater<std::int64_t>(reduced.maxima[i], other.maxima[i]);
  }
};

/// What `kernel(i, reduced)` adds up over [0, count), on this rank alone.
template <int Sums, int Maxima, class Kernel>
ExactSums<Sums, Maxima> reduce_exactly(const char* label, int count, const Kernel& kernel) {
  ExactSums<Sums, Maxima> reduced{};
  using Reduction = ExactReduction<Sums, Maxima, Kernel>;
  if (count > 0)
    Kokkos::parallel_reduce(label, indices((count - 1) / Reduction::chunk + 1), Reduction{kernel, count},
                            reduced);
  return reduced;
}

}  // namespace slosh
