#include "bodies/motion_table.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <numeric>

#include "bodies/motion_curve.hpp"
#include "bodies/motion_record.hpp"
#include "domains/hash.hpp"

namespace slosh {
namespace {

using Curve = std::function<double(double)>;

/// Of the numbers as read, so that a table may be saved anew in any form. A zero counts as an absent column.
std::vector<std::uint64_t> row_hashes(const MotionRecord& record) {
  std::vector<std::uint64_t> hashes;
  std::uint64_t hash = 0;
  for (const double time : record.times) {
    hash = scramble(hash ^ std::bit_cast<std::uint64_t>(time + 0.0));
    for (std::size_t i = 0; i < record.columns.size(); ++i) {
      const auto& [values, derivative] = record.columns[i];
      if (values.empty() || values[hashes.size()] == 0) continue;
      hash =
          scramble(scramble(hash + 3 * i + derivative) ^ std::bit_cast<std::uint64_t>(values[hashes.size()]));
    }
    hashes.push_back(hash);
  }
  return hashes;
}

/// Puts the record on the run's clock. One that would begin only after the run's end is on another clock,
/// such as a logger's.
void set_clock(const Section& section, double duration, MotionRecord& record) {
  const double first = record.times.front();
  const double last = record.times.back();
  const double start = section.kept_number("start", any_number, first >= duration ? first : 0);
  if (record.times.size() < 2 || last - start < duration * (1 - 1e-9) - 1e-15 * std::abs(start)) {
    section.fail("file",
                 fmt::format("{} is too short: it covers {} to {} s, but the run lasts from {} to {} s",
                             record.path.string(), first, last, start, start + duration));
  }
  for (double& time : record.times) time -= start;
  if (std::ranges::adjacent_find(record.times) != record.times.end()) {
    section.fail("start", "is too far from the times of " + record.path.string());
  }
  if (first > start)
    section.notify("file", fmt::format("the motion waits until t = {:g} s for its first row", first - start));
}

/// An accelerometer at rest reads 1 g, which would be simulated on top of the scene's gravity.
void refuse_gravity(const Section& section, const Samples& accelerations, const std::string& name) {
  const double mean = std::reduce(accelerations.values.begin(), accelerations.values.end()) /
                      static_cast<double>(accelerations.size());
  if (std::abs(std::abs(mean) / 9.81 - 1) > 0.05) return;
  section.fail("file",
               fmt::format("the column {} has a mean of {:.3g} m/s^2, as if it included gravity. Subtract "
                           "that; or, for a true fall or launch, give velocities",
                           name, mean));
}

Curve curve_of(const Section& section, const MotionRecord& record, std::size_t index, bool smooth) {
  const auto& [values, derivative] = record.columns[index];
  if (values.empty()) return [](double /*time*/) { return 0.0; };
  const std::string name = motion_column_name(index, derivative);
  const std::vector<double> times = smooth ? sampling_times({record.times, values}) : record.times;
  const Samples samples{times, values};
  if (derivative == 2 && index < 3) refuse_gravity(section, samples, name);

  const double negligible = index < 3 ? 1.5e-3 : 0.15;  // what rounding to 1 mm, or to 0.1 degrees, gives
  const double tolerance = smooth && derivative < 2 ? noise_bound(samples, negligible) : 0;
  const auto [low, high] = std::ranges::minmax(values);
  if (tolerance > 1e-3 * (high - low)) {
    section.notify("file",
                   fmt::format("the column {} is smoothed by up to {:.2g} {}{}, its rounding or noise", name,
                               tolerance, index < 3 ? "m" : "degrees", derivative == 1 ? "/s" : ""));
  }
  return motion_curve(samples, derivative, tolerance);
}

}  // namespace

Motion read_motion_table(const Section& section, const Vec3d& pivot, double duration) {
  MotionRecord record = read_motion_record(section);
  section.allow_more_rows("file", row_hashes(record));
  set_clock(section, duration, record);

  const bool smooth = section.flag("smooth", true);
  std::array<Curve, 6> curves;
  for (std::size_t i = 0; i < curves.size(); ++i) curves[i] = curve_of(section, record, i, smooth);
  return {pivot, record.times.back(), [curves, z_first = record.turns_z_first](double time) {
            const Vec3d angles{curves[3](time), curves[4](time), curves[5](time)};
            return Motion::Offset{
                {curves[0](time), curves[1](time), curves[2](time)},
                z_first ? Rotation::from_degrees(-angles).inverse() : Rotation::from_degrees(angles)};
          }};
}

}  // namespace slosh
