#pragma once

#include <cstdint>
#include <vector>

#include "domains/device/host_flag.hpp"

namespace slosh {

/// A block's coordinates in 21 bits each, z highest, so that keys sort in the order z, y, x.
using BlockKey = unsigned long long;  // the type that a GPU's atomics take

SLOSH_FN BlockKey block_key(std::int64_t x, std::int64_t y, std::int64_t z) {
  constexpr std::int64_t middle = 1 << 20;
  constexpr std::int64_t mask = 2 * middle - 1;
  return ((z + middle) & mask) << 42 | ((y + middle) & mask) << 21 | ((x + middle) & mask);
}

/// The inverse of `block_key`.
SLOSH_FN Vec3<int> block_place(BlockKey key) {
  constexpr int middle = 1 << 20;
  constexpr int mask = 2 * middle - 1;
  return {static_cast<int>(key & mask) - middle, static_cast<int>(key >> 21 & mask) - middle,
          static_cast<int>(key >> 42) - middle};
}

/// The hash table of a BlockTable, as kernels see it.
struct BlockSlots {
  static constexpr BlockKey vacant = ~0ULL;

  BlockKey* keys;
  int* numbers;     ///< by slot, after `BlockTable::number`
  BlockKey* fresh;  ///< the keys that have been added since then
  int* fresh_count;
  int* missing;                 ///< set once some row has had no block
  HostFlag::Trigger on_change;  ///< of either of those
  int mask;                     ///< slots - 1
  int room;                     ///< for fresh keys

  SLOSH_FN int first_slot(BlockKey key) const {
    return static_cast<int>((key * 0x9e3779b97f4a7c15) >> 33) & mask;
  }

  /// The slot of `key`, which is added if it is new. Once there is no room the answer means nothing.
  SLOSH_FN int claim(BlockKey key) const {
    int slot = first_slot(key);
    for (int tries = 0; tries <= mask; ++tries, slot = (slot + 1) & mask) {
      BlockKey found = keys[slot];  // a stale read can only say "vacant", which the exchange corrects
      if (found == vacant) {
        if (Kokkos::atomic_fetch_add(fresh_count, 0) > room) break;
        found = Kokkos::atomic_compare_exchange(&keys[slot], vacant, key);
      }
      if (found == vacant) {
        on_change();
        if (const int place = Kokkos::atomic_fetch_add(fresh_count, 1); place < room) fresh[place] = key;
      }
      if (found == key || found == vacant) break;
    }
    return slot;
  }

  /// For a row that claims no block.
  SLOSH_FN void note_missing() const {
    if (*missing == 0 && Kokkos::atomic_fetch_or(missing, 1) == 0) on_change();
  }

  /// The number of the block `key`, or `otherwise`.
  SLOSH_FN int find(BlockKey key, int otherwise) const {
    int slot = first_slot(key);
    while (keys[slot] != key && keys[slot] != vacant) slot = (slot + 1) & mask;
    return keys[slot] == key ? numbers[slot] : otherwise;
  }
};

/// The blocks of space that hold particles, numbered in the order of their keys. Blocks stay from step to
/// step, so most steps only look them up; those that the water has left are dropped now and then.
class BlockTable {
 public:
  BlockTable();

  /// Call it before a kernel claims the blocks of all particles.
  BlockSlots open();
  /// Call it after that kernel. False means that the table was too small: open it and claim them again.
  bool number();

  /// Whether that kernel, or a recent one, noted a missing row.
  bool some_missing() const { return some_missing_; }

  BlockSlots slots() const;
  int count() const { return static_cast<int>(sorted_.size()); }
  const std::vector<BlockKey>& keys() const { return sorted_; }
  /// For each block, the numbers of the 27 around it with x running fastest. An absent one is numbered
  /// `count()`.
  const int* around() const { return around_.data(); }

 private:
  void clear();

  int slot_count_ = 1024;
  int age_ = 0;  ///< openings since it was cleared
  int count_when_new_ = 0;
  bool some_missing_ = false;
  HostFlag changed_;
  std::vector<BlockKey> sorted_;
  Buffer<BlockKey> keys_{"block_keys"}, listed_{"block_list"};
  Buffer<int> numbers_{"block_numbers"}, fresh_count_{"fresh_blocks"}, around_{"blocks_around"};
};

}  // namespace slosh
