#include "geometry/parts.hpp"

#include <algorithm>
#include <unordered_map>

#include "geometry/mesh.hpp"

namespace slosh {
namespace {

Surface part_of(const Surface& surface, const std::vector<unsigned>& numbers) {
  Surface part;
  std::unordered_map<unsigned, unsigned> places;
  for (const unsigned number : numbers) {
    for (unsigned& corner : part.faces.emplace_back(surface.faces[number])) {
      const auto [place, is_new] = places.try_emplace(corner, part.vertices.size());
      if (is_new) part.vertices.push_back(surface.vertices[corner]);
      corner = place->second;
    }
  }
  return part;
}

}  // namespace

double signed_volume(const Surface& surface, const std::vector<unsigned>& part) {
  const Vec3d apex = surface.triangle(surface.faces[part.front()]).a;
  double sum = 0;
  for (const unsigned number : part) {
    const Triangle triangle = surface.triangle(surface.faces[number]);
    sum += dot(triangle.a - apex, triangle.span());
  }
  return sum / 6;
}

Surface with_parts_oriented(const Surface& surface, Nesting nesting) {
  struct Part {
    Mesh mesh;
    int turn = 0;  ///< as drawn: 1 outwards, -1 inwards, 0 both ways
    bool is_void = false;
  };
  std::vector<Part> parts;
  for (const std::vector<unsigned>& faces : surface.parts()) {
    Surface part = part_of(surface, faces);
    const bool has_turn = nesting == Nesting::by_turn && part.seams().consistent;
    const int turn = !has_turn ? 0 : signed_volume(surface, faces) < 0 ? -1 : 1;
    parts.push_back({Mesh(std::move(part)), turn});
  }
  std::ranges::stable_sort(parts, std::greater(),
                           [](const Part& part) { return norm(part.mesh.bounds().size()); });

  Surface result;
  for (auto part = parts.begin(); part != parts.end(); ++part) {
    const Surface& own = part->mesh.surface();
    const auto outer = std::find_if(std::reverse_iterator(part), parts.rend(), [&](const Part& other) {
      return std::ranges::all_of(own.vertices, [&](const Vec3d& p) { return other.mesh.contains(p); });
    });
    if (outer != parts.rend()) part->is_void = outer->is_void == (part->turn * outer->turn == 1);
    const auto first = static_cast<unsigned>(result.vertices.size());
    result.vertices.insert(result.vertices.end(), own.vertices.begin(), own.vertices.end());
    for (const auto& [a, b, c] : own.faces)
      result.faces.push_back({first + a, first + (part->is_void ? c : b), first + (part->is_void ? b : c)});
  }
  return result;
}

}  // namespace slosh
