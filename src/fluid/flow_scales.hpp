#pragma once

// What can be told of a flow before it has run. Plain PBF is tuned by it. The default liquid is not: there
// it only sets the range of integer sums, and tells a run that has blown up.

#include "fluid/fluid_scene.hpp"

namespace slosh {

/// The pressure with which the liquid answers the attraction that goes with surface tension, in Pa.
inline double cohesive_pressure(const FluidScene& scene) {
  return 3 * scene.surface_tension / scene.support();
}

FlowScales estimate_scales(const FluidScene& scene);

/// The time that the strength of XSPH refers to, in s.
double smoothing_time(const FluidScene& scene);
/// The liquid's own viscosity, or that of XSPH if it is larger, in m^2/s.
double effective_viscosity(const FluidScene& scene);

/// The radius of a ball of all the liquid that the fills hold, in m.
double liquid_radius(const FluidScene& scene);

}  // namespace slosh
