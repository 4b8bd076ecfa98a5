#pragma once

#include "geometry/matrix.hpp"
#include "geometry/shape.hpp"

namespace slosh {

struct VolumeMoments {
  double volume = 0;  ///< m^3
  Vec3d centroid;
  Matrix inertia;  ///< m^2: about the centroid, of a uniform body of unit mass
};

/// Of the part of a closed, finite shape that lies `within`. Where the parts of a mesh overlap they count
/// once, to about 0.1% of the overlap.
VolumeMoments volume_moments(const Shape& shape, const Box& within = Box::everything());

}  // namespace slosh
