#pragma once

// A load is the pressure of each particle times the area that it has in common with the solid. Those areas
// are good to about a percent, and deep down a percent of the pressure is more than any other force. So for a
// solid that the liquid surrounds, the hydrostatic part is taken out and put back from Archimedes' law.

#include "fluid/liquid.hpp"

namespace slosh {

/// After the velocity constraint: adds each solid's wetted area and its moments to the accumulator.
void sum_wetted_area(const Liquid& liquid);

/// Adds the momentum that pressure has given this rank's particles to the accumulator.
void sum_pressure_pushes(const Liquid& liquid);

/// Mends the `load` on a solid, given the `totals` of all ranks' accumulators.
void close_wetted_area(Load& load, int solid, const Liquid& liquid, std::span<const std::int64_t> totals);

/// The same for the tank's faces and for solids without end, which hold the liquid. Each takes its share of
/// the momentum that the areas leave unexplained, so that the loads add up to what the liquid has gained.
/// `newtons` is the force for each unit of LoadSlots::push.
void close_momentum(Load& load, int surface, const Liquid& liquid, std::span<const std::int64_t> totals,
                    double newtons);

}  // namespace slosh
