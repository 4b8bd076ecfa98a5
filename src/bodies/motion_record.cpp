#include "bodies/motion_record.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "bodies/motion_formats.hpp"
#include "domains/error.hpp"
#include "io/files.hpp"
#include "io/tables/table_titles.hpp"
#include "scene/table_keys.hpp"

namespace slosh {
namespace {

constexpr std::int64_t most_lines = 10'000'000;
constexpr std::array ship_names{"surge", "sway", "heave", "roll", "pitch", "yaw"};
constexpr std::string_view known_columns =
    "x, y, z, rx, ry, rz, their velocities vx to vrz, or their accelerations ax to arz";

std::vector<std::string> aliases_of_place(int index) {
  const int axis = index % 3;
  const std::string ship = ship_names[index];
  std::vector<std::string> names{ship, ship + " motion", ship + " position", ship + " displacement"};
  const std::vector<std::string> more =
      index < 3 ? component_names({"position", "pos", "displacement", "disp", "translation", "translate",
                                   "trans", "shift", "offset", "motion"},
                                  axis)
                : component_names({"rotate", "rotation", "rot", "angle", "theta", "phi", "turn"}, axis);
  const std::string letter(1, "xyz"[axis]);
  if (index < 3) names.insert(names.begin() + 1, {"d" + letter, "t" + letter});
  if (index >= 3) names.insert(names.end(), {ship + " angle", "angle " + ship, "rotation angle " + letter});
  names.insert(names.end(), more.begin(), more.end());
  return names;
}

std::vector<std::string> aliases_of_rate(int index, int derivative) {
  const int axis = index % 3;
  std::vector<std::string> names;
  if (derivative == 1) {
    names = index < 3 ? component_names({"velocity", "vel", "speed", "dot"}, axis)
                      : component_names({"angular velocity", "angular rate", "omega", "gyro", "spin"}, axis);
  } else {
    names = index < 3 ? component_names({"acceleration", "linear acceleration", "accel", "acc", "ddot"}, axis)
                      : component_names({"angular acceleration", "angular accel", "angular acc"}, axis);
  }
  for (const char* word :
       derivative == 1 ? std::array{"velocity", "vel", "rate"} : std::array{"acceleration", "accel", "acc"}) {
    names.push_back(fmt::format("{} {}", ship_names[index], word));
  }
  return names;
}

/// Time, then the six places, their velocities and their accelerations. Each axis takes the first of these
/// that the file has.
std::vector<TableColumn> motion_columns() {
  std::vector<TableColumn> columns{{"time", "s", {}, {"t", "timestamp", "seconds"}}};
  for (int derivative = 0; derivative < 3; ++derivative) {
    for (int index = 0; index < 6; ++index) {
      const std::string unit =
          std::string(index < 3 ? "m" : "deg") + std::array{"", "/s", "/s^2"}[derivative];
      std::vector<std::string> aliases =
          derivative == 0 ? aliases_of_place(index) : aliases_of_rate(index, derivative);
      // In "X (g)" and "Roll (deg/s)", the unit says which column is meant.
      aliases.insert(aliases.end(), {ship_names[index], motion_column_name(index % 3, 0)});
      columns.push_back({motion_column_name(index, derivative), unit, 0, aliases, index});
    }
  }
  return columns;
}

/// Whether a column that is not read may move the body in a way that the others do not.
bool may_add_motion(const std::string& title, const MotionRecord& record) {
  if (mentions(title, {"force*", "f", "moment*", "torque*", "load*", "press*", "wave*", "wind*", "level",
                       "temp*", "err*", "mag*", "c"})) {
    return false;
  }
  const bool turns = mentions(
      title, {"rot",   "rot[axyz]*", "ang",   "angle*",  "angular", "theta*",  "phi",     "psi",
              "alpha", "beta",       "gamma", "omega*",  "gyr*",    "quat*",   "q[wxyz]", "euler*",
              "roll*", "pitch*",     "yaw*",  "heading", "heel",    "trim",    "tilt*",   "incl*",
              "deg",   "degree*",    "rad",   "radian*", "r[xyz]",  "\u03b8*", "\u03c6*", "\u03c8*"});
  const bool is_rate = mentions(title, {"vel*", "rate", "acc", "acc[exyz]*", "*dot", "[av][xyz]", "g"});
  const bool shifts = is_rate || mentions(title, {"disp*", "pos", "position*", "transl*", "stroke", "surge*",
                                                  "sway*", "heave*", "[xyz]", "[dtu][xyz]"});
  if (!turns && !shifts) return false;

  const auto has = [&](int axis) { return !record.columns[axis + (turns ? 3 : 0)].values.empty(); };
  if (mentions(title, {"x", "?x", "xdot", "surge*", "roll*"})) return !has(0);
  if (mentions(title, {"y", "?y", "ydot", "sway*", "pitch*"})) return !has(1);
  if (mentions(title, {"z", "?z", "zdot", "heave*", "yaw*"})) return !has(2);
  const int axes = int{has(0)} + int{has(1)} + int{has(2)};
  return is_rate ? axes == 0 : axes < 3;
}

void read_columns(const Section& section, const TableFile& file, MotionRecord& record) {
  const std::vector<TableColumn> columns = motion_columns();
  const TableSummary summary = read_table(file, columns, [&](const TableRow& row) {
    record.add_time(row.values[0], row.line);
    for (std::size_t i = 1; i < columns.size(); ++i) {
      if (!row.found[i]) continue;
      record.columns[columns[i].group].values.push_back(row.values[i]);
      record.columns[columns[i].group].derivative = static_cast<int>((i - 1) / 6);
    }
  });
  const bool moves = std::ranges::count(summary.found, true) > 1;
  report_unread(
      section, file, summary,
      [&](const std::string& title) { return !moves || may_add_motion(title, record); }, known_columns);
  if (!moves)
    section.fail("file", fmt::format("{} has none of the columns {}", file.path.string(), known_columns));
}

/// Moves a PEER record, which is read as along x or z, to the axis that the key `columns` gives.
void choose_axis(const Section& section, const TableFile& file, MotionRecord& record) {
  auto& read =
      *std::ranges::find_if(record.columns, [](const auto& column) { return !column.values.empty(); });
  std::vector<std::string> names;
  for (int axis = 0; axis < 3; ++axis) names.push_back(motion_column_name(axis, read.derivative));
  const auto name = std::ranges::find(names, folded(file.titles.back()));
  if (file.titles.size() > 1 || name == names.end()) {
    section.fail("columns",
                 fmt::format(R"(a PEER record has one column: give "{}")", fmt::join(names, R"(" or ")")));
  }
  std::swap(read, record.columns[name - names.begin()]);
}

}  // namespace

void MotionRecord::add_time(double time, std::int64_t line) {
  if (!times.empty() && time <= times.back()) {
    throw InputError(fmt::format("{}:{}: the times are out of order: {} s follows {} s", path.string(), line,
                                 time, times.back()));
  }
  if (!times.empty() && time - times.back() < 1e-30) {  // accelerations would overflow
    throw InputError(
        fmt::format("{}:{}: {} s is too close to the time before it", path.string(), line, time));
  }
  times.push_back(time);
}

std::string motion_column_name(std::size_t index, int derivative) {
  return fmt::format("{}{}{}", std::array{"", "v", "a"}[derivative], index < 3 ? "" : "r", "xyz"[index % 3]);
}

MotionRecord read_motion_record(const Section& section) {
  const TableFile file = read_table_keys(section);
  if (has_more_lines_than(file.path, most_lines + 1))  // with the header
    throw InputError(fmt::format("{} has more than {} lines", file.path.string(), most_lines));

  MotionRecord record;
  record.path = file.path;
  if (read_peer_record(record)) {
    if (!file.titles.empty()) choose_axis(section, file, record);
  } else if (read_openfoam_table(record)) {
    if (!file.titles.empty()) section.fail("columns", "an OpenFOAM table has no columns to name");
  } else {
    read_columns(section, file, record);
  }
  return record;
}

}  // namespace slosh
