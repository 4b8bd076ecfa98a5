// Cuts polygons into triangles, by clipping ears.

#include <algorithm>
#include <list>

#include "geometry/surface.hpp"

namespace slosh {

void Surface::add_polygon(std::span<const unsigned> corners) {
  if (corners.size() == 3) faces.push_back({corners[0], corners[1], corners[2]});
  if (corners.size() <= 3) return;

  Vec3d normal;
  for (std::size_t k = 2; k < corners.size(); ++k)
    normal += triangle({corners[0], corners[k - 1], corners[k]}).span();
  const auto turn = [&](const Vec3d& a, const Vec3d& b, const Vec3d& c) {
    return dot(cross(b - a, c - a), normal);
  };
  // If any corner lies in a would-be ear, one that is not convex does.
  std::vector<Vec3d> reflex;
  for (std::size_t k = 0; k < corners.size(); ++k) {
    const Triangle t =
        triangle({corners[k], corners[(k + 1) % corners.size()], corners[(k + 2) % corners.size()]});
    if (turn(t.a, t.b, t.c) <= 0) reflex.push_back(t.b);
  }
  const auto is_ear = [&](const Triangle& t) {
    return turn(t.a, t.b, t.c) > 0 && std::ranges::none_of(reflex, [&](const Vec3d& p) {
             return p != t.a && p != t.b && p != t.c && turn(t.a, t.b, p) >= 0 && turn(t.b, t.c, p) >= 0 &&
                    turn(t.c, t.a, p) >= 0;
           });
  };

  // The ring is turned until an ear is at its front. A polygon that crosses itself may have none left.
  std::list<unsigned> ring(corners.begin(), corners.end());
  for (std::size_t misses = 0; ring.size() >= 3;) {
    const auto tip = std::next(ring.begin());
    const Face face{ring.front(), *tip, *std::next(tip)};
    const bool gives_up = misses >= ring.size();
    if (gives_up || is_ear(triangle(face))) {
      faces.push_back(face);
      ring.erase(tip);
      if (!gives_up) misses = 0;
    } else {
      ++misses;
      ring.splice(ring.end(), ring, ring.begin());
    }
  }
}

}  // namespace slosh
