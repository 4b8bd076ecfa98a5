#pragma once

#include "bodies/solid.hpp"

namespace slosh {

/// Reads `hollow` and `leaks` of a container that is a mesh, and works out what it holds. One that is not
/// simply filled, as a sheet or a wall is not, becomes a plain solid that has a `hold`.
void read_mesh_container(const Section& section, const Basin& basin, Solid& solid);

/// The lowest point of an open container's rim round which liquid would pass out of its `hold`, if that is
/// below `level` (m, against gravity). Cracks, and holes that walls or other solids stop, do not count.
std::optional<Vec3d> find_hole(const SolidsScene& scene, int solid, double level);

}  // namespace slosh
