#include "app/outputs/settings.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "io/hdf5/snapshot_writer.hpp"

namespace slosh {
namespace {

/// 0.05 s for runs of up to 10 s, and ten times as long for each further factor of ten. `finer` divides that
/// by a power of ten.
double default_interval(double duration, int finer) {
  const double decades = duration > 0 ? std::ceil(std::log10(duration)) : 1;
  const double exponent = (duration > 0.01 ? std::max(decades, 1.0) : decades) - 3 - finer;
  return exponent < 0 ? 5 / std::pow(10, -exponent) : 5 * std::pow(10, exponent);
}

std::vector<std::string> read_fields(const Section& output, const std::vector<std::string>& offered) {
  std::vector<std::string> usual;
  for (const char* name : {"velocity", "density", "pressure", "mass"}) {
    if (std::ranges::count(offered, name) > 0) usual.emplace_back(name);
  }
  output.texts("fields", usual);  // writes the default back

  std::vector<std::string> names = offered;
  names.insert(names.end(), {"position", "id"});  // always written, and so harmless to ask for
  const std::vector<bool> chosen = output.choices("fields", names);
  std::vector<std::string> fields;
  for (std::size_t i = 0; i < offered.size(); ++i) {
    if (chosen[i]) fields.push_back(offered[i]);
  }
  return fields;
}

std::map<std::string, std::string> read_hints(const Section& output) {
  constexpr std::size_t longest_key = 35;  // Open MPI's limits, which are the tightest
  constexpr std::size_t longest_value = 255;
  std::map<std::string, std::string> hints;
  for (const std::string& hint : output.texts("mpi_hints", {})) {
    const std::size_t equals = hint.find('=');
    if (equals == 0 || equals > longest_key || equals + 1 == hint.size() ||
        hint.size() - equals - 1 > longest_value || hint.find(' ') <= equals + 1) {
      output.fail("mpi_hints",
                  fmt::format(R"(expected texts like "striping_factor=16", found "{:.60}")", hint));
    }
    hints[hint.substr(0, equals)] = hint.substr(equals + 1);
  }
  return hints;
}

}  // namespace

double OutputSettings::snapshot_bytes_per_particle() const {
  double bytes = sizeof(Vec3d) + sizeof(std::int64_t) + snapshot_cell_bytes;
  for (const std::string& name : fields) {
    bytes +=
        name == "velocity" || name == "acceleration" || name == "vorticity" ? sizeof(Vec3f) : sizeof(float);
  }
  return bytes;
}

OutputSettings read_output_settings(const Section& output, const Scene& scene, const Forecast& forecast) {
  OutputSettings settings;
  settings.snapshot_interval =
      output.kept_number("snapshot_interval", not_negative, default_interval(scene.duration, 0));
  settings.probe_interval = output.kept_number(
      "probe_interval", not_negative, probes_of(scene).empty() ? default_interval(scene.duration, 1) : 0);
  settings.frame_interval = output.number("frame_interval", not_negative, 0);
  settings.catalyst_interval = output.number("catalyst_interval", not_negative, 0);
  settings.live_timeout = output.number("live_timeout", {0.1, 1e5}, 60);
  settings.checkpoint_interval = output.number("checkpoint_interval", not_negative, 1800);
  settings.fields = read_fields(output, forecast.fields);
  settings.snapshot_writing = {static_cast<int>(output.integer("compression", {0, 9}, 0)),
                               read_hints(output)};
  return settings;
}

}  // namespace slosh
