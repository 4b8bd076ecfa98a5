#pragma once

#include "domains/device/device.hpp"
#include "geometry/box_index.hpp"

namespace slosh {

/// Nozzles, drains or absorbers in device memory, of which a particle visits only those near it.
template <class Fixture>
class Fixtures {
 public:
  struct View {
    const Fixture* all = nullptr;
    BoxIndex index;

    template <class Visit>
    SLOSH_FN void for_each_near(const Vec3d& point, const Visit& visit) const {
      index.for_each({point, point}, [&](int number) { visit(all[number]); });
    }
  };

  /// Each acts only within its `bounds`.
  explicit Fixtures(std::span<const Fixture> all) {
    std::vector<Box> boxes;
    for (const Fixture& fixture : all) boxes.push_back(fixture.bounds);
    const IndexedBoxes indexed(boxes, Box::everything(), {});
    view_ = {all_.assign(all), indexed.view(bits_.assign(indexed.bits()))};
  }

  const View& view() const { return view_; }

 private:
  Buffer<Fixture> all_{"fixtures"};
  Buffer<std::uint32_t> bits_{"fixture_index"};
  View view_;
};

}  // namespace slosh
