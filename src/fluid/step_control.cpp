#include "fluid/step_control.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <numbers>

#include "domains/error.hpp"
#include "fluid/flow_scales.hpp"
#include "fluid/plain_step_control.hpp"

namespace slosh {
namespace {

/// m/s^2: the most with which any corner of the tank accelerates at about `time`.
double tank_acceleration(const FluidScene& scene, double time, double dt) {
  const Motion& motion = scene.solids->tank_motion;
  if (!motion.moves()) return 0;
  const Pose poses[] = {motion.at(time), motion.at(time + dt), motion.at(time + 2 * dt)};
  double most = 0;
  for (unsigned k = 0; k < 8; ++k) {
    const Vec3d corner = corner_of(scene.tank.box, k);
    most = std::max(most, norm(poses[0](corner) - 2 * poses[1](corner) + poses[2](corner)) / (dt * dt));
  }
  return most;
}

/// The step in which ripples of a few spacings stay stable and accurate, under an `acceleration` in m/s^2.
double ripple_step(const FluidScene& scene, double acceleration) {
  const double d = scene.spacing;
  if (scene.self_gravity)
    acceleration +=
        4 * std::numbers::pi / 3 * scene.self_gravity->constant * scene.density * liquid_radius(scene);
  return std::min(0.15 * std::sqrt(d / acceleration),
                  0.2 * std::sqrt(scene.density * d * d * d / scene.surface_tension));
}

/// Viscosity takes substeps and is stable in any step, but pressure must keep up with it.
double viscous_step(const FluidScene& scene) { return 0.5 * scene.spacing * scene.spacing / scene.viscosity; }

/// No particle may pass another in a step.
double crossing_step(const FluidScene& scene, double speed) { return 0.9 * scene.spacing / speed; }

/// The default liquid's steps follow what it and the things that touch it are doing. A step's kick sets the
/// velocity of the next, so each is chosen one step ahead.
class LiquidStepControl final : public StepControl {
 public:
  explicit LiquidStepControl(const FluidScene& scene) : scene_(scene) {
    begin({.top_speed = summarize(scene.fills).top_speed});
  }

  void start(const Pacing& pacing) override { begin(pacing); }

  void observe(const Pacing& pacing) override {
    constexpr double most_growth = 1.1;
    plan_.dt = plan_.next_dt;
    chosen_ = longest_step(pacing, plan_.dt, most_growth * chosen_);
    // The time that the flow takes over two spacings; in calm water, where nothing collides, none.
    plan_.sensor_time = 2 * chosen_ * std::min(chosen_ / crossing_step(scene_, pacing.top_speed), 1.0);
    // What N iterations leave falls about as 1 / N^2.
    const double excess = pacing.mean_compression / scene_.solver.compression;
    if (excess > 1)
      iterations_ =
          static_cast<int>(std::min<double>(std::ceil(iterations_ * std::sqrt(excess)), most_iterations));
    if (excess < 0.5) iterations_ = std::max(iterations_ - 1, fewest_iterations);
    replan();
  }

  void replan() override {
    plan_.next_dt = scene_.solver.time_step.value_or(
        std::min({chosen_, ripple_step(scene_, norm(scene_.gravity)), viscous_step(scene_)}));
    plan_.dt = scene_.solver.time_step.value_or(plan_.dt);
    plan_.natural_dt = chosen_;
    plan_.kick_time = (plan_.dt + plan_.next_dt) / 2;
    plan_.iterations = scene_.solver.iterations.value_or(iterations_);
  }

  std::vector<double> save() const override {
    return {plan_.dt, chosen_, static_cast<double>(iterations_), plan_.sensor_time};
  }

  void restore(const std::vector<double>& saved) override {
    plan_.dt = saved.at(0);
    chosen_ = saved.at(1);
    iterations_ = static_cast<int>(saved.at(2));
    plan_.sensor_time = saved.at(3);
    replan();
  }

 private:
  // Of the density constraint. What more than these would mend, the velocity constraint does sooner.
  static constexpr int fewest_iterations = 3;
  static constexpr int most_iterations = 8;

