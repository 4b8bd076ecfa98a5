#pragma once

// Which side of a mesh is which: the cavity of a vessel, the inside of a hull, the ground under terrain.

#include "geometry/region.hpp"

namespace slosh {

/// A mesh where it stands at the start.
struct PlacedMesh {
  Shape shape;
  Pose pose;
  Box tank;            ///< nothing passes its faces
  double spacing = 0;  ///< m
  int down = 4;        ///< the direction of Sight that is nearest to gravity

  Box bounds() const { return pose(shape.bounds()); }
  /// Whether it comes within half a spacing of the tank's face in that direction.
  bool reaches(int direction) const;
  bool spans(int axis) const { return reaches(2 * axis) && reaches(2 * axis + 1); }
  /// The two horizontal axes are 1 and 2.
  int horizontal(int which) const { return (down / 2 + which) % 3; }
};

/// What a mesh surrounds, outside its own material, up to its rim and across its holes.
struct Cavity {
  Region region;
  double basin_volume = 0;     ///< m^3 that have the mesh below and on all four sides
  double enclosed_volume = 0;  ///< m^3 that it encloses along two axes, as a pipe does, perhaps with the tank
};

std::optional<Cavity> find_cavity(const PlacedMesh& mesh);

/// Whether a sheet is a height field across the tank that shuts off the space beneath it.
bool is_terrain(const PlacedMesh& mesh);

/// A part of some liquid's room that a mesh keeps it out of.
struct DrySide {
  Region region;
  bool is_ground = false;  ///< or else the inside of a hull
};

enum class Mobility { fixed, driven, free };

/// The liquid would be wherever `is_wet`, within `bounds`. It stays out of the ground beneath a mesh that it
/// also lies on, and out of a hull that it lies round and under.
std::optional<DrySide> find_dry_side(const PlacedMesh& mesh, Mobility mobility, const Box& bounds,
                                     const std::function<bool(const Vec3d&)>& is_wet);

}  // namespace slosh
