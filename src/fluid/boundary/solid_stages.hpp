#pragma once

// The stages that solids and a moving tank add to a step. Each returns at once in a scene without them.

#include "fluid/liquid.hpp"

namespace slosh {

/// Takes the tank and the solids from `time` to the end of the step, and changes the velocities so that the
/// prediction takes no particle into a solid.
void move_solids(Liquid& liquid, double time, const StepPlan& plan);

/// Drops about that `share` of the particles, picked by their ids and `seed`.
void thin_out(Liquid& liquid, double share, int seed);

/// After the sort: finds the planes that stand for the solids until the step ends.
void find_contacts(Liquid& liquid, double dt);

/// After the iterations: takes back whatever has slipped past those planes into a solid. `solids_moved` tells
/// whether they have been given new places since the prediction.
void keep_out_of_solids(Liquid& liquid, bool solids_moved);

}  // namespace slosh
