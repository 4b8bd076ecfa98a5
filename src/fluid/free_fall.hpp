#pragma once

#include "fluid/fluid_scene.hpp"
#include "fluid/step_control.hpp"

namespace slosh {

/// What a step does to a particle that meets nothing.
struct FreeFall {
  double dt;
  double kept;  ///< the share of the velocity that damping leaves
  Vec3d kick;   ///< m/s, of gravity

  FreeFall(const FluidScene& scene, const StepPlan& plan)
      : dt(plan.dt), kept(std::exp(-scene.solver.damping * plan.dt)), kick(scene.gravity * plan.kick_time) {}

  SLOSH_FN Vec3d velocity(const Vec3f& before) const { return before.as<double>() * kept + kick; }
};

}  // namespace slosh
