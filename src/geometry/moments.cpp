#include "geometry/moments.hpp"

#include "geometry/lines.hpp"
#include "geometry/mesh.hpp"
#include "geometry/tessellate.hpp"

namespace slosh {
namespace {

/// The integrals of 1, x and x x^T.
struct Integrals {
  double volume = 0;
  Vec3d first;
  Matrix second;

  /// Between `t` and the origin, with the sign of its turn.
  void add_tetrahedron(const Triangle& t) {
    const double part = dot(t.a, t.span()) / 6;
    const Vec3d sum = t.a + t.b + t.c;
    volume += part;
    first += sum * (part / 4);
    for (const Vec3d& p : {t.a, t.b, t.c, sum}) second = second + Matrix::outer(p) * (part / 20);
  }

  void add_rod(const Vec3d& from, const Vec3d& to, double section) {
    const double part = section * norm(to - from);
    volume += part;
    first += (from + to) * (part / 2);
    second = second + (Matrix::outer((from + to) / 2) + Matrix::outer(to - from) * (1.0 / 12)) * part;
  }
};

/// Takes out of `sums` what the mesh's parts hold more than once, from the lengths of lines through them.
void remove_overlaps(const Mesh& mesh, const Box& within, const Vec3d& origin, int across, Integrals& sums) {
  const LineBundle lines(mesh.bounds().clipped(within), oblique / norm(oblique), across);
  lines.for_each([&](const Vec3d& point) {
    const auto [enter, leave] = passage_through(within, point, oblique);
    if (enter >= leave) return;
    const std::vector<Mesh::Crossing> crossings = mesh.crossings(point, oblique);
    int winding = 0;
    for (std::size_t k = 1; k < crossings.size(); ++k) {
      winding += crossings[k - 1].turn;
      if (winding == 0 || winding == 1) continue;
      const Vec3d from = point - origin + oblique * std::clamp(crossings[k - 1].at, enter, leave);
      const Vec3d to = point - origin + oblique * std::clamp(crossings[k].at, enter, leave);
      sums.add_rod(from, to, (1 - winding) * lines.cell().x * lines.cell().y);
    }
  });
}

}  // namespace

VolumeMoments volume_moments(const Shape& shape, const Box& within) {
  const Vec3d middle = shape.bounds().clipped(within).center();
  const Surface surface = tessellate(shape, {});
  Integrals whole;
  Integrals sums;
  for (const Surface::Face& face : surface.faces) {
    const Triangle t = surface.triangle(face);
    const Triangle centred{t.a - middle, t.b - middle, t.c - middle};
    whole.add_tetrahedron(centred);
    // What lies outside is pressed flat on the box, which leaves the surface closed.
    const Box box = within.shifted(-middle);
    const auto pressed = [&](const Vec3d& p) { return lesser(greater(p, box.min), box.max); };
    for_each_piece(centred, box, [&](const Triangle& piece) {
      sums.add_tetrahedron({pressed(piece.a), pressed(piece.b), pressed(piece.c)});
    });
  }
  if (const Mesh* mesh = shape.mesh()) {
    constexpr int few_lines = 40;
    constexpr int many_lines = 256;
    Integrals overlap;
    remove_overlaps(*mesh, within, middle, few_lines, overlap);
    if (std::abs(overlap.volume) > 1e-9 * sums.volume)
      remove_overlaps(*mesh, within, middle, many_lines, sums);
  }
  const Vec3d offset = sums.first / sums.volume;
  const Matrix spread = sums.second * (1 / sums.volume) - Matrix::outer(offset);
  const Matrix inertia = Matrix::scalar(spread.trace()) - spread;
  if (shape.mesh() != nullptr) return {sums.volume, middle + offset, inertia};
  // A primitive's facets hold a little less than it does, and its centroid is known.
  const bool is_cut = shape.bounds().clipped(within).size() != shape.bounds().size();
  if (!is_cut) return {shape.volume(), middle, inertia};
  return {shape.volume() * sums.volume / whole.volume, middle + offset, inertia};
}

}  // namespace slosh
