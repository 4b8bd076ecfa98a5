#pragma once

// Liquid that fills a sealed compartment has no level of pressure: the least error in its volume would drive
// that to a vacuum or to many bars. So each such body of liquid is found, and its level is fixed.

#include "fluid/liquid.hpp"
#include "fluid/pressure/projection.hpp"

namespace slosh {

/// Takes `mean_residual` from the residual and `lowest` from the pressure, both in Pa, in the rows that
/// `is_member` picks. Their volume then cannot change, and their lowest pressure counts as that of the air.
template <class IsMember>
void fix_level(int rows, float* residual, float* pressure, float mean_residual, float lowest,
               const IsMember& is_member) {
  for_each_index(
      "fix_pressure_level", rows, KOKKOS_LAMBDA(int row) {
        if (!is_member(row)) return;
        residual[row] -= mean_residual;
        pressure[row] -= lowest;
      });
}

/// Keeps `Liquid::compartment`, which numbers the sealed bodies of liquid from 1. Every method is collective.
class Compartments {
 public:
  /// Before a solve, after `steps` steps. `labels` is working memory for each row and its padding.
  void fix_levels(Liquid& liquid, const Surroundings& around, const Kick& kick,
                  const PressureEquation& equation, std::int64_t steps, Point* labels);

 private:
  std::optional<int> count_;  ///< not yet known after a restart
};

}  // namespace slosh
