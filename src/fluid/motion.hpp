#pragma once

// The stages of a step that work on one particle at a time.

#include "fluid/liquid.hpp"

namespace slosh {

/// Applies gravity and moves each particle by its velocity, as far as walls and solids let it. Drops last
/// step's ghosts, and whatever has left the tank.
void predict_positions(Liquid& liquid, const StepPlan& plan);

/// For a search for neighbours that follows no prediction. It also wraps the particles into the period.
void drop_ghosts(Liquid& liquid);

/// Sorts the rows, ghosts included, and fills `points` and `near_faces`.
void sort_into_cells(Liquid& liquid);

/// How far the iterations have taken `point` from `predicted`, in m.
SLOSH_FN Vec3d correction_of(const Lattice& lattice, const Vec3d& predicted, const Point& point,
                             double metres_per_tick) {
  return lattice.ticks_from(predicted, point.at).as<double>() * metres_per_tick;
}

/// Makes the corrections part of `position` and `mean_velocity`, for ghosts too.
void update_velocities(Liquid& liquid, const StepPlan& plan);

/// The default liquid's counterpart: the corrections become part of `position` alone, and are kept in
/// `shift`. `mean_velocity` becomes `velocity`, and goes to the ghosts.
void accept_shifts(Liquid& liquid);

/// Takes back the kicks since then.
void restore_velocities(Liquid& liquid);

void kick_by_gravity(Liquid& liquid, const StepPlan& plan);

}  // namespace slosh
