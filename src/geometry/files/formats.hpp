#pragma once

// The readers keep double precision, which map coordinates need. Each throws an InputError whose text goes on
// from "the mesh FILE".

#include <cstdint>
#include <string_view>
#include <vector>

#include "domains/vec3.hpp"

namespace slosh {

/// What a mesh file holds, before its indices are checked.
struct Polygons {
  std::vector<Vec3d> vertices;
  std::vector<std::int64_t> corners;  ///< vertices, from 0, of one polygon after another
  std::vector<std::size_t> ends;      ///< of each polygon among `corners`
  bool single_precision = false;

  void end_polygon() { ends.push_back(corners.size()); }
};

Polygons read_obj(std::string_view bytes);
Polygons read_ply(std::string_view bytes);
Polygons read_stl(std::string_view bytes);

}  // namespace slosh
