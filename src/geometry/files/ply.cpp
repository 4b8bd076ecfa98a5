#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <bit>
#include <optional>
#include <utility>

#include "domains/error.hpp"
#include "geometry/files/formats.hpp"
#include "geometry/files/words.hpp"
#include "scene/spelling.hpp"

namespace slosh {
namespace {

struct PlyType {
  std::string_view name, other_name;
  std::size_t size = 0;
  double (*decode)(std::string_view bytes, bool big_endian) = nullptr;
};

template <class T>
constexpr PlyType ply_type(std::string_view name, std::string_view other_name) {
  return {name, other_name, sizeof(T), [](std::string_view bytes, bool big_endian) {
            std::array<char, sizeof(T)> raw{};
            bytes.copy(raw.data(), sizeof(T));
            if (big_endian != (std::endian::native == std::endian::big)) std::ranges::reverse(raw);
            return static_cast<double>(std::bit_cast<T>(raw));
          }};
}

constexpr std::array ply_types{
    ply_type<std::int8_t>("char", "int8"),    ply_type<std::uint8_t>("uchar", "uint8"),
    ply_type<std::int16_t>("short", "int16"), ply_type<std::uint16_t>("ushort", "uint16"),
    ply_type<std::int32_t>("int", "int32"),   ply_type<std::uint32_t>("uint", "uint32"),
    ply_type<float>("float", "float32"),      ply_type<double>("double", "float64")};

class PlyReader {
 public:
  explicit PlyReader(std::string_view bytes) : text_(bytes) {
    if (bytes.find("end_header") == std::string_view::npos)
      throw InputError("is truncated, or is no PLY file: it lacks 'end_header'");
    while (read_header_line(text_.line())) {
    }
    data_ = text_.rest();
    if (format_ == "ascii") without_zeros(bytes);
  }

  Polygons read() && {
    for (const Element& element : elements_) {
      for (std::int64_t k = 0; k < element.count && !element.properties.empty(); ++k) read_row(element);
    }
    return std::move(polygons_);
  }

 private:
  struct Property {
    std::optional<PlyType> length;  ///< of a list
    PlyType value;
    std::string name;
  };
  struct Element {
    std::string name;
    std::int64_t count = 0;
    std::vector<Property> properties;
  };

  PlyType type_named(std::string_view name) const {
    for (const PlyType& type : ply_types) {
      if (name == type.name || name == type.other_name) return type;
    }
    text_.reject(name, "a type");
  }

  /// False at the header's end.
  bool read_header_line(Words line) {
    const std::string_view keyword = line.word();
    if (keyword == "format") {
      format_ = line.word();
      if (format_ != "ascii" && format_ != "binary_little_endian" && format_ != "binary_big_endian")
        line.reject(format_, "a format");
    }
    if (keyword == "element")
      elements_.push_back({lower_case(line.word()), line.as_integer(line.word()), {}});
    if (keyword == "property" && !elements_.empty()) {
      const std::string_view type = line.word();
      const auto length = type == "list" ? std::optional(type_named(line.word())) : std::nullopt;
      elements_.back().properties.push_back(
          {length, type_named(length ? line.word() : type), lower_case(line.word())});
    }
    if (keyword == "end_header" && format_.empty())
      throw InputError("is damaged: its header names no format");
    if (keyword != "end_header" && text_.done()) line.reject(text_.rest(), "'end_header'");
    return keyword != "end_header";
  }

  double value(const PlyType& type) {
    if (format_ == "ascii") return text_.number();
    if (data_.size() < type.size) throw InputError("is truncated");
    return type.decode(std::exchange(data_, data_.substr(type.size)), format_ == "binary_big_endian");
  }

  static std::int64_t whole(double value) {
    if (!(std::abs(value) < 0x1p62) || value != std::floor(value))
      throw InputError(fmt::format("is damaged: {} stands for a count or a corner", value));
    return static_cast<std::int64_t>(value);
  }

  void read_row(const Element& element) {
    Vec3d vertex;
    for (const Property& property : element.properties) {
      std::vector<std::int64_t> corners;
      const bool lists_corners = property.length && property.name.starts_with("vertex_ind");
      const bool is_coordinate = property.name == "x" || property.name == "y" || property.name == "z";
      for (std::int64_t left = property.length ? whole(value(*property.length)) : 1; left > 0; --left) {
        const double number = value(property.value);
        if (lists_corners) corners.push_back(whole(number));
        if (is_coordinate) vertex[property.name[0] - 'x'] = number;
      }
      if (is_coordinate && format_ != "ascii" && property.value.name == "float")
        polygons_.single_precision = true;
      if (lists_corners && element.name == "face") add_polygon(corners);
      if (lists_corners && element.name == "tristrips") add_strips(corners);
    }
    if (element.name == "vertex") polygons_.vertices.push_back(vertex);
  }

  void add_polygon(const std::vector<std::int64_t>& corners) {
    polygons_.corners.insert(polygons_.corners.end(), corners.begin(), corners.end());
    polygons_.end_polygon();
  }

  /// -1 ends a strip.
  void add_strips(const std::vector<std::int64_t>& corners) {
    for (std::size_t k = 0, length = 0; k < corners.size(); ++k) {
      length = corners[k] == -1 ? 0 : length + 1;
      if (length >= 3) add_polygon({corners[k - 1 - length % 2], corners[k - 2 + length % 2], corners[k]});
    }
  }

  Words text_;
  std::string_view format_;
  std::string_view data_;  ///< what is left of a binary file
  std::vector<Element> elements_;
  Polygons polygons_;
};

}  // namespace

Polygons read_ply(std::string_view bytes) { return PlyReader(bytes).read(); }

}  // namespace slosh
