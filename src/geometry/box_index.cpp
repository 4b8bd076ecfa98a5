#include "geometry/box_index.hpp"

namespace slosh {

IndexedBoxes::IndexedBoxes(std::span<const Box> boxes, const Box& room, const Vec3<bool>& periodic) {
  constexpr int few = 4;
  constexpr std::size_t slabs = BoxIndex::slabs;
  index_.count = static_cast<int>(boxes.size());
  if (index_.count <= few) return;

  Box used = Box::nothing();
  for (const Box& box : boxes) used = used.joined(box);
  used = used.clipped(room);
  index_.periodic = periodic;
  bits_.resize((boxes.size() + 31) / 32 * 3 * slabs);
  for (int axis = 0; axis < 3; ++axis) {
    const Box& cut = periodic[axis] || used.empty() ? room : used;
    index_.corner[axis] = cut.min[axis];
    index_.slabs_per_metre[axis] = slabs / cut.size()[axis];
    for (std::size_t number = 0; number < boxes.size(); ++number) {
      const BoxIndex::Run run = index_.run_of(boxes[number], axis);
      for (int k = 0; k < run.count; ++k)
        bits_[(number / 32 * 3 + axis) * slabs + (run.first + k) % slabs] |= 1U << number % 32;
    }
  }
}

BoxIndex IndexedBoxes::view(const std::uint32_t* copy) const {
  BoxIndex index = index_;
  if (!bits_.empty()) index.bits = copy;
  return index;
}

}  // namespace slosh
