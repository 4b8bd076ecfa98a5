#pragma once

#include "bodies/solid.hpp"
#include "geometry/box_index.hpp"
#include "geometry/triangle_grid.hpp"

namespace slosh {

/// What torques are taken about.
struct MomentOrigin {
  Vec3d center;
  double lever = 1;  ///< m; no wetted point is much farther from `center`

  SLOSH_FN Vec3f arm(const Vec3d& point) const { return ((point - center) / lever).as<float>(); }
};

/// A solid as kernels see it during one step.
struct Obstacle {
  Primitive primitive;
  bool container = false;
  double skin = 0;    ///< see Solid
  TriangleGrid mesh;  ///< which kernels take as a sheet with two sides

  Pose before, now;  ///< from the shape's own frame to the particles', at the step's start and end
  Box zone;          ///< holds all points within reach of the solid, at either time
  Vec3d middle;      ///< the periodic image that counts is the one nearest to this
  MomentOrigin moment_origin;
  bool floats = false;

  SLOSH_FN bool is_mesh() const { return primitive.kind == ShapeKind::mesh; }
  SLOSH_FN Vec3d to_local(const Vec3d& point) const { return now.undo(point); }
  /// At most the distance from the surface, for a point in the shape's own frame.
  SLOSH_FN double clearance(const Vec3d& local) const {
    return is_mesh() ? mesh.clearance(local) : primitive.nearest(local).distance * (container ? -1 : 1);
  }
  /// How far the point of the solid that is now at `point` has come in the step.
  SLOSH_FN Vec3d last_move(const Vec3d& point) const {
    return now(to_local(point)) - before(to_local(point));
  }
};

/// All that stands in the particles' way, in their frame, which has the tank's lower corner at the origin.
struct Obstacles {
  const Obstacle* all = nullptr;
  BoxIndex zones;  ///< of all
  int count = 0;   ///< also the number that stands for the tank
  Basin basin;
  double reach = 0;              ///< m; from which a particle may feel a solid, skin included
  double margin = 0;             ///< m; no particle comes closer to a surface
  Box zone = Box::everything();  ///< holds the zones of all solids and their periodic images

  /// What to take from `point` to get its image nearest to `obstacle`.
  SLOSH_FN Vec3d periods_from(const Obstacle& obstacle, const Vec3d& point) const {
    return obstacle.primitive.kind == ShapeKind::plane ? Vec3d{} : basin.periods_in(point - obstacle.middle);
  }

  /// Visits the image of `point` nearest to `obstacle`, and those across a periodic side that are nearly as
  /// near.
  template <class Visit>
  SLOSH_FN void for_each_image(const Obstacle& obstacle, const Vec3d& point, const Visit& visit) const {
    const Vec3d nearest = point - periods_from(obstacle, point);
    for (int axis = -1; axis < 3; ++axis) {
      Vec3d image = nearest;
      if (axis >= 0) {
        const double offset = nearest[axis] - obstacle.middle[axis];
        const double period = basin.box.size()[axis];
        if (!basin.periodic[axis] || obstacle.primitive.kind == ShapeKind::plane || obstacle.container ||
            std::abs(offset) < period / 2 - reach)
          continue;
        image[axis] -= offset > 0 ? period : -period;
      }
      visit(image);
    }
  }

  /// Whether some solid may be within reach. It errs towards yes.
  SLOSH_FN bool near(const Vec3d& point) const {
    if (!zone.contains(point)) return false;
    bool found = false;
    zones.for_each({point, point}, [&](int solid) {
      const Obstacle& obstacle = all[solid];
      const Vec3d image = point - periods_from(obstacle, point);
      if (obstacle.zone.contains(image) && obstacle.clearance(obstacle.to_local(image)) < reach) found = true;
    });
    return found;
  }

  /// Whether a path may touch some solid; see Sweep. It errs towards yes.
  SLOSH_FN bool may_meet(const Vec3d& from, const Vec3d& to, bool solids_move) const {
    const Box path = box_round(from, to);
    if (!overlap(path, zone)) return false;
    bool found = false;
    zones.for_each(path, [&](int solid) {
      const Obstacle& obstacle = all[solid];
      const Vec3d periods = periods_from(obstacle, to);
      if (!(periods == periods_from(obstacle, from))) found = true;
      if (!overlap(path.shifted(-periods), obstacle.zone)) return;
      const Vec3d end = obstacle.to_local(to - periods);
      const Vec3d way = end - (solids_move ? obstacle.before : obstacle.now).undo(from - periods);
      const double room = obstacle.clearance(end) - margin - obstacle.skin;
      if (room <= 0 || room * room <= dot(way, way)) found = true;
    });
    return found;
  }
};

}  // namespace slosh
