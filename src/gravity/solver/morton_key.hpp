#pragma once

#include <cstdint>

#include "domains/vec3.hpp"

namespace slosh {

/// A point's place on the Morton curve through a cube. Each bit halves a cell, along x, y and z in turn.
/// There are 42 halvings along each axis, so that a cluster stays resolved when bodies escape far from it.
struct MortonKey {
  static constexpr int word_bits = 63;
  static constexpr int bits = 2 * word_bits;
  static constexpr int axis_bits = bits / 3;

  std::uint64_t high = 0, low = 0;

  /// `ticks` lie in [0, 2^axis_bits).
  SLOSH_FN static MortonKey at(const Vec3<std::uint64_t>& ticks) {
    constexpr int half = axis_bits / 2;
    return {spread(ticks.x >> half) << 2 | spread(ticks.y >> half) << 1 | spread(ticks.z >> half),
            spread(ticks.x) << 2 | spread(ticks.y) << 1 | spread(ticks.z)};
  }
  /// Sorts behind the key of every point.
  SLOSH_FN static MortonKey beyond(int order) {
    return {~std::uint64_t{0}, static_cast<std::uint64_t>(order)};
  }

  SLOSH_FN bool operator==(const MortonKey& b) const { return high == b.high && low == b.low; }
  SLOSH_FN bool operator<(const MortonKey& b) const { return high != b.high ? high < b.high : low < b.low; }

  /// The first key in the upper half of the cell whose keys share `depth` bits with this one.
  SLOSH_FN MortonKey upper_half(int depth) const {
    const int shift = word_bits - 1 - depth % word_bits;
    if (depth < word_bits) return {(high >> shift | 1) << shift, 0};
    return {high, (low >> shift | 1) << shift};
  }

  /// The leading bits that this key has in common with `b`, which differs from it.
  SLOSH_FN int shared_bits(const MortonKey& b) const {
    return high != b.high ? backend::leading_zeros(high ^ b.high) - 1
                          : word_bits + backend::leading_zeros(low ^ b.low) - 1;
  }

 private:
  /// The low 21 bits, with two zeros after each.
  SLOSH_FN static std::uint64_t spread(std::uint64_t word) {
    word &= 0x1fffff;
    word = (word | word << 32) & 0x1f00000000ffff;
    word = (word | word << 16) & 0x1f0000ff0000ff;
    word = (word | word << 8) & 0x100f00f00f00f00f;
    word = (word | word << 4) & 0x10c30c30c30c30c3;
    return (word | word << 2) & 0x1249249249249249;
  }
};

/// As std::partition_point, over the indices [begin, end): the first for which `holds` is false.
template <class Predicate>
SLOSH_FN int partition_index(int begin, int end, const Predicate& holds) {
  while (begin < end) {
    const int middle = begin + (end - begin) / 2;
    if (holds(middle)) {
      begin = middle + 1;
    } else {
      end = middle;
    }
  }
  return begin;
}

/// Where the tree divides two or more `items`, sorted by their `key`: at the first halving of space that
/// parts them, or in the middle if none does.
template <class Item>
SLOSH_FN int split_point(const Item* items, int begin, int end) {
  const MortonKey first = items[begin].key;
  const MortonKey last = items[end - 1].key;
  if (first == last) return begin + (end - begin) / 2;
  const MortonKey boundary = first.upper_half(first.shared_bits(last));
  return partition_index(begin, end, [&](int i) { return items[i].key < boundary; });
}

}  // namespace slosh
