#include "particles/particle_file.hpp"

#include "domains/error.hpp"
#include "io/hdf5/snapshot_reader.hpp"
#include "io/tables/table_titles.hpp"
#include "scene/table_keys.hpp"

namespace slosh {
namespace {

/// With "vel 0", as ParaView numbers the components.
std::vector<std::string> vector_names(std::initializer_list<std::string_view> stems, int axis) {
  std::vector<std::string> names = component_names(stems, axis);
  for (const std::string_view stem : stems) names.push_back(std::string(stem) + std::to_string(axis));
  return names;
}

std::vector<TableColumn> particle_columns(bool with_mass) {
  std::vector<TableColumn> columns(6);
  for (int axis = 0; axis < 3; ++axis) {
    const std::string name(1, "xyz"[axis]);
    std::vector<std::string> velocity = vector_names({"velocity", "velocities", "vel", "v", "u"}, axis);
    velocity.insert(velocity.end(), {name + " dot", "d" + name + "/dt", std::string(1, "uvw"[axis])});
    columns[axis] = {name, "m", {}, vector_names({"position", "pos", "points", "coordinates"}, axis)};
    columns[3 + axis] = {"v" + name, "m/s", 0.0, velocity};
  }
  if (with_mass) columns.push_back({"mass", "kg", {}, {"masses", "m"}});
  return columns;
}

bool looks_like_velocity(const std::string& title) {
  return mentions(title, {"vel*", "*dot", "momentum", "[uvwp][xyz]"}) ||
         (mentions(title, {"[uvw]"}) && mentions(title, {"[0-9xyz]"})) ||
         (title.find("m/s") != std::string::npos && mentions(title, {"[xyz]"}));
}

TableSummary read_rows(const TableFile& file, const ParticleVisit& visit, bool with_mass) {
  return read_table(file, particle_columns(with_mass), [&](const TableRow& row) {
    const auto& v = row.values;
    visit({row.index, {v[0], v[1], v[2]}, {v[3], v[4], v[5]}, with_mass ? v[6] : 0, row.line});
  });
}

void read_snapshot(const std::filesystem::path& path, const ParticleVisit& visit, bool with_mass) {
  constexpr std::int64_t batch = 1 << 16;
  constexpr std::int64_t largest_id = std::int64_t{1} << 56;
  const SnapshotReader snapshot(path);
  for (std::int64_t first = 0; first < snapshot.rows(); first += batch) {
    const std::int64_t count = std::min(batch, snapshot.rows() - first);
    const auto ids = snapshot.read_as<std::int64_t>("id", first, count);
    const auto positions = snapshot.read_as<Vec3d>("position", first, count);
    const auto velocities = snapshot.read_as<Vec3d>("velocity", first, count);
    const auto masses =
        with_mass ? snapshot.read_as<double>("mass", first, count) : std::vector<double>(count);
    for (std::int64_t i = 0; i < count; ++i) {
      const FileParticle particle{ids[i], positions[i], velocities[i], masses[i]};
      if (ids[i] < 0 || ids[i] > largest_id ||
          !std::isfinite(norm(positions[i]) + norm(velocities[i]) + masses[i])) {
        throw InputError(path.string() + ": the particle " + particle.place() + " is not valid");
      }
      visit(particle);
    }
  }
}

}  // namespace

void for_each_particle_in(const TableFile& file, const ParticleVisit& visit, bool with_mass) {
  if (SnapshotReader::recognizes(file.path)) return read_snapshot(file.path, visit, with_mass);
  read_rows(file, visit, with_mass);
}

TableFile scan_particle_file(const Section& section, const ParticleVisit& visit, bool with_mass) {
  TableFile file = read_table_keys(section);
  if (SnapshotReader::recognizes(file.path)) {
    if (!file.titles.empty()) section.fail("columns", "a snapshot has no columns to name");
    read_snapshot(file.path, visit, with_mass);
    return file;
  }
  const TableSummary summary = read_rows(file, visit, with_mass);
  const bool has_velocity = summary.found[3] && summary.found[4] && summary.found[5];
  report_unread(
      section, file, summary,
      [&](const std::string& title) { return !has_velocity && looks_like_velocity(title); },
      "x, y, z, vx, vy, vz");
  return file;
}

}  // namespace slosh
