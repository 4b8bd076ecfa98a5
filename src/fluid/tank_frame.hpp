#pragma once

// Particles live in the frame of the tank, so that its walls stand still on the lattice however it moves.

#include "fluid/liquid.hpp"

namespace slosh {

/// At t = 0: makes the velocities relative to the tank.
void enter_tank_frame(Liquid& liquid);

/// Changes the velocities so that the coming prediction, seen from outside, is a free fall. That stands for
/// all inertial forces at once, and adds no error of its own.
void follow_tank(Liquid& liquid, double time, const StepPlan& plan);

/// Turns "position" and any "velocity" from the tank's frame into the scene's, after a step of `last_dt` that
/// ended at `time`.
void leave_tank_frame(HostArrays& particles, const Motion& tank, double time, double last_dt);

}  // namespace slosh
