#pragma once

#include <array>
#include <filesystem>
#include <span>
#include <vector>

#include "geometry/triangle.hpp"

namespace slosh {

/// Triangles that share their corners.
struct Surface {
  using Face = std::array<unsigned, 3>;

  std::vector<Vec3d> vertices;
  std::vector<Face> faces;

  Triangle triangle(const Face& face) const {
    return {vertices[face[0]], vertices[face[1]], vertices[face[2]]};
  }
  Box bounds() const;
  double area() const;

  /// Adds the triangles of a polygon, which may be concave. Points and lines add nothing.
  void add_polygon(std::span<const unsigned> corners);
  /// Joins corners that coincide to about single precision, and drops faces that are collapsed or repeated.
  void weld();
  /// Merges triangles that are smaller than `detail` (m), the flattest first, and leaves those of sharp
  /// features.
  void simplify(double detail);

  struct Seams {
    std::vector<std::array<unsigned, 2>> open_edges;  ///< each in the direction of its face
    bool consistent = true;                           ///< neighbouring faces turn the same way
  };
  Seams seams() const;
  /// A face for each open edge, turned so that the edge runs from a to b.
  std::vector<Triangle> rim() const;
  /// Closes each hole with a fan of triangles.
  void close_holes();
  /// The faces of each part, by their numbers. Parts share no vertex.
  std::vector<std::vector<unsigned>> parts() const;
};

struct MeshFile {
  Surface surface;
  bool single_precision = false;  ///< the file itself holds no more
};

/// Reads an OBJ, STL or PLY file, gzipped or not, and welds it. Throws an InputError that names the file.
MeshFile read_surface(const std::filesystem::path& path);

}  // namespace slosh
