#pragma once

#include "fluid/smoothing.hpp"
#include "neighbors/neighbor_list.hpp"

namespace slosh {

inline constexpr float ticks_per_radius =
    Lattice::ticks_per_cell;  ///< the lattice's cells are one kernel radius
inline constexpr float radii_per_tick = 1 / ticks_per_radius;

/// The neighbour loop with the scene's smoothing kernel.
struct Pairs {
  Neighbors neighbors;
  KernelKind kernel;

  /// Calls `visit(pair, w, g)`; see Neighbors and Weight. Whatever that adds up must be zero where a particle
  /// meets itself, as any multiple of an offset or a difference is. So the sum of w, with the particle's own,
  /// is made here, and returned. What is not used is never computed.
  template <class Visit>
  SLOSH_FN Real for_each(int first, const Vec3<Word>& self, const Point* points, const Visit& visit) const {
    const auto distance2 = [](const Pair& pair) SLOSH_INLINED { return pair.softened2; };
    if (kernel == KernelKind::wendland)
      return for_each_with(Wendland{}, first, self, points, visit, distance2);
    return for_each_with(Poly6Spiky{}, first, self, points, visit, distance2);
  }

  /// The same for one kernel, at the squared distance that `distance2(pair)` gives.
  template <class Kernel, class Visit, class Distance>
  SLOSH_FN Real for_each_with(Kernel weight_of, int first, const Vec3<Word>& self, const Point* points,
                              const Visit& visit, const Distance& distance2) const {
    Real sum{};
    neighbors.for_each(
        first, self, points, [&](Real padding) { sum = 1.0F - padding; },
        [&](const Pair& pair) SLOSH_INLINED {
          const Weight<Real> weight = weight_of(distance2(pair), radii_per_tick);
          sum += weight.w;
          visit(pair, weight.w, weight.g);
        });
    return sum;
  }
};

}  // namespace slosh
