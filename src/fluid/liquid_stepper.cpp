// The default liquid's step. It splits the two jobs that plain PBF gives to one constraint: the density
// constraint keeps the order and the volume, and a velocity constraint carries the momentum.

#include "fluid/boundary/solid_stages.hpp"
#include "fluid/measure/loads.hpp"
#include "fluid/measure/wetted_area.hpp"
#include "fluid/motion.hpp"
#include "fluid/pressure/density_constraint.hpp"
#include "fluid/pressure/velocity_constraint.hpp"
#include "fluid/stepper.hpp"
#include "fluid/tank_frame.hpp"

namespace slosh {
namespace {

class LiquidStepper final : public Stepper {
 public:
  using Stepper::Stepper;

  StepTotals advance(const StepPlan& plan, unsigned requests) override {
    clock_.next_step();
    clock_.time("predict", [&] { predict({.dt = plan.dt}); });
    find_neighbors(plan);
    progress_.time += plan.dt;
    progress_.steps += 1;
    clock_.time("solve", [&] { constrain_density(plan); });
    if (self_gravity_.is_on()) clock_.time("gravity", [&] { self_gravity_.attract(liquid_); });

    clock_.time("pressure", [&] { kick(plan, false); });
    return clock_.time("reduce", [&] { return reduce(plan, requests); });
  }

  void relax(double dt, int iterations) override {
    constexpr double ordering_share = 0.04;  // in each iteration; much more would break up the lattice
    constexpr int chebyshev_cycle = 4;
    const StepPlan plan{.dt = dt, .kick_time = dt, .next_dt = dt, .iterations = iterations};
    accept_shifts(liquid_);
    velocity_constraint_.classify(liquid_, plan);
    restore_velocities(liquid_);
    const Ordering ordering = liquid_.ordering();
    fill_with(ordering.spray, liquid_.fields.size(), 0.0F);
    fill_with(ordering.rate, liquid_.fields.size(), static_cast<float>(ordering_share / dt));
    for (int iteration = 0; iteration < iterations; ++iteration) {
      update_multipliers(liquid_, plan, iteration % chebyshev_cycle);
      correct_positions(liquid_, plan, dt);
    }
    keep_out_of_solids(liquid_, false);
    accept_shifts(liquid_);
  }

  /// Finds the pressure from nothing. Each round starts from the one before, for the terms that lag.
  void start(const StepPlan& first, double last_dt, StepPlan& plan, StepTotals& totals) override {
    constexpr int rounds = 3;
    plan = first;
    plan.kick_time = (last_dt + first.dt) / 2;
    plan.next_dt = first.dt;
    mark_inflow();
    accept_shifts(liquid_);
    for (int round = 0; round < rounds; ++round) {
      liquid_.load_sums.clear();
      restore_velocities(liquid_);
      kick(plan, true);
      liquid_.share(liquid_.fields[liquid_.pressure]);  // in a step, ghosts bring it with them
      totals.loads = reduce(plan, 0).loads;
    }
    // The first step goes on from the particles as they were given.
    fill_with(liquid_.ordering().rate, liquid_.fields.size(), 0.0F);
  }

  int pressure_iterations() const override { return velocity_constraint_.iterations(); }

 private:
  void mark_inflow() {
    inflow_ =
        flow_.mark_inflow(liquid_.fields, liquid_.velocity, liquid_.scene.tank.period(), progress_.time);
  }

  /// Each iteration exchanges the halo twice: the multipliers, then the moves. The first two also order the
  /// particles, which leaves the others to mend the density.
  void constrain_density(const StepPlan& plan) {
    const int ordering = std::min(plan.iterations, 2);
    mark_inflow();
    for (int iteration = 0; iteration < plan.iterations; ++iteration) {
      update_multipliers(liquid_, plan, iteration, inflow_);
      correct_positions(liquid_, plan, iteration < ordering ? plan.dt / ordering : 0, inflow_);
    }
    keep_out_of_solids(liquid_, false);
    accept_shifts(liquid_);
  }

  /// Gives the velocities of the next step. A new force goes in before the constraint.
  void kick(const StepPlan& plan, bool is_first) {
    if (liquid_.scene.solids->tank_motion.moves())
      follow_tank(liquid_, progress_.time, {.dt = plan.next_dt, .kick_time = plan.kick_time});
    kick_by_gravity(liquid_, plan);
    self_gravity_.kick(liquid_, plan);
    apply_published_forces(plan);
    velocity_constraint_.apply(liquid_, inflow_, progress_, plan, is_first);
  }

  StepTotals reduce(const StepPlan& plan, unsigned requests) {
    if (liquid_.scene.solids->anything_floats()) sum_wetting(liquid_, plan);
    sum_wetted_area(liquid_);
    sum_pressure_pushes(liquid_);
    sum_contact_loads(liquid_);
    StepTotals totals = reduce_step(liquid_, requests, progress_);
    for_each_free_load(liquid_, totals.loads, plan, [&](int solid, const Load& load) {
      liquid_.bodies.expect_load(solid, load, plan.kick_time);
    });
    return totals;
  }

  VelocityConstraint velocity_constraint_{liquid_.scene, liquid_.domain.comm()};
  Inflow inflow_;
};

}  // namespace

std::unique_ptr<Stepper> make_liquid_stepper(Liquid& liquid, Progress& progress) {
  return std::make_unique<LiquidStepper>(liquid, progress);
}

}  // namespace slosh
