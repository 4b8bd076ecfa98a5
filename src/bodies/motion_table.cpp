#include "bodies/motion_table.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "domains/error.hpp"
#include "io/files.hpp"
#include "io/table_reader.hpp"

namespace slosh {
namespace {

constexpr std::int64_t most_lines = 10'000'000;

struct Row {
  double time;
  std::array<double, 6> values;  ///< the shift, then the angles
};
using Rows = std::vector<Row>;

/// The weighted harmonic mean of the chords on either side, which keeps the curve monotone (Fritsch and
/// Butland).
double slope(const Rows& rows, std::size_t row, int column) {
  const auto chord = [&](std::size_t k) {
    return (rows[k + 1].values[column] - rows[k].values[column]) / (rows[k + 1].time - rows[k].time);
  };
  if (row == 0) return chord(0);
  if (row + 1 == rows.size()) return chord(row - 1);
  if (chord(row - 1) * chord(row) <= 0) return 0;
  const double before = rows[row].time - rows[row - 1].time;
  const double after = rows[row + 1].time - rows[row].time;
  return 3 * (before + after) / ((before + 2 * after) / chord(row - 1) + (2 * before + after) / chord(row));
}

/// Past the last row, which a run's last step may reach, the motion keeps its speed.
Motion::Offset interpolated(const Rows& rows, double time) {
  const auto row = static_cast<std::size_t>(
      std::ranges::upper_bound(rows.begin() + 1, rows.end() - 1, time, {}, &Row::time) - rows.begin() - 1);
  const double span = rows[row + 1].time - rows[row].time;
  const double s = std::min((time - rows[row].time) / span, 1.0);
  const double overrun = std::max(time - rows.back().time, 0.0);
  const auto value = [&](int column) {
    const double end_slope = slope(rows, row + 1, column);
    return std::lerp(rows[row].values[column], rows[row + 1].values[column], s * s * (3 - 2 * s)) +
           span * s * (1 - s) * ((1 - s) * slope(rows, row, column) - s * end_slope) + overrun * end_slope;
  };
  return {{value(0), value(1), value(2)}, Rotation::from_degrees({value(3), value(4), value(5)})};
}

Rows read_rows(const std::filesystem::path& path) {
  const std::vector<TableColumn> columns{{"time", "s", {}, {"t"}},
                                         {"x", "m", 0, {"surge", "dx", "tx"}},
                                         {"y", "m", 0, {"sway", "dy", "ty"}},
                                         {"z", "m", 0, {"heave", "dz", "tz"}},
                                         {"rx", "deg", 0, {"roll", "rotate_x"}},
                                         {"ry", "deg", 0, {"pitch", "rotate_y"}},
                                         {"rz", "deg", 0, {"yaw", "rotate_z"}}};
  if (has_more_lines_than(path, most_lines + 1))  // with the header
    throw InputError(fmt::format("{} has more than {} lines", path.string(), most_lines));
  Rows rows;
  const std::vector<bool> found = read_table(path, columns, [&](const TableRow& row) {
    if (!rows.empty() && row.values[0] <= rows.back().time) {
      throw InputError(fmt::format("{}:{}: the times are out of order: {} s follows {} s", path.string(),
                                   row.line, row.values[0], rows.back().time));
    }
    rows.push_back({row.values[0], {}});
    std::ranges::copy(row.values.subspan(1), rows.back().values.begin());
  });
  if (std::ranges::count(found, true) == 1) {
    throw InputError(path.string() + " has none of the columns x, y, z (m) and rx, ry, rz (degrees)");
  }
  return rows;
}

}  // namespace

Motion read_motion_table(const Section& section, const Vec3d& pivot, double duration) {
  const std::filesystem::path path = section.file("file");
  Rows rows = read_rows(path);
  if (rows.size() < 2 || rows.front().time > 0 || rows.back().time < duration * (1 - 1e-9)) {
    section.fail("file",
                 fmt::format("{} is too short: it covers {:g} to {:g} s, but the run lasts from 0 to {:g} s",
                             path.string(), rows.front().time, rows.back().time, duration));
  }
  const double end = rows.back().time;
  return {pivot, end, [rows = std::make_shared<const Rows>(std::move(rows))](double time) {
            return interpolated(*rows, time);
          }};
}

}  // namespace slosh
