#pragma once

// How much of a sampled motion is rounding or noise, judged by its high differences (Moré and Wild,
// "Estimating computational noise", 2011). Those of a smooth motion shrink from order to order; those of
// noise do not.

#include <span>
#include <vector>

namespace slosh {

struct Samples {
  std::span<const double> times, values;

  std::size_t size() const { return times.size(); }
  Samples part(std::size_t first, std::size_t count) const {
    return {times.subspan(first, count), values.subspan(first, count)};
  }
};

/// Evenly spaced times, if the samples fit those better than their own, which were then rounded or logged
/// late. Otherwise their own.
std::vector<double> sampling_times(const Samples& samples);

/// How far rounding and noise may have moved a value; 0 if the samples show neither. Up to `negligible`, even
/// all that the values do may be noise.
double noise_bound(const Samples& samples, double negligible);

/// Whether the samples follow the acceleration of a smooth motion, which takes five or more to a period.
bool resolves_acceleration(const Samples& samples);

}  // namespace slosh
