#pragma once

#include "fluid/measure/statistics.hpp"

namespace slosh {

/// Reads a scene's probes off the liquid.
class Probing {
 public:
  explicit Probing(const FluidScene& scene)
      : wants_forces_(std::ranges::any_of(scene.probes, &Probe::is_load)),
        wants_tank_forces_(
            std::ranges::any_of(scene.probes, [](const Probe& p) { return p.is_load() && p.solid < 0; })) {}

  /// Whether steps must keep the walls' accumulator.
  bool wants_forces() const { return wants_forces_; }
  bool wants_tank_forces() const { return wants_tank_forces_; }

  /// After each step. Particles that hit a wall give an impulse each, which is the sharper the shorter the
  /// step. So a sensor of pressure follows its reading with the time constant `plan.sensor_time`. Collective.
  void follow(const Liquid& liquid, const StepTotals& totals, const StepPlan& plan);
  /// The columns of probes.csv, after a step by `plan`. Collective.
  NamedValues read(const Liquid& liquid, const StepTotals& totals, const StepPlan& plan);

  /// Pa; what the sensors show.
  const std::vector<double>& save() const { return sensors_; }
  void restore(const std::vector<double>& saved) { sensors_ = saved; }

 private:
  NamedValues sample(const Liquid& liquid, const StepTotals& totals, const StepPlan& plan);

  std::vector<double> sensors_;
  std::optional<NamedValues> followed_;  ///< the last step's columns, if `follow` has read them
  bool wants_forces_;
  bool wants_tank_forces_;
  Buffer<Vec3d> places_{"probe_places"};
  Buffer<std::int64_t> sums_{"probe_sums"};
};

}  // namespace slosh
