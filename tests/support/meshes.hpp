#pragma once

// Meshes for tests, and their files.

#include <fmt/format.h>

#include "geometry/tessellate.hpp"

namespace slosh {

template <class T>
std::string bytes_of(const T& value) {
  return {reinterpret_cast<const char*>(&value), sizeof(value)};
}

inline std::string text_of(const Vec3d& p) { return fmt::format("{} {} {}", p.x, p.y, p.z); }

inline std::string obj(const Surface& surface) {
  std::string text = "mtllib absent.mtl\r\n";
  for (const Vec3d& p : surface.vertices) text += "v " + text_of(p) + "\r\n";
  for (const Surface::Face& f : surface.faces)
    text += fmt::format("f {} {} {}\r\n", f[0] + 1, f[1] + 1, f[2] + 1);
  return text;
}

inline std::string text_stl(const Surface& surface) {
  std::string text = "solid part\n";
  for (const Surface::Face& face : surface.faces) {
    text += "facet normal 0 0 0\nouter loop\n";
    for (const unsigned corner : face) text += "vertex " + text_of(surface.vertices[corner]) + "\n";
    text += "endloop\nendfacet\n";
  }
  return text + "endsolid";
}

inline std::string binary_stl(const Surface& surface) {
  std::string bytes = fmt::format("{:80}", "solid, as some exporters begin") +
                      bytes_of(static_cast<int>(surface.faces.size()));
  for (const Surface::Face& face : surface.faces) {
    bytes += bytes_of(Vec3f{});
    for (const unsigned corner : face) bytes += bytes_of(surface.vertices[corner].as<float>());
    bytes += std::string(2, '\0');
  }
  return bytes;
}

inline std::string ply(const Surface& surface, bool binary) {
  std::string bytes = fmt::format(
      "ply\nformat {} 1.0\nelement vertex {}\nproperty float x\nproperty float y\nproperty float z\n"
      "element face {}\nproperty list uchar int vertex_indices\nend_header\n",
      binary ? "binary_little_endian" : "ascii", surface.vertices.size(), surface.faces.size());
  for (const Vec3d& p : surface.vertices) bytes += binary ? bytes_of(p.as<float>()) : text_of(p) + "\n";
  for (const Surface::Face& f : surface.faces)
    bytes += binary ? bytes_of('\3').append(bytes_of(f)) : fmt::format("3 {} {} {}\n", f[0], f[1], f[2]);
  if (!binary) bytes.pop_back();
  return bytes;
}

inline std::vector<std::pair<std::string, std::string>> files_of(const Surface& surface) {
  return {{"a.obj", obj(surface)},
          {"a.stl", text_stl(surface)},
          {"é b.STL", binary_stl(surface)},
          {"a.ply", ply(surface, false)},
          {"b.ply", ply(surface, true)}};
}

/// Bit 2 * axis of `open` leaves out the lower face along that axis, and the next bit the upper.
inline Surface box_mesh(const Box& box, unsigned open = 0) {
  Surface surface = tessellate(Shape::box(box), {});
  std::erase_if(surface.faces, [&](const Surface::Face& face) {
    const Vec3d span = surface.triangle(face).span();
    const int axis = span.x != 0 ? 0 : span.y != 0 ? 1 : 2;
    return (open >> (2 * axis + (span[axis] > 0 ? 1 : 0))) % 2 == 1;
  });
  return surface;
}
inline constexpr unsigned open_top = 1U << 5;

inline Surface turned_inside_out(Surface surface) {
  for (Surface::Face& face : surface.faces) std::swap(face[1], face[2]);
  return surface;
}

inline Surface joined(Surface surface, const Surface& more) {
  const auto first = static_cast<unsigned>(surface.vertices.size());
  surface.vertices.insert(surface.vertices.end(), more.vertices.begin(), more.vertices.end());
  for (const auto& [a, b, c] : more.faces) surface.faces.push_back({first + a, first + b, first + c});
  return surface;
}

/// Turns a profile of (radius, 0, height) about the upright through `center`. It faces outwards if the
/// profile runs anticlockwise.
inline Surface turned_mesh(const Vec3d& center, const std::vector<Vec3d>& profile, unsigned sides = 32) {
  Surface surface;
  for (const Vec3d& point : profile) {
    for (unsigned k = 0; k < sides; ++k)
      surface.vertices.push_back(center +
                                 Rotation::about({0, 0, std::numbers::pi * (2 * k + 1) / sides})(point));
  }
  for (unsigned here = 0; here + sides < surface.vertices.size(); ++here) {
    const unsigned next = here - here % sides + (here + 1) % sides;
    surface.add_polygon(std::array{here, next, next + sides, here + sides});
  }
  surface.weld();
  return surface;
}

/// A closed mesh of an open-topped square vessel, `width` across inside, on the middle of its underside.
inline Surface thick_cup(const Vec3d& base, double width, double height, double wall) {
  const double inner = width / std::sqrt(2);
  const double outer = inner + wall * std::sqrt(2);
  return turned_mesh(
      base, {{}, {outer, 0, 0}, {outer, 0, height}, {inner, 0, height}, {inner, 0, wall}, {0, 0, wall}}, 4);
}

/// The line through points (x, 0, z), drawn out along y.
inline Surface extruded(const std::vector<Vec3d>& line, double from, double to) {
  Surface surface;
  for (const Vec3d& p : line)
    surface.vertices.insert(surface.vertices.end(), {{p.x, from, p.z}, {p.x, to, p.z}});
  for (unsigned k = 0; k + 2 < surface.vertices.size(); k += 2)
    surface.add_polygon(std::array{k, k + 2, k + 3, k + 1});
  return surface;
}

}  // namespace slosh
