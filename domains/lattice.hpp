#pragma once

#include <cstdint>

#include "domains/vec3.hpp"

namespace slosh {

using Ticks = Vec3<std::int64_t>;

/// The one lattice of cubic cells that all ranks share, with a corner at the origin.
///
/// Kernels see positions as whole ticks, 2^22 to a cell, and keep only the low 32 bits. The difference of two
/// positions up to 512 cells apart is then exact, however far from the origin they lie.
class Lattice {
 public:
  static constexpr int cell_bits = 22;
  static constexpr float ticks_per_cell = 1 << cell_bits;
  /// Cells along an axis beyond which the lattice repeats.
  static constexpr double most_cells = 1 << 22;

  explicit Lattice(double cell_size) : ticks_per_metre_(ticks_per_cell / cell_size) {}

  SLOSH_FN double ticks_per_metre() const { return ticks_per_metre_; }
  SLOSH_FN std::int64_t ticks(double x) const {
    return static_cast<std::int64_t>(rint(x * ticks_per_metre_));
  }
  SLOSH_FN Ticks ticks(const Vec3d& p) const { return {ticks(p.x), ticks(p.y), ticks(p.z)}; }

  /// The way from `p` to the place near it whose ticks end in the bits `to`.
  SLOSH_FN Vec3<std::int32_t> ticks_from(const Vec3d& p, const Vec3<std::uint32_t>& to) const {
    return (to - ticks(p).as<std::uint32_t>()).as<std::int32_t>();
  }

 private:
  double ticks_per_metre_;
};

}  // namespace slosh
