#pragma once

#include <functional>

#include "geometry/shape.hpp"
#include "geometry/surface.hpp"

namespace slosh {

/// The shape's surface in the scene's coordinates, facing outwards. A plane gives its part within `within`,
/// which may be nothing.
Surface tessellate(const Shape& shape, const Box& within);

/// Cuts a triangle along the planes of the faces of `box`, and visits the pieces inside and outside alike.
void for_each_piece(const Triangle& triangle, const Box& box,
                    const std::function<void(const Triangle&)>& visit);

/// The triangles of `tessellate`, cut to their parts that lie `within`.
std::vector<Triangle> triangles_within(const Shape& shape, const Box& within);

/// Points spread over a triangle, its corners among them, less than `gap` apart.
std::vector<Vec3d> points_on(const Triangle& triangle, double gap);

}  // namespace slosh
