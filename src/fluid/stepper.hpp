#pragma once

#include "flow/flow.hpp"
#include "fluid/boundary_particles.hpp"
#include "fluid/loads.hpp"
#include "fluid/self_gravity.hpp"
#include "fluid/statistics.hpp"
#include "fluid/stresses.hpp"
#include "particles/phase_clock.hpp"

namespace slosh {

/// The order of the stages in a step of Position Based Fluids. Every method that changes something is
/// collective.
class Stepper {
 public:
  /// It changes both for as long as it lives.
  Stepper(Liquid& liquid, Progress& progress) : liquid_(liquid), progress_(progress) {}

  /// One step. The census takes `requests` to all ranks.
  Census advance(const StepPlan& plan, unsigned requests);

  /// Fills the fields that output reads, as a step would, and changes nothing that a step reads.
  Census measure(const StepPlan& plan);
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
