#include "bodies/containers.hpp"

#include <algorithm>

#include "geometry/moments.hpp"
#include "geometry/parts.hpp"

namespace slosh {
namespace {

/// Whether a closed mesh is the wall round its cavity, rather than the shape of the liquid's room.
bool is_wall(const Section& section, const Basin& basin, const Solid& solid, const Cavity& cavity) {
  constexpr double notable = 0.25;  // of the mesh's own volume
  constexpr double narrowest = 3;   // spacings, that a room for liquid would be drawn
  const PlacedMesh mesh = solid.placed(basin);
  const double volume = volume_moments(solid.shape, mesh.pose.inverse()(mesh.tank)).volume;
  const double thickness = mean_thickness(solid.shape) / basin.spacing;
  if (cavity.basin_volume >= notable * volume) return true;
  if (cavity.enclosed_volume < (thickness < narrowest ? notable : 1) * volume) return false;
  if (thickness < 1) return true;
  section.fail("container",
               "this mesh may be a wall round a cavity, as a pipe's is, or the liquid's own room, as in a "
               "ring-shaped tank: set hollow = true for a wall, or hollow = false for the room");
}

/// Those of the faces that border a solid's hold, on the sides where they enclose all of it.
Box bounds_of_hold(const Basin& basin, const Solid& solid) {
  const Pose& pose = solid.motion.start();
  const auto is_held = [&](const Vec3d& point) {
    return !solid.shape.contains(pose.undo(point)) && solid.hold->contains(point);
  };
  Box bounds = Box::nothing();
  for (const Triangle& drawn : solid.shape.mesh()->triangles()) {
    const Triangle face{pose(drawn.a), pose(drawn.b), pose(drawn.c)};
    const Box wider = bounds.joined(face.bounds());
    if (norm(face.span()) == 0 || wider.size() == bounds.size()) continue;
    const Vec3d off = face.span() * (1e-3 * basin.spacing / norm(face.span()));
    if (is_held(face.center() + off) || is_held(face.center() - off)) bounds = wider;
  }
  Box held = Box::nothing();
  for (const Vec3d& point : solid.hold->points()) held = held.joined({point, point});
  for (int axis = 0; axis < 3; ++axis) {
    if (basin.periodic[axis] || held.min[axis] < bounds.min[axis]) bounds.min[axis] = -HUGE_VAL;
    if (basin.periodic[axis] || held.max[axis] > bounds.max[axis]) bounds.max[axis] = HUGE_VAL;
  }
  return bounds.empty() ? Box::everything() : bounds;
}

}  // namespace

void read_mesh_container(const Section& section, const Basin& basin, Solid& solid) {
  solid.leaks = section.flag("leaks", false);
  const bool is_told = section.has("hollow");
  const bool hollow = is_told && section.flag("hollow", true);
  if (solid.is_sheet()) {
    solid.container = false;
    if (is_terrain(solid.placed(basin))) return;
  } else {
    // A surface within a container is its inner wall or an obstacle, whichever way it turns.
    const Surface& surface = solid.shape.mesh()->surface();
    if (surface.parts().size() > 1)
      solid.shape = solid.shape.with(with_parts_oriented(surface, Nesting::alternating));
    if (is_told && !hollow) return;
  }

  std::optional<Cavity> cavity = find_cavity(solid.placed(basin));
  if (!cavity && hollow) section.fail("hollow", "this mesh surrounds no cavity within the tank");
  if (!cavity && solid.is_sheet() && !solid.leaks) {
    section.fail("file",
                 "the mesh is an open sheet that holds nothing: it is neither a vessel nor terrain across "
                 "the tank. The file may be cut short; if it is not, leave out 'container'");
  }
  if (!cavity || !(solid.is_sheet() || hollow || is_wall(section, basin, solid, *cavity))) return;
  solid.container = false;
  solid.hold = std::make_shared<SolidRegion>(basin, solid, std::move(cavity->region));
  solid.hold_bounds = bounds_of_hold(basin, solid);
}

std::optional<Vec3d> find_hole(const SolidsScene& scene, int solid, double level) {
  constexpr double most_tries = 8;  // along an edge
  const Solid& container = scene.solids[solid];
  const Basin& basin = scene.basin;
  const Mesh& mesh = *container.shape.mesh();
  const Pose& pose = container.motion.start();
  const double step = basin.spacing / 4;
  const Box period = basin.period_round(container.start_middle());
  const auto is_stopped = [&](const Vec3d& local) {
    bool stopped = !period.contains(pose(local)) || scene.is_in_other_solid(pose(local), solid);
    basin.walls(pose(local), [&](const Facing& wall) { stopped = stopped || wall.distance < 0; });
    return stopped;
  };
  // Whether there is a way round the edge, from one side of its face to the other, that leaves the hold.
  const auto leaks_at = [&](const Vec3d& point, const Vec3d& outward, const Vec3d& normal) {
    const std::array way{point - outward + normal, point + outward + normal, point + outward - normal,
                         point - outward - normal};
    return !mesh.blocks(way[0], way[1]) && !mesh.blocks(way[1], way[2]) && !mesh.blocks(way[2], way[3]) &&
           container.hold->contains(pose(way[0])) != container.hold->contains(pose(way[3])) &&
           std::ranges::none_of(way, is_stopped);
  };

  std::optional<Vec3d> lowest;
  for (const Triangle& face : mesh.surface().rim()) {
    if (norm(face.span()) == 0) continue;
    const Vec3d along = face.b - face.a;
    const Vec3d normal = face.span() * (step / norm(face.span()));
    const int tries = static_cast<int>(std::min(std::ceil(norm(along) / basin.spacing), most_tries));
    for (int k = 0; k < tries; ++k) {
      const Vec3d point = face.a + along * ((k + 0.5) / tries);
      const double height = dot(pose(point), basin.up());
      if (height >= level || !leaks_at(point, cross(along, normal) / norm(along), normal)) continue;
      level = height;
      lowest = pose(point);
    }
  }
  return lowest;
}

}  // namespace slosh
