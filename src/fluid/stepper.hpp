#pragma once

#include "flow/open_boundaries.hpp"
#include "fluid/boundary/boundary_particles.hpp"
#include "fluid/forces/self_gravity.hpp"
#include "fluid/measure/statistics.hpp"
#include "particles/phase_clock.hpp"

namespace slosh {

/// The order of the stages in a step. This class has what all steps share; liquid_stepper.cpp has the default
/// liquid's, and plain_stepper.cpp that of plain Position Based Fluids. Every method that changes something
/// is collective.
class Stepper {
 public:
  /// It changes both for as long as it lives.
  Stepper(Liquid& liquid, Progress& progress) : liquid_(liquid), progress_(progress) {}
  Stepper(const Stepper&) = delete;
  Stepper& operator=(const Stepper&) = delete;
  virtual ~Stepper() = default;

  /// Fills the fields that output reads, as a step would, and changes nothing that a step reads.
  StepTotals measure(const StepPlan& plan);
  /// After `measure`: moves the particles apart without giving them speed.
  virtual void relax(double dt, int iterations) = 0;
  /// After `measure`: whatever must come before the `first` step. The velocities are those of the middle of a
  /// step of `last_dt`, which is 0 at t = 0. If that takes a kick, its plan and its loads are written to
  /// `kick` and `totals`.
  virtual void start(const StepPlan& /*first*/, double /*last_dt*/, StepPlan& /*kick*/,
                     StepTotals& /*totals*/) {}
  /// One step. Its reduction takes `requests` to all ranks.
  virtual StepTotals advance(const StepPlan& plan, unsigned requests) = 0;

  /// Of the last step's pressure solve, if there is one.
  virtual int pressure_iterations() const { return 0; }
  SelfGravity& self_gravity() { return self_gravity_; }
  PhaseClock& clock() { return clock_; }
  const PhaseClock& clock() const { return clock_; }

 protected:
  /// Moves the solids and the particles through the step, kicked by gravity for `plan.kick_time`.
  void predict(const StepPlan& plan);
  /// Migrates, gathers the halo, sorts, and lists each particle's neighbours and contacts.
  void find_neighbors(const StepPlan& plan);
  /// Those of the paper, if the scene asks for them.
  void apply_published_forces(const StepPlan& plan);

  // NOLINTBEGIN(misc-non-private-member-variables-in-classes)
  Liquid& liquid_;
  Progress& progress_;
  BoundaryParticles boundary_{liquid_.lattice};
  OpenBoundaries flow_{*liquid_.scene.flow, liquid_.scene.origin, summarize(liquid_.scene.fills).ids};
  SelfGravity self_gravity_{liquid_.scene, liquid_.domain.comm()};
  Buffer<Quad> working_{"forces"};
  PhaseClock clock_;
  // NOLINTEND(misc-non-private-member-variables-in-classes)
};

std::unique_ptr<Stepper> make_liquid_stepper(Liquid& liquid, Progress& progress);
std::unique_ptr<Stepper> make_plain_stepper(Liquid& liquid, Progress& progress);

}  // namespace slosh
