#pragma once

#include <numbers>
#include <optional>

#include "scene/section.hpp"

namespace slosh {

enum class KernelKind { wendland, poly6_spiky };

/// How walls and solids add to a particle's density.
enum class BoundaryKind {
  analytic,   ///< by a function of the distance
  particles,  ///< by fixed particles of one weight
  akinci      ///< by fixed particles, each weighted by how crowded it is
};

/// The table `[solver]`. docs/scenes.md explains each key.
struct SolverSettings {
  double compression = 0;
  std::optional<int> iterations;
  std::optional<double> time_step;  ///< s
  double support = 0;               ///< spacings
  KernelKind kernel = KernelKind::wendland;
  std::optional<double> relaxation;  ///< 1/m^2; given: plain Jacobi iterations
  bool two_sided = false;
  bool stress_correction = true;
  double xsph = 0;
  double vorticity = 0;  ///< m/s
  double artificial_pressure = 0;
  double damping = 0;  ///< 1/s
  BoundaryKind boundary = BoundaryKind::analytic;
  double boundary_spacing = 0;  ///< m
  double boundary_offset = 0;   ///< m behind the surface
  double boundary_weight = 0;   ///< in masses of a liquid particle

  /// Plain PBF, without the velocity constraint of the default liquid.
  bool is_plain() const { return !stress_correction; }
  /// How many neighbours a particle has in the bulk.
  double neighbors() const { return 4 * std::numbers::pi / 3 * support * support * support; }
};

/// `spacing` is the liquid's, in m.
SolverSettings read_solver_settings(const Section& section, double spacing);

}  // namespace slosh
