#include "geometry/enclosure.hpp"

#include <algorithm>

#include "geometry/box_index.hpp"
#include "geometry/lines.hpp"
#include "geometry/mesh.hpp"

namespace slosh {
namespace {

using Mark = Region::Mark;

/// How firmly a mesh holds a point, from the least.
enum class Grip { none, trough, pipe, basin };

Grip grip_on(const PlacedMesh& mesh, Sight sight, Sight tank) {
  const Sight shut{static_cast<std::uint8_t>(sight.bits | tank.bits)};
  const int a = mesh.horizontal(1);
  const int b = mesh.horizontal(2);
  const bool in_trough = sight.along(mesh.down) && (sight.both_ways(a) || sight.both_ways(b));
  if (in_trough && shut.both_ways(a) && shut.both_ways(b)) return Grip::basin;
  if (sight.both_ways(0) + sight.both_ways(1) + sight.both_ways(2) >= 2) return Grip::pipe;
  return in_trough ? Grip::trough : Grip::none;
}

/// Cells that are joined without crossing the mesh.
struct Compartment {
  int cells = 0;
  int covered = 0;       ///< of them, with the mesh overhead
  int supported = 0;     ///< with the mesh below
  bool outside = false;  ///< it reaches beyond the mesh's bounds
  bool beside = false;   ///< and does so sideways
  bool beneath = false;  ///< or downwards

  bool is_covered() const { return covered >= 0.98 * cells; }
  bool is_supported() const { return 2 * supported > cells; }
};

struct Compartments {
  static constexpr int none = -1;

