#pragma once

#include "fluid/solver_settings.hpp"

namespace slosh {

/// Once they have left their lattice, particles at the rest density fill this share of a spacing cubed each.
inline constexpr double packed_volume = 0.994;

/// The solver's constants, which all follow from sums of the kernel over a resting cubic lattice.
/// Lengths are in kernel radii, and w and g are as in Weight.
struct Calibration {
  float volume = 0;            ///< 1 / sum of w: times w, a particle's share of the rest density
  float second_moment = 0;     ///< sum of w q^2
  float virial = 0;            ///< volume times the sum of g q^2 / 3; 1 for a continuum
  float diagonal = 0;          ///< the sum of the constraint's squared gradients
  float gradient_weights = 0;  ///< the sum of g over the neighbours

  float jacobi_weight = 0;  ///< just under one over the largest eigenvalue of the Jacobi iteration

  // The top layer of a lattice:
  float surface_density = 0;
  float surface_slope = 0;  ///< twice the gradient of that density
  float surface_lack = 0;   ///< the share of `virial` that it lacks

  /// A wall at the distance s adds wall_height (wall_reach - s)^4 to the density. Half a spacing away, that
  /// is what the lattice's mirror image would add, and it changes as fast.
  float wall_height = 0;
  float wall_reach = 0;
  /// Between two walls their gradients cancel but their curvatures add. A larger change of lambda than this
  /// throws a particle ever farther from one to the other, and the iterations diverge.
  float stable_increment = 0;
};

Calibration calibrate(const SolverSettings& solver);

}  // namespace slosh
