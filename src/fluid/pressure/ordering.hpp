#pragma once

#include "domains/vec3.hpp"

namespace slosh {

/// What the velocity constraint tells the next step's density constraint, a value for each row.
struct Ordering {
  Vec3f* near_surface;  ///< the smoothed outward normal, 1 long near the surface and 0 inside
  float* spray;         ///< 1 - Neighborhood::bulk
  float* rate;          ///< 1/s; see Subgrid::ordering
};

}  // namespace slosh
