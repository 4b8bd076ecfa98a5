#pragma once

#include "flow/flow.hpp"
#include "fluid/boundary/boundary_particles.hpp"
#include "fluid/forces/self_gravity.hpp"
#include "fluid/forces/stresses.hpp"
#include "fluid/measure/loads.hpp"
#include "fluid/measure/statistics.hpp"
#include "particles/phase_clock.hpp"

namespace slosh {

/// The order of the stages in a step of Position Based Fluids. Every method that changes something is
/// collective.
class Stepper {
 public:
  /// It changes both for as long as it lives.
  Stepper(Liquid& liquid, Progress& progress) : liquid_(liquid), progress_(progress) {}

  /// One step. The totals takes `requests` to all ranks.
  StepTotals advance(const StepPlan& plan, unsigned requests);

  /// Fills the fields that output reads, as a step would, and changes nothing that a step reads.
  StepTotals measure(const StepPlan& plan);
  /// After `measure`: moves the particles apart without giving them speed.
  void relax(double dt, int iterations);

  SelfGravity& self_gravity() { return self_gravity_; }
  PhaseClock& clock() { return clock_; }
  const PhaseClock& clock() const { return clock_; }

 private:
  void predict(const StepPlan& plan);
  void find_neighbors(const StepPlan& plan);
  void solve_constraint(const StepPlan& plan);
  void apply_forces(const StepPlan& plan);

  Liquid& liquid_;
  Progress& progress_;
  BoundaryParticles boundary_{liquid_.lattice};
  Flow flow_{*liquid_.scene.flow, liquid_.scene.origin, summarize(liquid_.scene.fills).ids};
  Floating floating_{liquid_.scene};
  Stresses stresses_;
  SelfGravity self_gravity_{liquid_.scene, liquid_.domain.comm()};
  Buffer<Quad> working_{"forces"};
  PhaseClock clock_;
};

}  // namespace slosh
