#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "bodies/motion.hpp"
#include "bodies/skin.hpp"
#include "geometry/box_index.hpp"
#include "geometry/enclosure.hpp"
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
  double density = 1000;  ///< kg/m^3, of the liquid

  /// A unit vector against gravity, or else z.
  Vec3d up() const { return gravity == Vec3d{} ? Vec3d{0, 0, 1} : gravity / -norm(gravity); }
  /// The face of the tank that gravity points at most nearly.
  int down() const;
  /// One period about `middle`, and endless along the other axes: the part of a solid that liquid meets.
  Box period_round(const Vec3d& middle) const;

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
  double volume = 0;  ///< m^3
  /// Of the body as drawn. A periodic side cuts off the rest, which has neither mass nor volume.
  double share = 1;
  BodySkin skin = {};
};

/// The wave that a paddle is to make; of a sea, the significant height and the peak's length.
struct PaddleWave {
  double height = 0, length = 0, depth = 0;  ///< m
};

/// What a solid displaces when liquid surrounds it: the union of its parts within one period, without its
/// skin.
struct Displacement {
  double volume = 0;  ///< m^3
  Vec3d centroid;     ///< in the frame in which the scene places the solid
};

struct Solid;

/// A Region of a solid at t = 0, in the tank's frame, with its periodic images.
class SolidRegion {
 public:
  SolidRegion(const Basin& basin, const Solid& solid, Region region);

  bool contains(const Vec3d& point) const {
    return region_.contains(point - basin_.periods_in(point - middle_));
  }
  bool may_cross(const Box& box) const;
  /// Points in the tank that are spread through it.
  std::vector<Vec3d> points() const;

 private:
  Basin basin_;
  Vec3d middle_;
  Region region_;
};

struct Solid {
  std::string name;
  Shape shape;
  /// Torques are about this point, which moves with the solid: the centre of mass, the pivot, or the middle.
  Vec3d center;
  bool container = false;  ///< the solid is all that lies outside `shape`
  Motion motion = {};      ///< relative to the tank
  std::optional<FreeBody> body = {};
  double skin = 0;              ///< m by which the liquid finds its surface farther out
  double thickness = HUGE_VAL;  ///< m, in the mean
  /// The cavity of a container that is a sheet or a wall. Liquid starts only there, and may spill.
  std::shared_ptr<const SolidRegion> hold = {};
  Box hold_bounds = Box::everything();  ///< at t = 0; endless where the mesh does not bound it
  bool leaks = false;                   ///< holes below the liquid in its `hold` are meant
  bool flooded = false;  ///< liquid starts inside it if it is a hull, and under it if it is terrain
  std::optional<PaddleWave> wave = {};
  /// None if it is endless or a sheet, or has a void that liquid may start in.
  std::optional<Displacement> displacement = {};

  bool is_sheet() const { return shape.mesh() != nullptr && shape.mesh()->open_edges() > 0; }
  /// Whether it reaches to infinity.
  bool is_endless() const { return container || shape.kind() == ShapeKind::plane; }
  /// The middle of its bounds at t = 0.
  Vec3d start_middle() const { return motion.start()(shape.bounds().center()); }
  /// For a mesh.
  PlacedMesh placed(const Basin& basin) const;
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
  /// Calls `visit(solid, local)` at least for each solid within `limit` of that point, with its nearest image
  /// in the frame in which the scene places the solid.
  void for_each_near(const Vec3d& point, double limit,
                     const std::function<void(int, const Vec3d&)>& visit) const;
  bool is_in_other_solid(const Vec3d& point, int solid) const;
  bool is_in_every_hold(const Vec3d& point) const;

  /// Whether liquid may start at that point.
  bool has_room_at(const Vec3d& point) const;
  /// Whether the answer of `has_room_at` may change within `box`. It errs towards yes.
  bool may_cross(const Box& box) const;
  /// The tank, less what planes across its axes shut off at t = 0, and what lies beyond containers' bounds.
  Box room() const;
  /// The place of the solid of that name.
  std::optional<int> find(const std::string& name) const;
};

/// Reads the `skin` of a solid. Unless it is `wet_on_both_sides`, the default is none.
void read_skin(const Section& section, const Basin& basin, bool wet_on_both_sides, Solid& solid);

/// For a solid whose voids, if it has any, are known to be dry.
void displace_with_voids(const Basin& basin, Solid& solid);

/// Reads `[[solid]]` and `tank.motion`, all but the skins: their defaults depend on where the liquid is.
SolidsScene read_solids(const Section& root, const Basin& basin, double duration);

}  // namespace slosh
