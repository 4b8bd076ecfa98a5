#include <fmt/format.h>

#include <array>
#include <cstring>

#include "domains/error.hpp"
#include "geometry/files/formats.hpp"
#include "geometry/files/words.hpp"
#include "scene/spelling.hpp"

namespace slosh {
namespace {

Polygons read_text_stl(std::string_view bytes) {
  const std::string lower = lower_case(without_zeros(bytes));
  const std::size_t end = lower.rfind("endsolid");
  if (end == std::string::npos || lower.find("endfacet", end) != std::string::npos)
    throw InputError("is truncated, or is no STL file: it does not end in 'endsolid'");

  Polygons polygons;
  Words text(lower);
  for (std::string_view word = text.word(); !word.empty(); word = text.word()) {
    if (word != "outer" || text.word() != "loop") continue;
    for (word = text.word(); word == "vertex"; word = text.word()) {
      polygons.corners.push_back(std::ssize(polygons.vertices));
      polygons.vertices.push_back(text.point());
    }
    if (word != "endloop") text.reject(word, "'vertex' or 'endloop'");
    polygons.end_polygon();
  }
  return polygons;
}

Polygons read_binary_stl(std::string_view bytes) {
  constexpr std::size_t header = 84;
  constexpr std::size_t record = 50;
  if (bytes.size() < header) throw InputError("is truncated");
  std::uint32_t count = 0;
  std::memcpy(&count, &bytes[header - sizeof(count)], sizeof(count));
  if (bytes.size() < header + record * count) {  // it may be longer: some exporters pad the file
    throw InputError(fmt::format("is truncated: it holds {} of its {} triangles",
                                 (bytes.size() - header) / record, count));
  }
  const std::size_t written = bytes.substr(0, header + record * count).find_last_not_of('\0') + 1;
  if (const std::size_t lost = (header + record * count - written) / record; lost > 0 && count > 0)
    throw InputError(fmt::format("is damaged: the last {} of its {} triangles are zero bytes", lost, count));

  Polygons polygons;
  polygons.single_precision = true;
  for (std::size_t k = 0; k < count; ++k) {
    std::array<Vec3f, 3> corners;
    std::memcpy(corners.data(), &bytes[header + record * k + sizeof(Vec3f)], sizeof(corners));
    for (const Vec3f& corner : corners) {
      polygons.corners.push_back(std::ssize(polygons.vertices));
      polygons.vertices.push_back(corner.as<double>());
    }
    polygons.end_polygon();
  }
  return polygons;
}

}  // namespace

Polygons read_stl(std::string_view bytes) {
  // A binary file may begin with "solid" too, but has a zero byte by the end of its first triangle.
  constexpr std::size_t first_triangle = 134;
  const bool is_text = bytes.substr(0, first_triangle).find('\0') == std::string_view::npos;
  return is_text ? read_text_stl(bytes) : read_binary_stl(bytes);
}

}  // namespace slosh