  void begin(const Pacing& pacing) {
    chosen_ = longest_step(pacing, 0, HUGE_VAL);
    plan_.dt = chosen_;
    replan();
  }

  /// For the step that begins after `delay`; at most `dt`.
  double longest_step(const Pacing& pacing, double delay, double dt) const {
    constexpr double fewest_steps = 50;  // where no force sets a pace
    const double gravity = norm(scene_.gravity);
    if (gravity == 0) dt = std::min(dt, scene_.duration > 0 ? scene_.duration / fewest_steps : 1);
    dt = std::min(
        {dt, ripple_step(scene_, gravity), viscous_step(scene_), crossing_step(scene_, pacing.top_speed)});
    // The artificial pressure is as stiff as a liquid whose sound has this speed.
    dt = std::min(
        dt, crossing_step(scene_, 2 * scene_.scales.speed * std::sqrt(scene_.solver.artificial_pressure)));
    const double from = pacing.time + delay;
    dt = std::min(dt, ripple_step(scene_, std::hypot(gravity, tank_acceleration(scene_, from, dt))));
    for (const Emitter& emitter : scene_.flow->emitters) {
      const TimeWindow& window = emitter.nozzle.window;
      if (from < window.stop)
        dt =
            std::min(dt, std::max(window.start - from, crossing_step(scene_, norm(emitter.nozzle.velocity))));
    }
    return std::min(dt, crossing_step(scene_, pacing.solid_speed(delay, dt)));
  }

  const FluidScene& scene_;
  double chosen_ = 0;  ///< s; the step after the coming one, unless the scene fixes it
  int iterations_ = most_iterations;
};

/// A step that suits the scene's liquid at `speed`, and the longest that it may fix.
struct StepRange {
  double suitable, longest;
};

StepRange step_range(const FluidScene& scene, double speed) {
  if (scene.solver.is_plain()) {
    const StepLimits limits(scene);
    return {limits.step(speed), limits.longest_fixed_step()};
  }
  const double ripple = ripple_step(scene, norm(scene.gravity));
  return {std::min({ripple, viscous_step(scene), crossing_step(scene, speed)}),
          std::min(4 * ripple, 100 * viscous_step(scene))};
}

}  // namespace

std::unique_ptr<StepControl> make_step_control(const FluidScene& scene) {
  if (!scene.solver.is_plain()) return std::make_unique<LiquidStepControl>(scene);
  return std::make_unique<PlainStepControl>(scene);
}

std::optional<std::string> problem_with_fixed_step(const FluidScene& scene) {
  FluidScene undriven = scene;  // walls may outrun a step, since nothing passes them
  undriven.solids = std::make_shared<SolidsScene>();
  undriven.scales = estimate_scales(undriven);
  const StepRange range = step_range(undriven, 0);
  if (scene.solver.time_step.value_or(0) <= range.longest) return {};
  return fmt::format(
      "{:.3g} s is too long for this flow at this spacing: use at most {:.2g} s, or leave the key out",
      *scene.solver.time_step, 0.95 * range.suitable);
}

void check_speed(const FluidScene& scene, double top_speed, double time) {
  constexpr double most_radii = 5;     // in a fixed step
  constexpr double most_scales = 1e4;  // times the scene's speed scale
  if (top_speed * scene.solver.time_step.value_or(0) > most_radii * scene.support()) {
    throw InputError(fmt::format(
        "solver.time_step: {:.3g} s is too long for the flow at t = {:.3g} s, which reaches {:.3g} m/s: "
        "use at most {:.3g} s, or leave the key out",
        *scene.solver.time_step, time, top_speed, step_range(scene, top_speed).suitable));
  }
  if (top_speed > most_scales * scene.scales.speed) {
    throw SharedError(
        fmt::format("the flow has run away at t = {:.6g} s, to {:.3g} m/s: the liquid may be crushed between "
                    "solids, or overfill its container",
                    time, top_speed));
  }
}

}  // namespace slosh
