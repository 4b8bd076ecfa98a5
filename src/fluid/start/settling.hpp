#pragma once

#include "fluid/stepper.hpp"

namespace slosh {

/// Shapes cut from a lattice, or fitted to walls, may start a little crowded. That is undone here, by
/// moving the particles without giving them speed. Files are taken as they are, and so is the published
/// method's start.
void settle(Liquid& liquid, Stepper& stepper, const StepPlan& first_plan);

}  // namespace slosh
