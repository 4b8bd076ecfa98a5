#pragma once

// What the liquid does to solids, and how free bodies answer.

#include "fluid/liquid.hpp"

namespace slosh {

/// Moves what the contacts have done since the last call into the accumulator, if that is open.
void sum_contact_loads(Liquid& liquid);

/// Adds the liquid that wets each solid to the accumulator.
void sum_wetting(const Liquid& liquid, const StepPlan& plan);

/// The load on a surface of LoadSlots, from the `totals` of all ranks' ledgers.
Load load_on(int surface, const Liquid& liquid, const std::vector<std::int64_t>& totals,
             const StepPlan& plan);

/// Calls `visit(solid, load)` for each free body.
template <class Visit>
void for_each_free_load(const Liquid& liquid, const std::vector<std::int64_t>& totals, const StepPlan& plan,
                        const Visit& visit) {
  for (int solid = 0; solid < liquid.obstacles.view().count; ++solid) {
    if (liquid.obstacles[solid].floats) visit(solid, load_on(face_count + solid, liquid, totals, plan));
  }
}

/// The free bodies' part in a step of plain PBF.
class Floating {
 public:
  /// After each iteration: the bodies yield to the pushes so far, and their contacts follow. It takes a
  /// reduction.
  void apply_load(Liquid& liquid, const StepPlan& plan, int iteration);
  /// After the last.
  static void end_step(Liquid& liquid);

 private:
  Buffer<Twist> changes_{"body_changes"};
};

}  // namespace slosh