  std::vector<Compartment> all;
  std::vector<int> of_cell;
};

Compartments find_compartments(const PlacedMesh& mesh, const Voxels& voxels,
                               const std::function<bool(const Vec3d&)>& is_wet) {
  std::vector<bool> waits(voxels.count());
  for (int cell = 0; cell < voxels.count(); ++cell)
    waits[cell] =
        !voxels.in_mesh(cell) && mesh.tank.contains(voxels.center(cell)) && is_wet(voxels.center(cell));

  Compartments found{{}, std::vector(voxels.count(), Compartments::none)};
  const auto enter = [&](int /*from*/, int cell) {
    if (!waits[cell]) return false;
    waits[cell] = false;
    found.of_cell[cell] = static_cast<int>(found.all.size()) - 1;
    Compartment& compartment = found.all.back();
    compartment.cells += 1;
    compartment.covered += voxels.sight(cell).along(mesh.down ^ 1);
    compartment.supported += voxels.sight(cell).along(mesh.down);
    for (int direction = 0; direction < 6; ++direction) {
      if (!voxels.in_margin(cell, direction)) continue;
      compartment.outside = true;
      if (direction == mesh.down) compartment.beneath = true;
      if (direction / 2 != mesh.down / 2) compartment.beside = true;
    }
    return true;
  };
  for (int cell = 0; cell < voxels.count(); ++cell) {
    if (!waits[cell]) continue;
    found.all.emplace_back();
    enter(cell, cell);
    voxels.flood({cell}, enter);
  }
  return found;
}

bool has_ground(const Compartments& found) {
  return std::ranges::any_of(found.all,
                             [](const Compartment& c) { return c.is_covered() && !c.is_supported(); }) &&
         std::ranges::any_of(found.all,
                             [](const Compartment& c) { return !c.is_covered() && c.supported > 0; });
}

/// Nearly no vertical line crosses it twice.
bool is_height_field(const PlacedMesh& mesh) {
  Vec3d up;
  up[mesh.down / 2] = 1;
  const Pose to_mesh = mesh.pose.inverse();
  int once = 0;
  int more = 0;
  LineBundle(mesh.bounds().clipped(mesh.tank), up, 32).for_each([&](const Vec3d& point) {
    const std::size_t count = mesh.shape.mesh()->crossings(to_mesh(point), to_mesh.rotation(up)).size();
    if (count > 0) (count == 1 ? once : more) += 1;
  });
  return 4 * more < once;
}

}  // namespace

bool PlacedMesh::reaches(int direction) const {
  const int axis = direction / 2;
  return (direction % 2 == 0 ? bounds().min[axis] - tank.min[axis] : tank.max[axis] - bounds().max[axis]) <
         spacing / 2;
}

std::optional<Cavity> find_cavity(const PlacedMesh& mesh) {
  if (!overlap(mesh.bounds(), mesh.tank)) return {};
  Voxels voxels(mesh.shape, mesh.pose, mesh.bounds().clipped(mesh.tank), mesh.spacing);
  Sight tank;
  for (int direction = 0; direction < 6; ++direction)
    tank.bits |= mesh.reaches(direction) ? 1U << direction : 0;
  const auto is_free = [&](int cell) {
    return !voxels.in_mesh(cell) && mesh.tank.contains(voxels.center(cell));
  };
  const auto grip = [&](int cell) {
    return is_free(cell) ? grip_on(mesh, voxels.sight(cell), tank) : Grip::none;
  };

  Grip firmest = Grip::none;
  double basin = 0;
  double enclosed = 0;
  for (int cell = 0; cell < voxels.count(); ++cell) {
    const Grip own = grip(cell);
    firmest = std::max(firmest, own);
    if (own >= Grip::pipe) enclosed += 1;
    if (own == Grip::basin && grip_on(mesh, voxels.sight(cell), {}) == Grip::basin) basin += 1;
  }
  if (firmest == Grip::none) return {};

  // The cavity grows from where the mesh holds it most firmly to wherever it holds it at all. What is left
  // goes to the cavity or to the open, whichever is nearer.
  std::vector<Mark> marks(voxels.count());
  const auto marked_cells = [&] {
    std::vector<int> cells;
    for (int cell = 0; cell < voxels.count(); ++cell) {
      if (marks[cell] != Mark::unknown) cells.push_back(cell);
    }
    return cells;
  };
  const auto spread = [&](const auto& may_enter) {
    voxels.flood(marked_cells(), [&](int from, int to) {
      if (marks[to] != Mark::unknown || !may_enter(to)) return false;
      marks[to] = marks[from];
      return true;
    });
  };
  for (int cell = 0; cell < voxels.count(); ++cell) {
    if (grip(cell) == firmest) marks[cell] = Mark::in;
  }
  spread([&](int cell) { return grip(cell) != Grip::none; });
  for (int cell = 0; cell < voxels.count(); ++cell) {
    if (is_free(cell) && voxels.sight(cell).count() <= 1) marks[cell] = Mark::out;
  }
  spread(is_free);

  const Vec3d size = voxels.cell_size();
  const double cell_volume = size.x * size.y * size.z;
  return Cavity{{std::move(voxels), std::move(marks)}, basin * cell_volume, enclosed * cell_volume};
}

bool is_terrain(const PlacedMesh& mesh) {
  if (!overlap(mesh.bounds(), mesh.tank) ||
      !(mesh.spans(mesh.horizontal(1)) || mesh.spans(mesh.horizontal(2))) || !is_height_field(mesh))
    return false;
  const Voxels voxels(mesh.shape, mesh.pose, mesh.bounds().clipped(mesh.tank), mesh.spacing);
  return has_ground(find_compartments(mesh, voxels, [](const Vec3d&) { return true; }));
}

std::optional<DrySide> find_dry_side(const PlacedMesh& mesh, Mobility mobility, const Box& bounds,
                                     const std::function<bool(const Vec3d&)>& is_wet) {
  if (!overlap(mesh.bounds(), bounds.clipped(mesh.tank))) return {};
  Voxels voxels(mesh.shape, mesh.pose, mesh.bounds().clipped(bounds).clipped(mesh.tank), mesh.spacing);
  const Compartments found = find_compartments(mesh, voxels, is_wet);

  // A closed mesh with liquid above and below is more likely a shelf or a piston.
  const bool may_be_ground =
      mesh.shape.mesh()->open_edges() > 0 ||
      (mobility == Mobility::fixed && mesh.spans(mesh.horizontal(1)) && mesh.spans(mesh.horizontal(2)));
  const bool is_ground = may_be_ground && has_ground(found);
  // What stands on the bottom may be a vessel, or a reef round a lagoon.
  const bool is_afloat = std::ranges::any_of(
      found.all, [&](const Compartment& c) { return c.beside && (c.beneath || mobility == Mobility::free); });
  const auto is_dry = [&](const Compartment& c) {
    return is_ground ? c.is_covered() : is_afloat && !c.outside && c.is_supported();
  };
  if (std::ranges::none_of(found.all, is_dry)) return {};

  std::vector<Mark> marks(voxels.count());
  for (int cell = 0; cell < voxels.count(); ++cell) {
    if (found.of_cell[cell] != Compartments::none)
      marks[cell] = is_dry(found.all[found.of_cell[cell]]) ? Mark::in : Mark::out;
  }
  return DrySide{{std::move(voxels), std::move(marks), is_ground ? std::optional(mesh.down) : std::nullopt},
                 is_ground};
}

}  // namespace slosh
