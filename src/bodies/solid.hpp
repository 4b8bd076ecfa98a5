#pragma once

#include <optional>
#include <string>
#include <vector>

#include "bodies/motion.hpp"
#include "geometry/box_index.hpp"
#include "geometry/matrix.hpp"
#include "geometry/mesh.hpp"
#include "geometry/shape.hpp"

namespace slosh {

/// The tank and liquid as solids see them.
struct Basin {
  Box box;
  Vec3<bool> periodic;
  Vec3<bool> wall_below{true, true, true};  ///< the face at `box.min` is neither open nor periodic
  Vec3<bool> wall_above{true, true, true};
  double spacing = 0;    ///< m
  double clearance = 0;  ///< m at which free bodies stop short, so that a trapped particle has room
  Vec3d gravity;

  /// The whole periods by which `offset` is longer than it need be.
  SLOSH_FN Vec3d periods_in(const Vec3d& offset) const {
    Vec3d periods;
    for (int axis = 0; axis < 3; ++axis) {
      if (periodic[axis])
        periods[axis] = box.size()[axis] * std::floor(offset[axis] / box.size()[axis] + 0.5);
    }
    return periods;
  }

  /// Calls `visit(facing)` for each wall.
  template <class Visit>
  SLOSH_FN void walls(const Vec3d& point, const Visit& visit) const {
    for (int axis = 0; axis < 3; ++axis) {
      Vec3d up;
      up[axis] = 1;
      if (wall_below[axis]) visit(Facing{up, point[axis] - box.min[axis]});
      if (wall_above[axis]) visit(Facing{-up, box.max[axis] - point[axis]});
    }
  }
};

/// What a solid needs in order to float.
struct FreeBody {
  double mass = 0;  ///< kg
  Matrix inertia;   ///< kg m^2, about the centre of mass, as the scene places the body
  Vec3d velocity;   ///< m/s, at the start
  Vec3d spin;       ///< rad/s, at the start
  double friction = 0;
  /// Projects a spin on what is allowed: a body that joins its own periodic image cannot tilt against it.
  Matrix free_turns = Matrix::scalar(1);
};

struct Solid {
  std::string name;
  Shape shape;
  /// Torques are about this point, which moves with the solid: the centre of mass, the pivot, or the middle.
  Vec3d center;
  bool container = false;  ///< the solid is all that lies outside `shape`
  Motion motion = {};      ///< relative to the tank
  std::optional<FreeBody> body = {};
  double skin = 0;                 ///< m by which the liquid finds its surface farther out
  std::optional<Shape> hold = {};  ///< of an open container: its mesh with the holes closed

  bool is_sheet() const { return shape.mesh() != nullptr && shape.mesh()->open_edges() > 0; }
  /// Whether it reaches to infinity.
  bool is_endless() const { return container || shape.kind() == ShapeKind::plane; }
  /// For a point in the frame in which the scene places the solid.
  Facing nearest(const Vec3d& point, double limit = HUGE_VAL) const {
    const Facing facing = shape.nearest(point, limit);
    return container ? Facing{-facing.normal, -facing.distance} : facing;
  }
};

/// All that is rigid in a scene. Solids ride with the tank, unless they float.
struct SolidsScene {
  Basin basin;
  Motion tank_motion;
  std::vector<Solid> solids;
  Pace pace;            ///< the most that the tank or any solid is known beforehand to reach
  IndexedBoxes starts;  ///< what each solid keeps liquid out of at t = 0

  bool anything_floats() const;
  bool anything_moves() const;
  /// The nearest solid to a point of the tank at t = 0, if one is within `limit`.
  Facing nearest(const Vec3d& point, double limit) const;

  /// Whether liquid may start at that point.
  bool has_room_at(const Vec3d& point) const;
  /// Whether the answer of `has_room_at` may change within `box`. It errs towards yes.
  bool may_cross(const Box& box) const;
  /// The tank, less what planes across its axes and containing boxes shut off at t = 0.
  Box room() const;
  /// The place of the solid of that name.
  std::optional<int> find(const std::string& name) const;
};

/// Reads `[[solid]]` and `tank.motion`.
SolidsScene read_solids(const Section& root, const Basin& basin, double duration);

}  // namespace slosh
