#include "fluid/stepper.hpp"

#include "fluid/boundary/solid_stages.hpp"
#include "fluid/forces/published_forces.hpp"
#include "fluid/forces/surface_tension.hpp"
#include "fluid/stages.hpp"

namespace slosh {

StepTotals Stepper::advance(const StepPlan& plan, unsigned requests) {
  clock_.next_step();
  clock_.time("predict", [&] { predict(plan); });
  find_neighbors(plan);
  clock_.time("solve", [&] {
    solve_constraint(plan);
    update_velocities(liquid_, plan);
  });
  clock_.time("forces", [&] { apply_forces(plan); });
  if (self_gravity_.is_on()) clock_.time("gravity", [&] { self_gravity_.attract(liquid_); });

  progress_.time += plan.dt;
  progress_.steps += 1;
  StepTotals totals = clock_.time("reduce", [&] { return reduce_step(liquid_, requests, progress_); });
  floating_.settle_loads(liquid_, totals.loads, plan);
  return totals;
}

void Stepper::predict(const StepPlan& plan) {
  const double time = progress_.time;
  self_gravity_.kick(liquid_, plan);
  flow_.act(liquid_.fields, liquid_.velocity, time, plan.dt, liquid_.scene.gravity * plan.kick_time,
            liquid_.load_sums.view(), LoadSlots::lost);
  move_solids(liquid_, time, plan);
  predict_positions(liquid_, plan);
  flow_.emit(liquid_.fields, liquid_.domain.box(), time, plan.dt);
}

void Stepper::find_neighbors(const StepPlan& plan) {
  if (liquid_.halo.needed()) {
    clock_.time("migrate", [&] {
      liquid_.domain.keep_balanced(liquid_.fields, progress_.imbalance);
      liquid_.domain.migrate(liquid_.fields);
      liquid_.halo.gather(liquid_.domain, liquid_.fields);
    });
  }
  clock_.time("sort", [&] { sort_into_cells(liquid_); });
  clock_.time("neighbors",
              [&] { liquid_.list.build(liquid_.grid, liquid_.fields, liquid_.fields[liquid_.points]); });
  boundary_.find_neighbors(liquid_);
  if (liquid_.has_solids()) clock_.time("contacts", [&] { find_contacts(liquid_, plan.dt); });
}

/// Each iteration exchanges the halo twice: the multipliers, then the moves.
void Stepper::solve_constraint(const StepPlan& plan) {
  const bool bodies_yield = floating_.any() && plan.kick_time > 0;  // they hold still while the start settles

  for (int iteration = 0; iteration < plan.iterations; ++iteration) {
    boundary_.sum_density(liquid_);
    update_multipliers(liquid_, plan, iteration);
    correct_positions(liquid_);
    if (bodies_yield) floating_.apply_load(liquid_, plan, iteration);
  }
  if (plan.kick_time > 0) {
    flow_.hold(liquid_.fields, liquid_.fields[liquid_.points], liquid_.lattice, liquid_.scene.tank.period(),
               progress_.time);
  }
  if (bodies_yield) Floating::end_step(liquid_);
  keep_out_of_solids(liquid_, bodies_yield);
}

void Stepper::apply_forces(const StepPlan& plan) {
  const SolverSettings& solver = liquid_.scene.solver;
  boundary_.sum_density(liquid_);
  stresses_.apply(liquid_, plan);
  if (liquid_.scene.surface_tension > 0) apply_surface_tension(liquid_, plan, working_);
  if (solver.artificial_pressure > 0) apply_artificial_pressure(liquid_, plan);
  if (solver.vorticity > 0) confine_vorticity(liquid_, plan, working_);
  sum_contact_loads(liquid_);
}

StepTotals Stepper::measure(const StepPlan& plan) {
  drop_ghosts(liquid_);
  find_neighbors(plan);
  update_velocities(liquid_, plan);
  boundary_.sum_density(liquid_);
  Stresses::measure(liquid_);
  return reduce_step(liquid_, 0, progress_);
}

void Stepper::relax(double dt, int iterations) {
  const StepPlan plan{.dt = dt, .kick_time = 0, .iterations = iterations};
  solve_constraint(plan);
  update_velocities(liquid_, plan);
}

}  // namespace slosh
