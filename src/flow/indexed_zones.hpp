#pragma once

#include "domains/device/device.hpp"
#include "geometry/box_index.hpp"

namespace slosh {

/// Nozzles, drains or absorbers in device memory, of which a particle visits only those near it.
template <class Zone>
class IndexedZones {
 public:
  struct View {
    const Zone* all = nullptr;
    BoxIndex index;

    template <class Visit>
    SLOSH_FN void for_each_near(const Vec3d& point, const Visit& visit) const {
      index.for_each({point, point}, [&](int number) { visit(all[number]); });
    }
  };

  /// Each acts only within its `bounds`.
  explicit IndexedZones(std::span<const Zone> all) {
    std::vector<Box> boxes;
    for (const Zone& zone : all) boxes.push_back(zone.bounds);
    const IndexedBoxes indexed(boxes, Box::everything(), {});
    view_ = {all_.assign(all), indexed.view(bits_.assign(indexed.bits()))};
  }

  const View& view() const { return view_; }

 private:
  Buffer<Zone> all_{"zones"};
  Buffer<std::uint32_t> bits_{"zone_index"};
  View view_;
};

}  // namespace slosh
