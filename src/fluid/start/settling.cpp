#include "fluid/start/settling.hpp"

#include "fluid/boundary/solid_stages.hpp"

namespace slosh {

void settle(Liquid& liquid, Stepper& stepper, const StepPlan& first_plan) {
  const FluidScene& scene = liquid.scene;
  const auto is_laid_by_us = [&](const Fill& fill) { return fill.shape.has_value(); };
  if (scene.solver.relaxation || scene.solver.two_sided || scene.solver.iterations == 0 ||
      !std::ranges::all_of(scene.fills, is_laid_by_us)) {
    return;
  }
  // A lattice that is stretched to fit is a little crowded beside walls. The default liquid undoes that
  // without gaining speed, and is calmer if the lattice is left whole.
  double stretch = 0;
  for (const Fill& fill : scene.fills) {
    if (!scene.solver.is_plain() && fill.crowding == 1)
      stretch = std::max(stretch, stretch_of(fill.sites.step / scene.spacing));
  }
  double allowed = scene.solver.compression / 2 + 0.4 * std::min(stretch, most_stretch);
  int most_rounds = 20;
  double crowding = HUGE_VAL;
  for (int round = 0; round < most_rounds; ++round) {
    const StepTotals totals = stepper.measure(first_plan);
    if (totals.max_compression < std::exchange(allowed, scene.solver.compression / 2)) break;
    // A closed solid that the lattice overfills gives no room: there the excess has to go.
    if (liquid.has_solids() && round % 5 == 4 && round < 60) {
      const double before = std::exchange(crowding, totals.mean_compression);
      if (crowding > std::max(0.8 * before, scene.solver.compression / 2)) {
        thin_out(liquid, crowding + scene.solver.compression, round);
        most_rounds = round + 20;
        continue;
      }
    }

    stepper.relax(first_plan.dt, 16);
  }
}

}  // namespace slosh
