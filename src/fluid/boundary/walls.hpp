#pragma once

#include "fluid/boundary/contacts.hpp"
#include "fluid/calibration.hpp"
#include "fluid/fluid_scene.hpp"
#include "fluid/measure/load_slots.hpp"
#include "fluid/pairs.hpp"
#include "solids/obstacle.hpp"

namespace slosh {

inline constexpr float wall_margin = 0.02F;  ///< kernel radii; no particle's centre comes closer

/// What boundary particles add to each row's constraint, if the scene uses them.
struct BoundaryTouches {
  const Quad* sums = nullptr;         ///< minus the gradient, and the share
  const float* gradients2 = nullptr;  ///< the sum of each one's squared gradient
};

/// The pivot of the tank's motion, or else its middle.
MomentOrigin tank_moment_origin(const FluidScene& scene);

/// The walls as kernels see them.
///
/// Wrapped ticks cannot tell a wall from a place 1,024 radii away, so each row has a bit for every face that
/// it lies near. Most packs have none, and skip the walls at once. Above those bits, the first row of a pack
/// near a solid holds the place of its contacts, counted from 1.
struct Walls {
  Box room;                         ///< where particles' centres may be, in m; endless where there is no wall
  double near_distance;             ///< m
  std::uint32_t plane[face_count];  ///< in ticks
  float margin;                     ///< in ticks, between a wall and `room`
  float height, reach;              ///< see Calibration
  float shadow;                     ///< ticks; the least that a solid between two particles keeps them apart
  const Quad* solid_normals = nullptr;  ///< see find_solid_normals
  const std::int32_t* near = nullptr;
  BoundaryTouches boundary = {};
  PackContacts* contacts = nullptr;
  AccumulatorView accumulator = {};  ///< see LoadSlots
  const Vec3d* position = nullptr;   ///< for the moments of the tank's faces; null if those are not recorded
  MomentOrigin moment_origin;

  Walls(const FluidScene& scene, const Calibration& calibration, const Lattice& lattice);

  SLOSH_FN std::int32_t faces_near(const Vec3d& position) const {
    std::int32_t faces = 0;
    for (int axis = 0; axis < 3; ++axis) {
      faces |= (position[axis] < room.min[axis] + near_distance ? 1 : 0) << (2 * axis);
      faces |= (position[axis] > room.max[axis] - near_distance ? 2 : 0) << (2 * axis);
    }
    return faces;
  }

  SLOSH_FN void record_row(int row, int face, const Vec3f& ticks) const {
    if (!(ticks == Vec3f{}))
      LoadSlots::add_push(accumulator, row, face, ticks, moment_origin.arm(position[row]));
  }
};

}  // namespace slosh
