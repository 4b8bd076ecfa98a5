#pragma once

#include <vector>

#include "domains/device/device.hpp"
#include "domains/fixed_point.hpp"

namespace slosh {

/// An Accumulator as kernels see it. They add to it atomically, as for the loads on solids.
struct AccumulatorView {
  std::int64_t* sums = nullptr;
  int slots = 0;
  int copies = 0;  ///< of each slot, so that threads rarely wait for each other; a power of two

  SLOSH_FN bool is_open() const { return sums != nullptr; }
  SLOSH_FN void add(int row, int slot, std::int64_t amount) const {
    if (amount != 0) Kokkos::atomic_add(&sums[(row / 64 & (copies - 1)) * slots + slot], amount);
  }
  /// Adds to three slots, after rounding towards zero.
  SLOSH_FN void add(int row, int slot, const Vec3f& amounts) const {
    for (int axis = 0; axis < 3; ++axis) add(row, slot + axis, static_cast<std::int64_t>(amounts[axis]));
  }
};

inline Vec3d vector_at(std::span<const std::int64_t> totals, std::size_t slot) {
  return Vec3<std::int64_t>{totals[slot], totals[slot + 1], totals[slot + 2]}.as<double>();
}

/// Integer sums that any kernel can add to, and that are the same in any order.
class Accumulator {
 public:
  /// Sets all to zero. Without slots the accumulator stays closed and costs nothing.
  void open(int slots) {
    constexpr int most_sums = 16384;  // bounds what each step clears and copies to the host
    int copies = 64;
    while (copies > 1 && copies * slots > most_sums) copies /= 2;
    view_ = {slots > 0 ? sums_.reserve(1UL * copies * slots) : nullptr, slots, copies};
    clear();
  }
  void clear() const { fill_with<std::int64_t>(view_.sums, view_.copies * view_.slots, 0); }

  const AccumulatorView& view() const { return view_; }

  /// This rank's sum of each slot.
  std::vector<std::int64_t> totals() const {
    if (!view_.is_open()) return {};
    const auto copies = to_host(view_.sums, 1UL * view_.copies * view_.slots);
    std::vector<std::int64_t> totals(view_.slots);
    for (auto copy = copies.begin(); copy != copies.end(); copy += view_.slots)
      for (int slot = 0; slot < view_.slots; ++slot) totals[slot] = wrapping_sum(totals[slot], copy[slot]);
    return totals;
  }

 private:
  Buffer<std::int64_t> sums_{"accumulator"};
  AccumulatorView view_;
};

}  // namespace slosh
