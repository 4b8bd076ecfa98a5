#pragma once

// Particles on the two sides of a thin solid would feel each other, and never come to rest. So the liquid
// finds such a solid's surface a little farther out, at its skin.

#include <vector>

#include "geometry/matrix.hpp"
#include "geometry/shape.hpp"

namespace slosh {

inline constexpr double least_thickness = 0.6;  ///< spacings, that a skin makes a solid up to
/// Of particles, in `Load::film_mass`. With a third of this, light bodies begin to tremble.
inline constexpr double film_layers = 1.5;

/// m: twice the volume over the area, and so 0 for a sheet.
double mean_thickness(const Shape& shape);

/// The liquid that would be where a free body's skin is wet. The body carries its weight and its inertia,
/// which cancel the pressure on the skin's own volume.
struct SkinLiquid {
  double mass = 0;  ///< kg
  Vec3d moment;     ///< kg m, about the body's centre of mass
  Matrix inertia;   ///< kg m^2, about the same
};

/// The skin of a free body, in the frame in which the scene places it.
class BodySkin {
 public:
  BodySkin() = default;
  /// Of the part of `shape` that lies `within`. `depth` and `spacing` are in m, and `density` is the
  /// liquid's.
  BodySkin(const Shape& shape, const Box& within, const Vec3d& center, double depth, double spacing,
           double density);

  /// `film_mass` is that of the body's Load, which tells how much of it is wet. The wet part is taken to be
  /// the lowest.
  SkinLiquid liquid(const Matrix& film_mass, const Vec3d& gravity) const;

 private:
  struct Patch {
    Vec3d arm;         ///< from the centre of mass
    double share = 0;  ///< of the area
  };

  std::vector<Patch> patches_;
  double spacing_ = 0;
  double full_mass_ = 0;  ///< kg, when all of it is wet
  double full_film_ = 0;  ///< kg, the film's mass then
};

}  // namespace slosh
