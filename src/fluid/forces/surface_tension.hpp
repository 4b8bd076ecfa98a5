#pragma once

#include "fluid/pressure/projection.hpp"

namespace slosh {

/// Adds Laplace's jump, the tension times the surface's curvature, to `flow.air_pressure` and to the
/// equation.
void add_surface_tension(const Surroundings& around, const Tiles& tiles, const Kick& kick,
                         const Point* points, const LocalFlow& flow, const PressureEquation& equation);

}  // namespace slosh
