#include "solids/obstacle_set.hpp"

#include <utility>

#include "geometry/mesh.hpp"

namespace slosh {
namespace {

/// The bounds of the part of `room` that lies behind a plane, or within `reach` of it.
Box part_behind(const Pose& plane, const Box& room, double reach) {
  const Vec3d normal = plane.rotation({0, 0, 1});
  const double lowest =
      dot(room.center() - plane.shift, normal) - dot(room.size(), greater(normal, -normal)) / 2;
  Box part = room;
  for (int axis = 0; axis < 3; ++axis) {
    if (normal[axis] > 0) part.max[axis] = room.min[axis] + (reach - lowest) / normal[axis];
    if (normal[axis] < 0) part.min[axis] = room.max[axis] + (reach - lowest) / normal[axis];
  }
  return part.clipped(room);
}

}  // namespace

ObstacleSet::ObstacleSet(const SolidsScene& scene, const Bodies& bodies, double reach, double margin)
    : scene_(&scene), view_{nullptr, {}, static_cast<int>(scene.solids.size()), scene.basin, reach, margin} {
  double skin = 0;
  for (const Solid& solid : scene.solids) skin = std::max(skin, solid.skin);
  view_.reach += skin;
  const Box& tank = scene.basin.box;
  view_.basin.box = tank.shifted(-tank.min);
  for (const Solid& solid : scene.solids) {
    Obstacle& obstacle = obstacles_.emplace_back();
    obstacle.primitive = solid.shape.primitive();
    obstacle.container = solid.container;
    obstacle.skin = solid.skin;
    const Box wetted = solid.shape.kind() == ShapeKind::plane ? tank : solid.shape.bounds();
    obstacle.floats = solid.body.has_value();
    obstacle.moment_origin.lever = norm(wetted.center() - solid.center) + norm(wetted.size()) / 2 + reach;
    if (const Mesh* mesh = solid.shape.mesh()) {
      const GriddedMesh gridded(*mesh, view_.reach);
      DeviceMesh& copy = meshes_.emplace_back();
      obstacle.mesh = gridded.grid;
      obstacle.mesh.tree = {copy.nodes.assign(mesh->nodes()), copy.triangles.assign(mesh->triangles())};
      obstacle.mesh.patch_numbers = copy.patch_numbers.assign(gridded.patch_numbers);
      obstacle.mesh.patches = copy.patches.assign(gridded.patches);
      obstacle.mesh.members = copy.members.assign(gridded.members);
    }
  }
  if (!obstacles_.empty()) stand_at(bodies);
}

void ObstacleSet::move_to(const Bodies& bodies) {
  const Pose to_particles{{}, -scene_->basin.box.min};
  for (int index = 0; index < view_.count; ++index) {
    const Solid& solid = scene_->solids[index];
    Obstacle& obstacle = obstacles_[index];
    const Pose pose = to_particles * bodies.pose(index);
    obstacle.before = std::exchange(obstacle.now, pose * solid.shape.pose());
    obstacle.moment_origin.center = pose(solid.center);
    if (solid.shape.kind() == ShapeKind::plane) {
      obstacle.zone = part_behind(obstacle.now, view_.basin.box.grown(view_.reach), view_.reach);
      continue;
    }
    const Vec3d half = obstacle.primitive.half_size;
    const Box local = obstacle.is_mesh() ? solid.shape.bounds() : Box{-half, half};
    obstacle.middle = obstacle.now(local.center());
    obstacle.zone = solid.container ? Box::everything()
                                    : obstacle.now(local).joined(obstacle.before(local)).grown(view_.reach);
  }
  view_.zone = Box::nothing();
  std::vector<Box> zones;
  for (const Obstacle& obstacle : obstacles_)
    view_.zone = view_.zone.joined(zones.emplace_back(obstacle.zone));
  const IndexedBoxes index(zones, view_.basin.box, view_.basin.periodic);
  view_.zones = index.view(index.bits().empty() ? nullptr : zone_bits_.assign(index.bits()));
  for (int axis = 0; axis < 3; ++axis) {
    if (!view_.basin.periodic[axis]) continue;
    view_.zone.min[axis] = -HUGE_VAL;
    view_.zone.max[axis] = HUGE_VAL;
  }
  view_.all = device_obstacles_.assign(obstacles_);
}

}  // namespace slosh
