#pragma once

#include <functional>
#include <memory>
#include <vector>

#include "fluid/fluid_scene.hpp"

namespace slosh {

/// What one step does.
struct StepPlan {
  double dt = 0;  ///< s
  /// s for which forces act: from the middle of one step to the middle of the next. Plain PBF kicks before it
  /// moves, and the default liquid after.
  double kick_time = 0;
  double next_dt = 0;      ///< s; the default liquid's kick has to know it
  double natural_dt = 0;   ///< s; what `next_dt` would be if the scene did not fix it
  double sensor_time = 0;  ///< s; see Probing::follow
  int iterations = 0;      ///< of the density constraint
  /// Up to 1. It softens plain PBF's iterations so that stiffness does not jump when their whole number does.
  double softening = 1;
};

/// What the steps to come are planned from.
struct Pacing {
  double time = 0;  ///< s
  double mean_compression = 0;
  double top_speed = 0;  ///< m/s; see StepTotals
  /// m/s: the most that a solid near the liquid will reach in the `horizon` that begins after `delay`.
  std::function<double(double delay, double horizon)> solid_speed = [](double, double) { return 0.0; };
};

/// Chooses each step and its iterations.
class StepControl {
 public:
  StepControl() = default;
  StepControl(const StepControl&) = delete;
  StepControl& operator=(const StepControl&) = delete;
  virtual ~StepControl() = default;

  const StepPlan& plan() const { return plan_; }
  /// Plans the first step, once the particles stand.
  virtual void start(const Pacing& pacing) = 0;
  /// Plans the step after the one just taken.
  virtual void observe(const Pacing& pacing) = 0;
  /// Plans the coming step again, after the scene has been steered.
  virtual void replan() = 0;

  virtual std::vector<double> save() const = 0;
  virtual void restore(const std::vector<double>& saved) = 0;

 protected:
  StepPlan plan_;  // NOLINT(misc-non-private-member-variables-in-classes)
};

/// `scene` must outlive it.
std::unique_ptr<StepControl> make_step_control(const FluidScene& scene);

/// Why the scene's fixed step will not do and what would, if that is so.
std::optional<std::string> problem_with_fixed_step(const FluidScene& scene);

/// Ends a run whose flow has outrun its fixed step, or has become so fast that its steps would never end.
void check_speed(const FluidScene& scene, double top_speed, double time);

}  // namespace slosh
