#pragma once

#include "fluid/step_control.hpp"

namespace slosh {

/// The longest steps of plain PBF that stay stable and accurate, in s.
class StepLimits {
 public:
  explicit StepLimits(const FluidScene& scene);

  /// When the fastest particle has `top_speed`.
  double step(double top_speed) const;
  /// A scene that fixes a longer step than this is refused.
  double longest_fixed_step() const { return longest_fixed_; }

 private:
  double spacing_;
  double at_rest_;
  double longest_fixed_;
};

/// Chooses each step and its iterations from the figures of the last, so as to hold the scene's compression.
///
/// N Chebyshev iterations in a step dt make the liquid as stiff as S = N (N + 1) / dt^2, and a column of
/// depth H is then compressed by about g H / (S d^2). S starts from that and follows the measured
/// compression.
class PlainStepControl final : public StepControl {
 public:
  explicit PlainStepControl(const FluidScene& scene);

  void start(const Pacing& /*pacing*/) override {}
  void observe(const Pacing& pacing) override;
  void replan() override;
  std::vector<double> save() const override {
    return {stiffness_, last_dt_, top_speed_, excess_, compression_, rise_};
  }
  void restore(const std::vector<double>& saved) override;
  static double last_dt_in(const std::vector<double>& saved) { return saved.at(1); }

 private:
  double stiffness_for(double speed) const;
  /// Makes the liquid stiffer while it is being compressed and softer while it springs back, which stops a
  /// deep tank from ringing at the speed of its artificial sound.
  double damping_factor() const;

  const FluidScene& scene_;
  double stiffness_;  ///< 1/s^2
  double last_dt_ = 0;
  double top_speed_;
  double excess_ = 0;  ///< of the recent compression over the aim, as a share of that
  double compression_ = 0;
  double rise_ = 0;  ///< of the compression, in the last step
};

}  // namespace slosh
