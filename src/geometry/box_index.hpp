#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "domains/box.hpp"

namespace slosh {

SLOSH_FN bool overlap(const Box& a, const Box& b) {
  return a.min.x <= b.max.x && a.min.y <= b.max.y && a.min.z <= b.max.z && a.max.x >= b.min.x &&
         a.max.y >= b.min.y && a.max.z >= b.min.z;
}

SLOSH_FN Box box_round(const Vec3d& a, const Vec3d& b) { return {lesser(a, b), greater(a, b)}; }

/// Tells which of up to some thousands of boxes may overlap a given one. Each axis is cut into slabs, and
/// each slab has a bit for every box that reaches into it. The bits lie in host or device memory, which this
/// does not own.
struct BoxIndex {
  static constexpr int slabs = 128;

  /// Slabs from `first` on, going round at the end.
  struct Run {
    int first = 0, count = 0;
  };

  int count = 0;
  const std::uint32_t* bits = nullptr;  ///< by word, axis and slab; without them every box may overlap
  Vec3d corner = {}, slabs_per_metre = {};
  Vec3<bool> periodic = {};

  SLOSH_FN Run run_of(const Box& box, int axis) const {
    const double low = std::floor((box.min[axis] - corner[axis]) * slabs_per_metre[axis]);
    const double high = std::floor((box.max[axis] - corner[axis]) * slabs_per_metre[axis]);
    if (!periodic[axis]) {
      const auto inside = [](double slab) {
        return static_cast<int>(lesser(greater(slab, 0.0), slabs - 1.0));
      };
      return {inside(low), inside(high) - inside(low) + 1};
    }
    if (!(high - low < slabs)) return {0, slabs};
    return {static_cast<int>(low - slabs * std::floor(low / slabs)), static_cast<int>(high - low) + 1};
  }

  /// Calls `visit(number)` in rising order, at least for each box that overlaps `box` or a periodic image of
  /// it.
  template <class Visit>
  SLOSH_FN void for_each(const Box& box, const Visit& visit) const {
    Vec3<Run> runs;
    if (bits != nullptr) runs = {run_of(box, 0), run_of(box, 1), run_of(box, 2)};
    for (int first = 0; first < count; first += 32) {
      std::uint32_t found = ~0U >> greater(first + 32 - count, 0);
      if (bits != nullptr) {
        const std::uint32_t* word = bits + first / 32 * 3 * slabs;
        found = bits_in(word, runs.x) & bits_in(word + slabs, runs.y) & bits_in(word + 2 * slabs, runs.z);
      }
      for (; found != 0; found &= found - 1) visit(first + backend::trailing_zeros(found));
    }
  }

 private:
  static SLOSH_FN std::uint32_t bits_in(const std::uint32_t* axis, const Run& run) {
    std::uint32_t any = 0;
    for (int k = 0; k < run.count; ++k) any |= axis[(run.first + k) & (slabs - 1)];
    return any;
  }
};

/// A BoxIndex with its bits, on the host.
class IndexedBoxes {
 public:
  IndexedBoxes() = default;
  /// Boxes may be endless. The index tells them apart within `room`, which repeats along its `periodic` axes.
  IndexedBoxes(std::span<const Box> boxes, const Box& room, const Vec3<bool>& periodic);

  /// Empty for so few boxes that it is quicker to try them all.
  std::span<const std::uint32_t> bits() const { return bits_; }
  /// With the bits at `copy`.
  BoxIndex view(const std::uint32_t* copy) const;
  BoxIndex view() const { return view(bits_.data()); }

 private:
  BoxIndex index_;
  std::vector<std::uint32_t> bits_;
};

}  // namespace slosh
