#pragma once

#include <functional>

#include "bodies/solid.hpp"

namespace slosh {

/// A slot, a hole or a clearance at t = 0.
struct Gap {
  static constexpr int tank = -1;

  int first = 0, second = 0;  ///< solids, perhaps the same one; the second may be the tank
  double width = 0;           ///< m, as drawn
  Vec3d at;
};

/// The narrowest gap of each pair of solids that is under `widest` (m), narrowest first, at the places that
/// `matter`. Free bodies, which move apart, are left out. A mesh of very many faces is sampled.
std::vector<Gap> find_gaps(const SolidsScene& scene, double widest,
                           const std::function<bool(const Vec3d&)>& matters);

}  // namespace slosh
