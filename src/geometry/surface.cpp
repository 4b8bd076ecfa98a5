#include "geometry/surface.hpp"

#include <meshoptimizer.h>

#include <algorithm>
#include <cstdint>
#include <map>
#include <numeric>

namespace slosh {
namespace {

std::vector<unsigned> corners_of(const std::vector<Surface::Face>& faces) {
  std::vector<unsigned> corners;
  corners.reserve(3 * faces.size());
  for (const Surface::Face& face : faces) corners.insert(corners.end(), face.begin(), face.end());
  return corners;
}

/// The surface of `corners`, in which vertices of equal key are one, and unused vertices are gone.
template <class Key>
Surface joined(const std::vector<Vec3d>& vertices, const std::vector<Key>& keys,
               const std::vector<unsigned>& corners) {
  std::vector<unsigned> place(vertices.size());
  Surface result;
  result.vertices.resize(meshopt_generateVertexRemap(place.data(), corners.data(), corners.size(),
                                                     keys.data(), keys.size(), sizeof(Key)));
  meshopt_remapVertexBuffer(result.vertices.data(), vertices.data(), vertices.size(), sizeof(Vec3d),
                            place.data());
  for (std::size_t k = 0; k < corners.size(); k += 3) {
    Surface::Face face{place[corners[k]], place[corners[k + 1]], place[corners[k + 2]]};
    std::rotate(face.begin(), std::ranges::min_element(face), face.end());
    if (face[0] != face[1] && face[1] != face[2] && face[2] != face[0]) result.faces.push_back(face);
  }
  return result;
}

/// Union-find over vertices.
class VertexSets {
 public:
  explicit VertexSets(std::size_t count) : link_(count) { std::iota(link_.begin(), link_.end(), 0U); }

  unsigned set_of(unsigned vertex) {
    while (link_[vertex] != vertex) vertex = link_[vertex] = link_[link_[vertex]];
    return vertex;
  }
  void join(unsigned a, unsigned b) { link_[set_of(a)] = set_of(b); }

 private:
  std::vector<unsigned> link_;
};

}  // namespace

Box Surface::bounds() const {
  Box box = Box::nothing();
  for (const Vec3d& vertex : vertices) box = box.joined({vertex, vertex});
  return box;
}

double Surface::area() const {
  double sum = 0;
  for (const Face& face : faces) sum += norm(triangle(face).span()) / 2;
  return sum;
}

void Surface::weld() {
  Box box = Box::nothing();  // without stray vertices, as one at the origin of a map would be
  for (const Face& face : faces) box = box.joined(triangle(face).bounds());
  const double grain = norm(box.size()) * 0x1p-22;
  if (grain == 0) faces.clear();
  if (faces.empty()) return;
  std::vector<Vec3<int>> keys;
  keys.reserve(vertices.size());
  // An odd offset keeps round coordinates away from the steps between keys.
  for (const Vec3d& vertex : vertices)
    keys.push_back(
        ((lesser(greater(vertex, box.min), box.max) - box.min) / grain + Vec3d{.37, .37, .37}).as<int>());
  *this = joined(vertices, keys, corners_of(faces));
  std::ranges::sort(faces);
  faces.erase(std::unique(faces.begin(), faces.end()), faces.end());
}

void Surface::simplify(double detail) {
  constexpr double few = 200;
  const double enough = std::max(few, area() / (detail * detail));
  if (static_cast<double>(faces.size()) <= enough) return;

  const Vec3d center = bounds().center();
  std::vector<Vec3f> points;
  points.reserve(vertices.size());
  for (const Vec3d& vertex : vertices) points.push_back((vertex - center).as<float>());
  const float extent = meshopt_simplifyScale(&points[0].x, points.size(), sizeof(Vec3f));
  // The library's errors are in single precision. Below its noise it would leave heaps of slivers.
  constexpr float above_noise = 8e-4F;
  const float tolerance = std::max(static_cast<float>(0.04 * detail) / extent, above_noise);
  std::vector<unsigned> corners = corners_of(faces);
  corners.resize(meshopt_simplify(corners.data(), corners.data(), corners.size(), &points[0].x, points.size(),
                                  sizeof(Vec3f), 3 * static_cast<std::size_t>(enough), tolerance, 0,
                                  nullptr));
  if (!corners.empty()) *this = joined(vertices, vertices, corners);
}

Surface::Seams Surface::seams() const {
  // The lower vertex, the higher one, and a bit for the direction.
  std::vector<std::uint64_t> edges;
  edges.reserve(3 * faces.size());
  for (const Face& face : faces) {
    for (int k = 0; k < 3; ++k) {
      const std::uint64_t from = face[k];
      const std::uint64_t to = face[(k + 1) % 3];
      edges.push_back(from < to ? from << 33 | to << 1 : to << 33 | from << 1 | 1);
    }
  }
  std::ranges::sort(edges);

  Seams seams;
  for (std::size_t k = 0; k < edges.size();) {
    const std::uint64_t edge = edges[k] >> 1;
    int balance = 0;
    for (; k < edges.size() && edges[k] >> 1 == edge; ++k) balance += edges[k] % 2 == 0 ? 1 : -1;
    const auto low = static_cast<unsigned>(edge >> 32);
    const auto high = static_cast<unsigned>(edge);
    if (balance % 2 != 0)
      seams.open_edges.push_back(balance > 0 ? std::array{low, high} : std::array{high, low});
    if (std::abs(balance) > 1) seams.consistent = false;
  }
  return seams;
}

std::vector<Triangle> Surface::rim() const {
  auto edges = seams().open_edges;
  std::ranges::sort(edges);
  std::vector<Triangle> rim;
  for (const auto& [a, b, c] : faces) {
    for (const Face& turned : {Face{a, b, c}, Face{b, c, a}, Face{c, a, b}}) {
      if (std::ranges::binary_search(edges, std::array{turned[0], turned[1]}))
        rim.push_back(triangle(turned));
    }
  }
  return rim;
}

void Surface::close_holes() {
  const auto edges = seams().open_edges;
  VertexSets holes(vertices.size());
  for (const auto& [from, to] : edges) holes.join(from, to);

  std::map<unsigned, std::vector<std::array<unsigned, 2>>> rims;
  for (const auto& edge : edges) rims[holes.set_of(edge[0])].push_back(edge);
  for (const auto& [hole, rim] : rims) {
    Vec3d sum;
    for (const auto& [from, to] : rim) {
      sum += vertices[from] + vertices[to];
      faces.push_back({to, from, static_cast<unsigned>(vertices.size())});
    }
    vertices.push_back(sum / (2.0 * static_cast<double>(rim.size())));
  }
}

std::vector<std::vector<unsigned>> Surface::parts() const {
  VertexSets sets(vertices.size());
  for (const Face& face : faces) {
    sets.join(face[1], face[0]);
    sets.join(face[2], face[0]);
  }
  std::vector<std::vector<unsigned>> parts;
  std::vector<int> part_of_set(vertices.size(), -1);
  for (unsigned number = 0; number < faces.size(); ++number) {
    int& part = part_of_set[sets.set_of(faces[number][0])];
    if (part < 0) {
      part = static_cast<int>(parts.size());
      parts.emplace_back();
    }
    parts[part].push_back(number);
  }
  return parts;
}

}  // namespace slosh
