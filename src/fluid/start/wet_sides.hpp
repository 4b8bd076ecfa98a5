#pragma once

#include "fluid/fluid_scene.hpp"

namespace slosh {

/// Works out which side of each mesh the fills are on. It keeps them out of hulls and from under terrain,
/// reads the solids' skins, and refuses a container that has a hole below its liquid.
void find_wet_sides(const Section& root, FluidScene& scene);

}  // namespace slosh
