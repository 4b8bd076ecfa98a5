#pragma once

#include "fluid/liquid.hpp"

namespace slosh {

/// Draws neighbours together, and adds their weight over time to the field `exposure`.
void apply_attraction(Liquid& liquid, const StepPlan& plan);

}  // namespace slosh
