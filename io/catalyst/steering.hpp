#pragma once

#include <fmt/core.h>

#include <cmath>
#include <string>
#include <utility>

#include "domains/named_values.hpp"

namespace slosh::catalyst {

/// The name of the source whose properties steer the run, and of its kind.
inline constexpr const char* steering_name = "steering";
inline constexpr const char* steering_kind = "SloshSteering";

/// ParaView's definition of that source: a property for each of `values`, which also come out as point data.
inline std::string steering_definition(const NamedValues& values) {
  std::string xml = fmt::format(R"(<SourceProxy class="vtkSteeringDataGenerator" name="{}">)", steering_kind);
  // The points of a vtkUnstructuredGrid, since ParaView 5.11 cannot hand a vtkPolyData back to Catalyst 2.
  for (const auto& [name, value] : {std::pair{"PartitionType", 4}, std::pair{"FieldAssociation", 0}}) {
    xml += fmt::format(
        R"(<IntVectorProperty name="{0}" command="Set{0}" number_of_elements="1" default_values="{1}")"
        R"( panel_visibility="never"/>)",
        name, value);
  }
  const auto add = [&](const std::string& name, int count, const std::string& value, const char* shown) {
    xml += fmt::format(
        R"(<DoubleVectorProperty name="{0}" label="{0}" initial_string="{0}" command="SetTuple{1}Double")"
        R"( clean_command="Clear" use_index="1" repeat_command="1" number_of_elements="{1}")"
        R"( number_of_elements_per_command="{1}" default_values="{2}" panel_visibility="{3}"/>)",
        name, count, value, shown);
  };
  add("coords", 3, "0 0 0", "never");
  for (const auto& [name, value] : values) add(name, 1, fmt::format("{}", value), "default");
  return xml + "</SourceProxy>";
}

/// Whether a client has edited a value. Its trip through ParaView's XML may round the last digits.
inline bool is_edited(double before, double after) {
  return !(std::abs(after - before) <= 1e-14 * std::abs(before)) &&
         !(std::isnan(before) && std::isnan(after));
}

}  // namespace slosh::catalyst
