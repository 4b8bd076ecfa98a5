#pragma once

// The constraint that carries the default liquid's momentum: its velocity in the coming step has no
// divergence, and passes through no wall. Pressure is its multiplier, and lasts from step to step, so each
// solve finds only a change. This is an approximate projection (Cummins and Rudman 1999), with gradients
// that are exact for linear fields. docs/method.md has the equations.

#include "fluid/pressure/compartments.hpp"
#include "fluid/pressure/pressure_solver.hpp"
#include "particles/model.hpp"

namespace slosh {

/// Every method that changes something is collective.
class VelocityConstraint {
 public:
  VelocityConstraint(const FluidScene& scene, const Communicator& comm)
      : bodies_(scene), solver_(scene, comm) {}

  /// Turns `velocity`, which gravity and the like have kicked, into that of the step from `progress.time` on.
  /// Sets `pressure`, `density` and the Ordering. The first solve starts from no pressure.
  void apply(Liquid& liquid, const Inflow& inflow, const Progress& progress, const StepPlan& plan,
             bool is_first);
  /// Sets only `density` and the Ordering. It spoils `velocity`.
  void classify(Liquid& liquid, const StepPlan& plan);

  /// Of the last solve.
  int iterations() const { return iterations_; }

 private:
  struct Columns {
    LocalFlow flow;
    PressureEquation equation;
  };

  /// The stages before the solve.
  Columns set_up_equation(Liquid& liquid, const Surroundings& around, const Kick& kick);

  FreeBodies bodies_;
  Compartments compartments_;
  PressureSolver solver_;
  Buffer<Quad> records_{"local_flow"};
  Buffer<float> numbers_{"local_flow"};
  Buffer<Vec3f> remapped_{"remapped"};
  Buffer<Quad> substep_velocity_{"substep_velocity"};
  Buffer<Vec3f> substep_terms_{"substep_terms"};
  int iterations_ = 0;
};

}  // namespace slosh
