#pragma once

#include "fluid/liquid.hpp"

namespace slosh {

/// Adds the kick of surface tension to `velocity`, and takes its cohesion out of `pressure`. Liquid meets
/// walls at a right angle. `stresses` is working memory.
void apply_cohesion(Liquid& liquid, const StepPlan& plan, Buffer<Quad>& stresses);

}  // namespace slosh
