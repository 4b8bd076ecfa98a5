#pragma once

// What the liquid does to solids, and how free bodies answer.

#include "fluid/liquid.hpp"

namespace slosh {

/// Moves what the contacts have done since the last call into the accumulator, if that is open.
void sum_contact_loads(Liquid& liquid);

/// The load on a surface of LoadSlots, from the `totals` of all ranks' ledgers.
Load load_on(int surface, const Liquid& liquid, const std::vector<std::int64_t>& totals,
             const StepPlan& plan);

/// The free bodies' part in a step.
class Floating {
 public:
  explicit Floating(const FluidScene& scene) : any_(scene.solids->anything_floats()) {}

  bool any() const { return any_; }
  /// After each iteration: the bodies yield to the pushes so far, and their contacts follow. It takes a
  /// reduction.
  void apply_load(Liquid& liquid, const StepPlan& plan, int iteration);
  /// After the last.
  static void end_step(Liquid& liquid);
  /// After the totals, which gives the `totals`.
  void settle_loads(Liquid& liquid, const std::vector<std::int64_t>& totals, const StepPlan& plan) const;

 private:
  bool any_;
  Buffer<Twist> changes_{"body_changes"};
};

}  // namespace slosh
