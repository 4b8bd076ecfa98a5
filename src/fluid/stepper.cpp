#include "fluid/stepper.hpp"

#include "fluid/boundary/solid_stages.hpp"
#include "fluid/forces/published_forces.hpp"
#include "fluid/forces/xsph.hpp"
#include "fluid/motion.hpp"

namespace slosh {

void Stepper::predict(const StepPlan& plan) {
  const double time = progress_.time;
  flow_.apply(liquid_.fields, liquid_.velocity, time, plan.dt, liquid_.scene.gravity * plan.kick_time,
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

void Stepper::apply_published_forces(const StepPlan& plan) {
  if (liquid_.scene.solver.artificial_pressure > 0) apply_artificial_pressure(liquid_, plan);
  if (liquid_.scene.solver.vorticity > 0) confine_vorticity(liquid_, plan, working_);
}

StepTotals Stepper::measure(const StepPlan& plan) {
  drop_ghosts(liquid_);
  find_neighbors(plan);
  update_velocities(liquid_, plan);
  boundary_.sum_density(liquid_);
  Xsph::measure(liquid_);
  return reduce_step(liquid_, 0, progress_);
}

}  // namespace slosh
