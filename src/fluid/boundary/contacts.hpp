#pragma once

#include "fluid/pairs.hpp"
#include "fluid/tank.hpp"

namespace slosh {

SLOSH_FN void set_lane(Vector& pack, int which, const Vec3d& value) {
  for (int axis = 0; axis < 3; ++axis) lane(pack[axis], which) = static_cast<float>(value[axis]);
}

SLOSH_FN Vec3f lane_of(Vector& pack, int which) {
  return {lane(pack.x, which), lane(pack.y, which), lane(pack.z, which)};
}

/// The planes that stand for the solids round a pack of particles during one step (see ContactSearch). A
/// particle that has any finds the tank's walls among them too.
struct PackContacts {
  static constexpr int most = 6;

  /// All zero in a lane that has fewer.
  struct Plane {
    Vector normal;
    Real distance;  ///< in ticks, from `origin`
    Real weight;

    Real area;           ///< see WallFace
    Real pressure;       ///< Pa
    Vector velocity;     ///< m/s
    Vector pushed;       ///< ticks by which it has moved the particle so far
    int surface[lanes];  ///< see LoadSlots

    SLOSH_FN Real is_solid() const { return load(surface, 0) >= face_count ? splat(1) : Real{}; }
  };

  Vec3<Word> origin;  ///< where the particles were predicted to be
  Real surface;       ///< see Neighborhood
  int first;          ///< their first row
  int count;          ///< the most planes of any lane

  Plane planes[most];

  /// Calls `visit(plane, which, row)` for each plane of each lane.
  template <class Visit>
  SLOSH_FN void for_each(const Visit& visit) {
    for (int k = 0; k < count; ++k) {
      for (int which = 0; which < lanes; ++which) {
        if (lane(planes[k].weight, which) > 0) visit(planes[k], which, first + which);
      }
    }
  }

  /// In ticks, for particles at `at`.
  SLOSH_FN Real distance(int plane, const Vec3<Word>& at) const {
    return planes[plane].distance + dot(planes[plane].normal, ticks_between(at, origin));
  }
};

}  // namespace slosh
