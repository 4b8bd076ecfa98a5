#include "bodies/motion_noise.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

namespace slosh {
namespace {

constexpr std::size_t fewest_to_judge = 24;  // samples

/// The divided difference of all the samples, scaled so that it leaves white noise its own size.
double scaled_difference(const Samples& window) {
  const double length = window.times.back() - window.times.front();
  double sum = 0;
  double squares = 0;
  for (std::size_t j = 0; j < window.size(); ++j) {
    double product = 1;
    for (std::size_t k = 0; k < window.size(); ++k) {
      if (k != j) product *= (window.times[j] - window.times[k]) / length;
    }
    sum += (window.values[j] - window.values[0]) / product;
    squares += 1 / (product * product);
  }
  return std::abs(sum) / std::sqrt(squares);
}

struct Scatter {
  double size = 0;   ///< the 90th percentile of the differences that are not zero
  double share = 0;  ///< of all differences, that are not zero
};

/// Zeros are left out, so that the rare steps of a slow, rounded motion count in full.
Scatter scatter_of(const Samples& samples, std::size_t order) {
  constexpr std::size_t most_windows = 50000;
  const auto [low, high] = std::ranges::minmax(samples.values);
  const double zero = 1e-11 * std::max(std::abs(low), std::abs(high));
  std::vector<double> sizes;
  double windows = 0;
  for (std::size_t first = 0; first + order < samples.size(); first += samples.size() / most_windows + 1) {
    const double size = scaled_difference(samples.part(first, order + 1));
    if (size > zero) sizes.push_back(size);
    windows += 1;
  }
  if (sizes.empty()) return {};
  const auto ninth_tenth = sizes.begin() + std::ssize(sizes) * 9 / 10;
  std::ranges::nth_element(sizes, ninth_tenth);
  return {*ninth_tenth, static_cast<double>(sizes.size()) / windows};
}

/// The unit that the values were rounded to, or 0: by Euclid's algorithm, on differences that are small
/// multiples of it.
double rounding_unit(std::span<const double> y) {
  const auto [low, high] = std::ranges::minmax(y);
  const double zero = 1e-9 * std::max(std::abs(low), std::abs(high));
  double unit = 0;
  for (std::size_t i = 4; i < y.size(); ++i) {
    double rest = y[i] - 4 * y[i - 1] + 6 * y[i - 2] - 4 * y[i - 3] + y[i - 4];
    if (unit > 0) rest = std::remainder(rest, unit);
    while (std::abs(rest) > zero) rest = std::remainder(std::exchange(unit, std::abs(rest)), rest);
    if (unit > 0 && unit < 100 * zero) return 0;
  }
  return unit;
}

}  // namespace

std::vector<double> sampling_times(const Samples& samples) {
  std::vector<double> own(samples.times.begin(), samples.times.end());
  const auto steps = static_cast<double>(own.size() - 1);
  std::vector<double> even;
  for (const double time : own) {
    even.push_back(std::lerp(own.front(), own.back(), static_cast<double>(even.size()) / steps));
    if (std::abs(even.back() - time) > 0.5 * (own.back() - own.front()) / steps) return own;
  }
  if (own.size() < fewest_to_judge) return own;
  return scatter_of({even, samples.values}, 8).size < 0.7 * scatter_of(samples, 8).size ? even : own;
}

double noise_bound(const Samples& samples, double negligible) {
  if (samples.size() < fewest_to_judge) return 0;
  const Scatter scatter = scatter_of(samples, 8);
  // Five standard deviations of Gaussian noise.
  double bound = scatter.size < 0.7 * scatter_of(samples, 6).size ? 0 : 3 * scatter.size;
  // A motion that repeats after a whole number of rows repeats its rounding, which then looks smooth.
  if (const double unit = rounding_unit(samples.values); scatter.share > 0.5 && scatter.size < unit)
    bound = std::max(bound, 0.8 * unit);
  // Moves that someone has planned are as rough as noise, but they are large, and few or far apart.
  constexpr double sensor_step = 0.05;  // s
  const auto [low, high] = std::ranges::minmax(samples.values);
  const double step =
      (samples.times.back() - samples.times.front()) / static_cast<double>(samples.size() - 1);
  const bool from_sensor = scatter.share > 0.9 && step <= sensor_step && samples.size() >= 100;
  return from_sensor || bound <= std::max((high - low) / 20, negligible) ? bound : 0;
}

bool resolves_acceleration(const Samples& samples) {
  constexpr std::size_t fewest = 7;
  if (samples.size() < fewest) return false;
  const std::span<const double> t = samples.times;
  const std::span<const double> y = samples.values;
  const auto bend = [&](std::size_t i) {
    return ((y[i + 1] - y[i]) / (t[i + 1] - t[i]) - (y[i] - y[i - 1]) / (t[i] - t[i - 1])) /
           (t[i + 1] - t[i - 1]);
  };
  // The ratio is 4 sin^2(pi / n) for a sine of n samples a period, and 2 to 4 for corners and steps.
  double change = 0;
  double size = 0;
  for (std::size_t i = 2; i + 2 < samples.size(); ++i) {
    change += std::abs(bend(i - 1) - 2 * bend(i) + bend(i + 1));
    size += std::abs(bend(i));
  }
  return change < 1.5 * size;
}

}  // namespace slosh
