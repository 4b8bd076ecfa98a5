#pragma once

#include "geometry/surface.hpp"

namespace slosh {

/// m^3, of a closed part; negative if its faces turn inwards.
double signed_volume(const Surface& surface, const std::vector<unsigned>& part);

/// What a part that lies within another is.
enum class Nesting {
  by_turn,     ///< more of the same if the two plainly turn the same way, and otherwise a void
  alternating  ///< a void in a solid, and a solid in a void
};

/// A closed surface with all faces turned out of its material. A part that lies in no other is solid, even if
/// it was mirrored and so turns inwards.
Surface with_parts_oriented(const Surface& surface, Nesting nesting);

}  // namespace slosh
