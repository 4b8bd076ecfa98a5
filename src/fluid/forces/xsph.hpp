#pragma once

#include "fluid/liquid.hpp"

namespace slosh {

/// The stage after the velocity update. It measures `density` and `pressure`, and sets `velocity` to the mean
/// velocity plus the kicks of viscosity (or XSPH) .
class Xsph {
 public:
  void apply(Liquid& liquid, const StepPlan& plan);
  /// Before any step: measures `density`, and leaves `velocity` at the mean velocity.
  static void measure(Liquid& liquid);

 private:
  Buffer<Quad> substep_velocity_{"substep_velocity"};
};

}  // namespace slosh
