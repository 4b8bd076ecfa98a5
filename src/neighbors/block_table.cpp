#include "neighbors/block_table.hpp"

#include <stdexcept>

namespace slosh {
namespace {

constexpr int most_slots = 1 << 23;  // keeps the number of every cell within 31 bits

void link_blocks(const BlockSlots& slots, const BlockKey* sorted, int count, int* around) {
  for_each_index(
      "number_blocks", count, KOKKOS_LAMBDA(int block) {
        slots.numbers[slots.claim(sorted[block])] = block;
        if (block == 0) *slots.fresh_count = 0;
      });
  for_each_index(
      "link_blocks", 27 * count, KOKKOS_LAMBDA(int i) {
        const Vec3<int> at = block_place(sorted[i / 27]);
        around[i] =
            slots.find(block_key(at.x + i % 3 - 1, at.y + i / 3 % 3 - 1, at.z + i / 9 % 3 - 1), count);
      });
}

}  // namespace

BlockTable::BlockTable() { clear(); }

void BlockTable::clear() {
  age_ = 0;
  some_missing_ = false;
  sorted_.clear();
  fill_with(keys_.reserve(slot_count_), slot_count_, BlockSlots::vacant);
  fill_with(fresh_count_.reserve(2), 2, 0);  // and `missing`
  numbers_.reserve(slot_count_);
  listed_.reserve(slot_count_ / 2);
}

BlockSlots BlockTable::slots() const {
  return {keys_.data(),
          numbers_.data(),
          listed_.data(),
          fresh_count_.data(),
          fresh_count_.data() + 1,
          changed_.trigger(),
          slot_count_ - 1,
          slot_count_ / 2 - 1 - count()};
}

BlockSlots BlockTable::open() {
  // Rebuilding drops the blocks that have emptied: now and then, and whenever the table has grown by a
  // quarter.
  constexpr int lifetime = 256;  // steps
  if (age_ == 1) count_when_new_ = count();
  if (++age_ > lifetime || count() > count_when_new_ + count_when_new_ / 4 + 64) {
    clear();
    age_ = 1;
  }
  return slots();
}

bool BlockTable::number() {
  if (!changed_.test_and_clear()) return true;
  const std::vector<int> counts = to_host(fresh_count_.data(), 2);
  const int fresh = counts[0];
  some_missing_ = counts[1] != 0;
  if (fresh == 0) return true;
  if (fresh > slots().room) {
    if (slot_count_ == most_slots && sorted_.empty()) {
      throw std::length_error(
          "a rank's particles are scattered over more than 4 million blocks: use more ranks");
    }
    slot_count_ = std::min(4 * slot_count_, most_slots);
    clear();
    return false;
  }

  std::vector<BlockKey> added = to_host(listed_.data(), fresh);
  std::ranges::sort(added);
  const auto first_added = sorted_.insert(sorted_.end(), added.begin(), added.end());
  std::inplace_merge(sorted_.begin(), first_added, sorted_.end());
  link_blocks(slots(), listed_.assign(sorted_), count(), around_.reserve(27UL * count()));
  return true;
}

}  // namespace slosh
