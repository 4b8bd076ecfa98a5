#pragma once

#include <array>
#include <filesystem>
#include <string>
#include <vector>

#include "scene/section.hpp"

namespace slosh {

/// The rows of a motion's file, in s, m and degrees.
struct MotionRecord {
  struct Column {
    std::vector<double> values;  ///< empty if the file lacks it
    int derivative = 0;          ///< 0 for places, 1 for velocities, 2 for accelerations
  };

  std::filesystem::path path;
  std::vector<double> times;      ///< rising
  std::array<Column, 6> columns;  ///< the shift along x, y and z, then the turn about them
  bool turns_z_first = false;     ///< the turns are about the fixed axes z, then y, then x

  /// Starts a row. Refuses a time that does not rise, by its `line` in the file.
  void add_time(double time, std::int64_t line);
};

/// The name of `columns[index]` in a header, as "ry" or "ax".
std::string motion_column_name(std::size_t index, int derivative);

/// Reads the file that `section` names, whichever layout it has.
MotionRecord read_motion_record(const Section& section);

}  // namespace slosh
