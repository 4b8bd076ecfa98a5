#include "bodies/solid.hpp"

#include <algorithm>

namespace slosh {
namespace {

/// What to take from `point` to get its image nearest to `solid` at t = 0.
Vec3d periods_from(const Basin& basin, const Solid& solid, const Vec3d& point) {
  if (solid.shape.kind() == ShapeKind::plane) return {};
  return basin.periods_in(point - solid.start_middle());
}

}  // namespace

int Basin::down() const {
  int axis = 2;
  for (const int other : {0, 1}) {
    if (std::abs(gravity[other]) > std::abs(gravity[axis])) axis = other;
  }
  return 2 * axis + (gravity[axis] > 0 ? 1 : 0);
}

Box Basin::period_round(const Vec3d& middle) const {
  Box period = Box::everything();
  for (int axis = 0; axis < 3; ++axis) {
    if (!periodic[axis]) continue;
    period.min[axis] = middle[axis] - box.size()[axis] / 2;
    period.max[axis] = middle[axis] + box.size()[axis] / 2;
  }
  return period;
}

SolidRegion::SolidRegion(const Basin& basin, const Solid& solid, Region region)
    : basin_(basin), middle_(solid.start_middle()), region_(std::move(region)) {}

bool SolidRegion::may_cross(const Box& box) const {
  const Vec3d periods = basin_.periods_in(box.min - middle_);
  return periods != basin_.periods_in(box.max - middle_) || region_.may_cross(box.shifted(-periods));
}

std::vector<Vec3d> SolidRegion::points() const {
  std::vector<Vec3d> points = region_.points();
  for (Vec3d& point : points) point -= basin_.periods_in(point - basin_.box.center());
  return points;
}

PlacedMesh Solid::placed(const Basin& basin) const {
  Box tank = basin.period_round(start_middle());
  for (int axis = 0; axis < 3; ++axis) {
    if (basin.periodic[axis]) continue;
    tank.min[axis] = basin.box.min[axis];
    tank.max[axis] = basin.box.max[axis];
  }
  return {shape, motion.start(), tank, basin.spacing, basin.down()};
}

bool SolidsScene::anything_floats() const {
  return std::ranges::any_of(solids, [](const Solid& solid) { return solid.body.has_value(); });
}

bool SolidsScene::anything_moves() const {
  return tank_motion.moves() || anything_floats() ||
         std::ranges::any_of(solids, &Motion::moves, &Solid::motion);
}

void SolidsScene::for_each_near(const Vec3d& point, double limit,
                                const std::function<void(int, const Vec3d&)>& visit) const {
  starts.view().for_each(Box{point, point}.grown(limit), [&](int number) {
    const Solid& solid = solids[number];
    const Vec3d local = solid.motion.start().undo(point - periods_from(basin, solid, point));
    if (solid.is_endless() || solid.shape.bounds().grown(limit + solid.skin).contains(local))
      visit(number, local);
  });
}

Facing SolidsScene::nearest(const Vec3d& point, double limit) const {
  Facing best{{}, limit};
  for_each_near(point, limit, [&](int number, const Vec3d& local) {
    const Solid& solid = solids[number];
    const double near_enough = std::max(best.distance, 0.0) + solid.skin + basin.spacing;
    if (!solid.is_endless() && !solid.shape.bounds().grown(near_enough).contains(local)) return;
    const Facing facing = solid.nearest(local, limit + solid.skin);
    if (facing.distance < best.distance + solid.skin)
      best = {solid.motion.start().rotation(facing.normal), facing.distance - solid.skin};
  });
  return best;
}

bool SolidsScene::is_in_other_solid(const Vec3d& point, int solid) const {
  bool found = false;
  for_each_near(point, 0, [&](int number, const Vec3d& local) {
    found = found || (number != solid && solids[number].shape.contains(local) != solids[number].container);
  });
  return found;
}

bool SolidsScene::is_in_every_hold(const Vec3d& point) const {
  bool shut_out = false;
  starts.view().for_each({point, point}, [&](int number) {
    const Solid& solid = solids[number];
    if (solid.hold && !solid.hold->contains(point)) shut_out = true;
  });
  return !shut_out;
}

bool SolidsScene::has_room_at(const Vec3d& point) const {
  return is_in_every_hold(point) && nearest(point, 0.01 * basin.spacing).distance >= 0;
}

bool SolidsScene::may_cross(const Box& box) const {
  bool found = false;
  starts.view().for_each(box, [&](int number) {
    const Solid& solid = solids[number];
    const Pose to_local = solid.motion.start().inverse();
    const Vec3d periods = periods_from(basin, solid, box.min);
    found = found || periods != periods_from(basin, solid, box.max) ||
            solid.shape.may_cross(to_local(box.shifted(-periods)).grown(solid.skin)) ||
            (solid.hold && solid.hold->may_cross(box));
  });
  return found;
}

Box SolidsScene::room() const {
  Box room = basin.box;
  for (const Solid& solid : solids) {
    const Pose& pose = solid.motion.start();
    room = room.clipped(solid.hold_bounds);
    if (!solid.is_endless() || pose.rotation.v != Vec3d{}) continue;
    const Box bounds = solid.shape.bounds().shifted(pose.shift);
    for (int axis = 0; axis < 3; ++axis) {
      if (!solid.container) {
        if (std::isfinite(bounds.max[axis])) room.min[axis] = std::max(room.min[axis], bounds.max[axis]);
        if (std::isfinite(bounds.min[axis])) room.max[axis] = std::min(room.max[axis], bounds.min[axis]);
      } else if (solid.shape.is_plain_box() || !basin.periodic[axis]) {
        room.min[axis] = std::max(room.min[axis], bounds.min[axis]);
        room.max[axis] = std::min(room.max[axis], bounds.max[axis]);
      }
    }
  }
  return room;
}

std::optional<int> SolidsScene::find(const std::string& name) const {
  const auto found = std::ranges::find(solids, name, &Solid::name);
  if (found == solids.end()) return {};
  return static_cast<int>(found - solids.begin());
}

}  // namespace slosh
