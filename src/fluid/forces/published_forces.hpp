#pragma once

#include "fluid/liquid.hpp"

namespace slosh {

// Two devices of Macklin and Müller, as accelerations, so that their strength depends on neither the step nor
// the iterations. Each adds its kick to `velocity`.

/// Their s_corr: a pressure between close pairs, which keeps them from clumping.
void apply_artificial_pressure(Liquid& liquid, const StepPlan& plan);

/// Spins up the vortices that there are. `vorticity` is working memory.
void confine_vorticity(Liquid& liquid, const StepPlan& plan, Buffer<Quad>& vorticity);

}  // namespace slosh
