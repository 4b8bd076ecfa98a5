#pragma once

// The constraint C = density / rest density - 1 <= 0 (Macklin and Müller 2013, equations 1 to 12). In plain
// PBF its moves become velocity, and are the pressure. In the default liquid they only keep the particles in
// order and the volume right, except in spray, which has no other pressure.

#include "flow/inflow.hpp"
#include "fluid/liquid.hpp"

namespace slosh {

/// Changes each particle's multiplier so as to undo its compression, and passes the change on to the ghosts.
/// Rows where liquid is made take no part.
void update_multipliers(Liquid& liquid, const StepPlan& plan, int iteration, const Inflow& inflow = {});

/// Moves each particle by those changes, and passes the move on to the ghosts. The default liquid's also move
/// towards the gap between their neighbours, by their Ordering over `ordering_time` (s).
void correct_positions(Liquid& liquid, const StepPlan& plan, double ordering_time = 0,
                       const Inflow& inflow = {});

}  // namespace slosh
