#pragma once

#include "fluid/liquid.hpp"
#include "particles/model.hpp"

namespace slosh {

/// The figures of all ranks that every step needs.
struct StepTotals {
  double mean_compression = 0;
  double max_compression = 0;
  double top_speed = 0;  ///< m/s
  /// m/s: how fast a particle may close in on another, or on a wall, in the coming step. A current that
  /// carries everything along does not count.
  double closing_speed = 0;
  Box bounds;         ///< of the particles
  double extent = 0;  ///< m; no coordinate is larger than this
  unsigned requests = 0;
  std::vector<std::int64_t> loads;  ///< the totals of LoadSlots; none if the accumulator is closed
};

/// The step's one reduction. Updates the count and balance in `progress`, and throws a SharedError that says
/// when and where if the liquid is no longer finite.
StepTotals reduce_step(const Liquid& liquid, unsigned requests, Progress& progress);

/// Energies, compression, speed and momenta. Collective. Velocities are means over the last step, which took
/// `last_dt`, so positions are taken at its middle too.
NamedValues sum_statistics(const Liquid& liquid, const StepTotals& totals, std::int64_t particles,
                           double last_dt);

}  // namespace slosh
