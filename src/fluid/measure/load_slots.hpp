#pragma once

#include "fluid/tank.hpp"
#include "particles/accumulator.hpp"

namespace slosh {

/// The layout of the liquid's accumulator, which holds what it has lost, and what each surface has done to
/// it, in one step. The surfaces are the tank's faces, then the solids.
struct LoadSlots {
  static constexpr int lost = 0;  ///< particles, to drains and open faces

  /// Ticks by which pressure has moved particles, less those that the surfaces account for.
  static constexpr int unexplained = 1;

  // A surface's entries: its pushes, and for a free body the liquid that wets it.
  static constexpr int push = 0;             ///< ticks by which it has moved particles
  static constexpr int moment = 3;           ///< of those pushes, with arms in units of the surface's lever
  static constexpr int wetting = 6;          ///< the sum of normal x normal over its first layer of particles
  static constexpr int wetting_moment = 12;  ///< the same of arm x normal
  static constexpr int wetted_area = 18;     ///< see wetted_area.cpp
  static constexpr int per_surface = 58;

  static constexpr float units_per_tick = 256;
  static constexpr double units_per_particle = 1 << 24;

  static SLOSH_FN int of(int surface) { return 4 + per_surface * surface; }

  /// `arm` leads from the surface's centre to the particle, in levers.
  static SLOSH_FN void add_push(const AccumulatorView& accumulator, int row, int surface, const Vec3f& ticks,
                                const Vec3f& arm) {
    const Vec3f turn = cross(arm, ticks);
    for (int axis = 0; axis < 3; ++axis) {
      accumulator.add(row, of(surface) + push + axis,
                      static_cast<std::int64_t>(ticks[axis] * units_per_tick));
      accumulator.add(row, of(surface) + moment + axis,
                      static_cast<std::int64_t>(turn[axis] * units_per_tick));
    }
  }
};

}  // namespace slosh
