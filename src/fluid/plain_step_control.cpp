#include "fluid/plain_step_control.hpp"

#include <algorithm>
#include <numbers>

#include "fluid/flow_scales.hpp"

namespace slosh {
namespace {

constexpr int fewest_iterations = 3;
constexpr double aim = 0.88;  // of the scene's compression, which leaves room for the swings

double stiffness_of(int iterations, double dt) { return iterations * (iterations + 1.0) / (dt * dt); }

}  // namespace

StepLimits::StepLimits(const FluidScene& scene) : spacing_(scene.spacing) {
  const double d = scene.spacing;
  const double pressure = 0.5 * d / scene.scales.speed;
  const double capillary = 0.2 * std::sqrt(scene.density * d * d * d / scene.surface_tension);
  const double repulsion = pressure / std::sqrt(scene.solver.artificial_pressure);
  // Viscosity takes substeps and is stable in any step, but a long one lets the liquid creep.
  const double viscous = 0.5 * d * d / scene.viscosity;
  at_rest_ = std::min({pressure, capillary, repulsion, viscous});
  longest_fixed_ = std::min({2.2 * pressure, 1.5 * capillary, 2.2 * repulsion, 100 * viscous});
}

double StepLimits::step(double top_speed) const { return std::min(at_rest_, spacing_ / top_speed); }

PlainStepControl::PlainStepControl(const FluidScene& scene)
    : scene_(scene),
      stiffness_(stiffness_for(scene.scales.speed)),
      top_speed_(summarize(scene.fills).top_speed) {
  replan();
}

double PlainStepControl::stiffness_for(double speed) const {
  return 1.3 * speed * speed / (scene_.spacing * scene_.spacing * scene_.solver.compression);
}

void PlainStepControl::observe(const Pacing& pacing) {
  const double mean_compression = pacing.mean_compression;
  const double top_speed = std::max(pacing.top_speed, pacing.solid_speed(0, plan_.dt));
  constexpr double gain = 2;  // e-foldings in the time that the flow takes to cross its length

  const double crossings = std::min(plan_.dt * scene_.scales.speed / scene_.scales.length, 0.05);
  // Filtered, so as not to follow the artificial sound.
  excess_ += 4 * crossings * (mean_compression / (aim * scene_.solver.compression) - 1 - excess_);
  stiffness_ *= std::exp(gain * crossings * std::min(excess_, 4.0));
  // Some compression no iteration can remove, as in an overfull tank: the effort must not grow without end.
  stiffness_ = std::min(stiffness_, 25 * stiffness_for(std::max(scene_.scales.speed, top_speed)));
  stiffness_ = std::max(stiffness_, stiffness_for(scene_.scales.speed) / 25);

  rise_ = mean_compression - compression_;
  compression_ = mean_compression;
  last_dt_ = plan_.dt;
  top_speed_ = top_speed;
  replan();
}

double PlainStepControl::damping_factor() const {
  const double level = aim * scene_.solver.compression;
  const double sound_speed = scene_.scales.speed / std::sqrt(2 * level);
  const double phase =
      std::numbers::pi / 2 * sound_speed / scene_.scales.length * last_dt_;  // of the lowest note
  // Each step damps a note by its own phase, which is enough for shallow water.
  const double missing = std::max(1.5 - 2 * phase, 0.0);
  return phase > 0 ? std::clamp(1 + missing * rise_ / (phase * level), 0.5, 3.0) : 1;
}

void PlainStepControl::replan() {
  const SolverSettings& solver = scene_.solver;
  double dt = StepLimits(scene_).step(top_speed_);
  if (solver.iterations > 0) dt = std::min(dt, std::sqrt(stiffness_of(*solver.iterations, 1) / stiffness_));
  if (last_dt_ > 0) dt = std::min(dt, 1.05 * last_dt_);
  plan_.dt = solver.time_step.value_or(dt);
  plan_.kick_time = 0.5 * (last_dt_ + plan_.dt);

  const double needed = std::max(stiffness_ * damping_factor(), stiffness_of(fewest_iterations, plan_.dt));
  const double iterations = std::ceil(std::sqrt(needed * plan_.dt * plan_.dt + 0.25) - 0.5 - 1e-9);
  plan_.iterations = solver.iterations.value_or(static_cast<int>(iterations));
  plan_.softening = solver.iterations ? 1 : needed / stiffness_of(plan_.iterations, plan_.dt);
}

void PlainStepControl::restore(const std::vector<double>& saved) {
  stiffness_ = saved.at(0);
  last_dt_ = saved.at(1);
  top_speed_ = saved.at(2);
  excess_ = saved.at(3);
  compression_ = saved.at(4);
  rise_ = saved.at(5);
  replan();
}

}  // namespace slosh
