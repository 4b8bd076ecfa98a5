#pragma once

#include "bodies/solid.hpp"

namespace slosh {

/// A free body in still liquid, raised or lowered until it floats, but turned as the scene places it. A hull
/// is dry inside while its rim is above the liquid. One that sinks is taken as wholly submerged.
struct Hydrostatics {
  bool floats = false;
  double displaced_volume = 0;  ///< m^3
  double draught = 0;           ///< m, from its lowest point; its height if it sinks
  Vec3d center_of_buoyancy;     ///< in the frame in which the scene places it
  /// m, about x and y when z is up. A body in a periodic slab lacks that of a turn which it cannot make.
  std::optional<double> roll_metacentric_height, pitch_metacentric_height;
};

/// Nothing without gravity.
std::optional<Hydrostatics> hydrostatics(const Basin& basin, const Solid& solid);

}  // namespace slosh
