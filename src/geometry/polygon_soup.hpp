#pragma once

// Mesh files are read by CGAL, which keeps the double precision that map coordinates need. Each function
// throws an InputError whose text goes on from "the mesh FILE".

#include <cstdint>
#include <string>
#include <vector>

#include "domains/vec3.hpp"

namespace slosh {

/// What a mesh file holds, before its numbers are checked.
struct PolygonSoup {
  std::vector<Vec3d> vertices;
  std::vector<std::vector<std::int64_t>> polygons;  ///< of vertices, from 0
  bool single_precision = false;
};

PolygonSoup read_obj(std::string bytes);
PolygonSoup read_ply(std::string bytes);
PolygonSoup read_stl(std::string bytes);

}  // namespace slosh
