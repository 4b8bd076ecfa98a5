#pragma once

#include "bodies/bodies.hpp"
#include "fluid/boundary/contacts.hpp"
#include "fluid/measure/load_slots.hpp"
#include "solids/sweep.hpp"

namespace slosh {

/// Keeps particles out of the solids, and records the pushes of solids and tank alike.
struct SolidPushes {
  Obstacles obstacles;
  AccumulatorView accumulator;
  MomentOrigin tank;
  double ticks_per_metre;

  /// The surface of LoadSlots for a solid of Obstacles. The tank's face is the one that pushes along
  /// `normal`.
  SLOSH_FN int surface_of(int solid, const Vec3d& normal) const {
    if (solid < obstacles.count) return face_count + solid;
    int face = 0;
    for (int axis = 0; axis < 3; ++axis) {
      if (std::abs(normal[axis]) > std::abs(normal[face / 2]) || axis == 0)
        face = 2 * axis + (normal[axis] < 0 ? 1 : 0);
    }
    return face;
  }

  SLOSH_FN Vec3f arm(int surface, const Vec3d& point) const {
    if (surface < face_count) return tank.arm(point);
    const Obstacle& obstacle = obstacles.all[surface - face_count];
    return obstacle.moment_origin.arm(point - obstacles.periods_from(obstacle, point));
  }

  /// Adds a `change` of a free body's motion to the velocity of a contact at `point`, and gives the part of
  /// it along the normal, in m/s.
  SLOSH_FN double speed_up(PackContacts::Plane& plane, int which, const Vec3d& point,
                           const Twist& change) const {
    const int surface = plane.surface[which];
    const Vec3d lever =
        arm(surface, point).as<double>() * obstacles.all[surface - face_count].moment_origin.lever;
    const Vec3d faster = change.velocity + cross(change.spin, lever);
    set_lane(plane.velocity, which, lane_of(plane.velocity, which).as<double>() + faster);
    return dot(lane_of(plane.normal, which).as<double>(), faster);
  }

  /// See `sweep`. Nothing is recorded for a ghost, whose `row` is negative.
  SLOSH_FN Vec3d slide(int row, const Vec3d& from, const Vec3d& to, bool solids_move) const {
    return sweep(obstacles, from, to, solids_move, [&](int solid, const Vec3d& point, const Vec3d& shift) {
      if (row < 0 || !accumulator.is_open()) return;
      const int surface = surface_of(solid, shift);
      LoadSlots::add_push(accumulator, row, surface, (shift * ticks_per_metre).as<float>(),
                          arm(surface, point));
    });
  }
};

}  // namespace slosh
