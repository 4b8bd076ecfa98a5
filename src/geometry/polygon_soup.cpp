#include "geometry/polygon_soup.hpp"

#include <CGAL/IO/OBJ.h>
#include <CGAL/IO/PLY.h>
#include <CGAL/IO/STL.h>
#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <bit>
#include <boost/algorithm/string.hpp>
#include <cmath>
#include <functional>
#include <iterator>
#include <sstream>

#include "domains/error.hpp"
#include "scene/spelling.hpp"

namespace slosh {
namespace {

namespace ply = CGAL::IO::internal;  // the public read_PLY takes only 32-bit corners, and no strips

constexpr const char* damaged = "is damaged or truncated";

/// Spells text as CGAL expects it, which would read 1,5 as 1 and refuse files that release 0.1.0 read. What
/// is not finite becomes a number whose square is not.
std::string plain_text(std::string text) {
  if (text.ends_with('\0')) text.pop_back();
  if (text.find('\0') != std::string::npos)
    throw InputError("is damaged, or is not UTF-8 text: it holds zero bytes");
  text = lower_case(text) + '\n';
  for (const auto& [from, to] :
       {std::pair{"\r\n", "\n"}, {"\r", "\n"}, {"\t", " "}, {",", "."}, {"nan", "1e308"}, {"inf", "1e308"}})
    boost::replace_all(text, from, to);
  return text;
}

/// CGAL's point in OBJ and STL files.
struct Point : std::array<double, 3> {
  /// By bits, or a NaN would be merged with some other vertex.
  bool operator<(const Point& other) const {
    using Bits = std::array<std::uint64_t, 3>;
    return std::bit_cast<Bits>(*this) < std::bit_cast<Bits>(other);
  }
  /// A fourth number is a weight, and more are a colour.
  friend std::istream& operator>>(std::istream& line, Point& point) {
    const std::vector<double> numbers(std::istream_iterator<double>(line), {});
    line.clear(numbers.size() < 3 ? std::ios::failbit : std::ios::goodbit);
    for (int k = 0; k < 3 && line; ++k) point[k] = numbers[k] / (numbers.size() == 4 ? numbers[3] : 1);
    return line;
  }
};

std::vector<Vec3d> vertices_of(const std::vector<Point>& points) {
  std::vector<Vec3d> vertices;
  vertices.reserve(points.size());
  for (const Point& point : points) vertices.push_back({point[0], point[1], point[2]});
  return vertices;
}

/// A function that gives a PLY property's values in the next row, whichever of the types T they have.
template <class... T>
auto ply_values(const ply::PLY_read_number* property, std::istream& in) {
  std::function<void(std::vector<double>&)> read;
  const auto bind = [&]<class Value>(Value) {
    if (const auto* number = dynamic_cast<const ply::PLY_read_typed_number<Value>*>(property)) {
      read = [number, &in](std::vector<double>& values) {
        number->get(in);
        values.assign(1, number->buffer());
      };
    } else if (const auto* list = dynamic_cast<const ply::PLY_read_typed_list<Value>*>(property)) {
      const bool may_be_huge =
          dynamic_cast<const ply::PLY_read_typed_list_with_typed_size<std::int32_t, Value>*>(list) ||
          dynamic_cast<const ply::PLY_read_typed_list_with_typed_size<std::uint32_t, Value>*>(list);
      read = [list, may_be_huge, &in](std::vector<double>& values) {
        if (may_be_huge) {  // CGAL takes the memory before it reads the list
          const auto start = in.tellg();
          if (const auto length = list->template read<std::uint32_t>(in); length > in.rdbuf()->in_avail())
            throw InputError(damaged);
          in.seekg(start);
        }
        list->get(in);
        values.assign(list->buffer().begin(), list->buffer().end());
      };
    }
  };
  (bind(T{}), ...);
  return read;
}

/// -1 ends a strip.
void add_strips(const std::vector<std::int64_t>& corners, PolygonSoup& soup) {
  for (std::size_t k = 0, length = 0; k < corners.size(); ++k) {
    length = corners[k] == -1 ? 0 : length + 1;
    if (length >= 3)
      soup.polygons.push_back({corners[k - 1 - length % 2], corners[k - 2 + length % 2], corners[k]});
  }
}

void add_ply_element(ply::PLY_element& element, std::istream& in, PolygonSoup& soup) {
  std::vector<std::function<void(std::vector<double>&)>> readers;
  for (std::size_t k = 0; k < element.number_of_properties(); ++k) {
    readers.push_back(ply_values<std::int8_t, std::uint8_t, std::int16_t, std::uint16_t, std::int32_t,
                                 std::uint32_t, float, double>(element.property(k), in));
  }
  std::vector<double> values;
  for (std::size_t row = 0; row < element.number_of_items() && !readers.empty(); ++row) {
    Vec3d vertex{HUGE_VAL, HUGE_VAL, HUGE_VAL};
    std::vector<std::int64_t> corners;
    for (std::size_t k = 0; k < readers.size(); ++k) {
      readers[k](values);
      const std::string& name = element.property(k)->name();
      if (name.starts_with("vertex_ind")) {
        for (const double value : values) corners.push_back(std::llround(value));
      }
      if ((name == "x" || name == "y" || name == "z") && !values.empty()) vertex[name[0] - 'x'] = values[0];
    }
    if (element.name() == "vertex") soup.vertices.push_back(vertex);
    if (element.name() == "tristrips") add_strips(corners, soup);
    if (element.name() == "face") soup.polygons.push_back(std::move(corners));
  }
  if (element.name() == "vertex") soup.single_precision = element.has_property<float>("x");
}

}  // namespace

PolygonSoup read_obj(std::string bytes) {
  // CGAL refuses statements that it does not know, such as the lines that Blender writes.
  std::istringstream text(boost::replace_all_copy(plain_text(std::move(bytes)), "\\\n", " "));
  std::stringstream in;
  for (std::string line; std::getline(text, line); in << '\n') {
    boost::trim_left(line);
    if (line.starts_with("v ") || line.starts_with("f ")) in << line;
  }

  PolygonSoup soup;
  std::vector<Point> points;
  if (!CGAL::IO::read_OBJ(in, points, soup.polygons) && in) {
    throw InputError(fmt::format("{}: line {} lacks a number", damaged,
                                 std::ranges::count(in.view().substr(0, in.tellg()), '\n')));
  }
  // The file states no counts, so only a cut within its last face shows.
  if (!soup.polygons.empty() && soup.polygons.back().size() < 3 && !text.view().ends_with("\n\n"))
    throw InputError("is truncated");
  soup.vertices = vertices_of(points);
  return soup;
}

PolygonSoup read_ply(std::string bytes) try {
  const std::size_t header_size = std::min(bytes.find("\nend_header"), bytes.size());
  std::string header = plain_text(bytes.substr(0, header_size));
  boost::replace_all(header, "\n\n", "\n");
  bytes.replace(0, header_size + 1, header);
  if (header.find("format ascii") != std::string::npos) {
    bytes = plain_text(std::move(bytes));
    for (const char* single : {" float ", " float32 "})  // text often has more digits than its type
      boost::replace_all(bytes, single, " double ");
  }

  ply::PLY_reader reader(false);
  std::istringstream first_element("ply\nformat ascii 1.0\nelement none 0\n");
  reader.init(first_element);  // or a property before any element would crash it
  std::istringstream in(std::move(bytes));
  in.exceptions(std::ios::failbit | std::ios::badbit);
  if (!reader.init(in)) throw InputError("is damaged, or is no PLY file: its header cannot be read");
  PolygonSoup soup;
  for (std::size_t k = 0; k < reader.number_of_elements(); ++k) add_ply_element(reader.element(k), in, soup);
  return soup;
} catch (const std::ios::failure&) {
  throw InputError(damaged);
} catch (const std::length_error&) {  // a list of negative length
  throw InputError(damaged);
}

PolygonSoup read_stl(std::string bytes) {
  // A binary file may begin with "solid" too, but has a zero byte by the end of its first triangle.
  constexpr std::size_t first_triangle = 134;
  PolygonSoup soup;
  soup.single_precision = bytes.find('\0') < first_triangle;
  if (!soup.single_precision) {
    bytes = boost::trim_left_copy(plain_text(std::move(bytes)));
    boost::replace_all(bytes, " solid", " ");  // as a name, which CGAL would take for the keyword
  }

  std::istringstream in(std::move(bytes));
  std::vector<Point> points;
  if (!CGAL::IO::read_STL(in, points, soup.polygons))
    throw InputError(fmt::format("{}, or is no STL file", damaged));
  soup.vertices = vertices_of(points);
  const auto is_zero = [&](std::int64_t corner) { return soup.vertices[corner] == Vec3d{}; };
  if (soup.single_precision && !soup.polygons.empty() && std::ranges::all_of(soup.polygons.back(), is_zero))
    throw InputError("is damaged: it ends in zero bytes");
  return soup;
}

}  // namespace slosh
