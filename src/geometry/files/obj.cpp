#include "geometry/files/formats.hpp"
#include "geometry/files/words.hpp"

namespace slosh {
namespace {

/// The next word of a statement, which a comment ends, and a backslash carries on to the next line.
std::string_view next_in_statement(Words& line, Words& text) {
  while (line.rest().ends_with('\\') && Words(line).word().empty()) line = text.line();
  const std::string_view word = line.word();
  return word.starts_with('#') ? word.substr(0, 0) : word;
}

}  // namespace

Polygons read_obj(std::string_view bytes) {
  Polygons polygons;
  for (Words text(without_zeros(bytes)); !text.done();) {
    Words line = text.line();
    const auto next = [&] { return next_in_statement(line, text); };
    const std::string_view keyword = line.word();
    if (keyword == "v") {
      const Vec3d vertex{line.as_number(next()), line.as_number(next()), line.as_number(next())};
      const std::string_view fourth = next();  // alone it is a weight, and with more a colour
      polygons.vertices.push_back(fourth.empty() || !next().empty() ? vertex
                                                                    : vertex / line.as_number(fourth));
    }
    if (keyword != "f") continue;
    std::string_view corner = next();
    for (int count = 0; !corner.empty() || count < (text.done() ? 3 : 1); ++count, corner = next()) {
      const std::int64_t number = line.as_integer(corner.substr(0, corner.find('/')));
      polygons.corners.push_back(number < 0 ? std::ssize(polygons.vertices) + number : number - 1);
    }
    polygons.end_polygon();
  }
  return polygons;
}

}  // namespace slosh
