// Position Based Fluids as published: the density constraint's moves are the only pressure.

#include "fluid/boundary/solid_stages.hpp"
#include "fluid/forces/cohesion.hpp"
#include "fluid/forces/xsph.hpp"
#include "fluid/measure/loads.hpp"
#include "fluid/motion.hpp"
#include "fluid/pressure/density_constraint.hpp"
#include "fluid/stepper.hpp"

namespace slosh {
namespace {

class PlainStepper final : public Stepper {
 public:
  using Stepper::Stepper;

  StepTotals advance(const StepPlan& plan, unsigned requests) override {
    clock_.next_step();
    clock_.time("predict", [&] {
      self_gravity_.kick(liquid_, plan);
      predict(plan);
    });
    find_neighbors(plan);
    clock_.time("solve", [&] { constrain_density(plan); });
    clock_.time("forces", [&] { apply_forces(plan); });
    if (self_gravity_.is_on()) clock_.time("gravity", [&] { self_gravity_.attract(liquid_); });

    progress_.time += plan.dt;
    progress_.steps += 1;
    StepTotals totals = clock_.time("reduce", [&] { return reduce_step(liquid_, requests, progress_); });
    for_each_free_load(liquid_, totals.loads, plan,
                       [&](int solid, const Load& load) { liquid_.bodies.settle_load(solid, load); });
    return totals;
  }

  void relax(double dt, int iterations) override {
    constrain_density({.dt = dt, .kick_time = 0, .iterations = iterations});
  }

 private:
  /// Each iteration exchanges the halo twice: the multipliers, then the moves.
  void constrain_density(const StepPlan& plan) {
    const bool is_step = plan.kick_time > 0;  // bodies hold still while the start settles
    const bool bodies_yield = is_step && liquid_.scene.solids->anything_floats();

    for (int iteration = 0; iteration < plan.iterations; ++iteration) {
      boundary_.sum_density(liquid_);
      update_multipliers(liquid_, plan, iteration);
      correct_positions(liquid_, plan);
      if (bodies_yield) floating_.apply_load(liquid_, plan, iteration);
    }
    if (is_step)
      flow_.prevent_backflow(liquid_.fields, liquid_.fields[liquid_.points], liquid_.lattice,
                             liquid_.scene.tank.period(), progress_.time);
    if (bodies_yield) Floating::end_step(liquid_);
    keep_out_of_solids(liquid_, bodies_yield);
    update_velocities(liquid_, plan);
  }

  void apply_forces(const StepPlan& plan) {
    boundary_.sum_density(liquid_);
    xsph_.apply(liquid_, plan);
    if (liquid_.scene.surface_tension > 0) apply_cohesion(liquid_, plan, working_);
    apply_published_forces(plan);
    sum_contact_loads(liquid_);
  }

  Floating floating_;
  Xsph xsph_;
};

}  // namespace

std::unique_ptr<Stepper> make_plain_stepper(Liquid& liquid, Progress& progress) {
  return std::make_unique<PlainStepper>(liquid, progress);
}

}  // namespace slosh
