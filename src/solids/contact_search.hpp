#pragma once

#include "solids/obstacle.hpp"

namespace slosh {

/// A plane that stands for a part of the solids round a particle.
struct Contact {
  Facing facing;
  double weight = 0;  ///< how much of the half-space behind it is not yet counted by nearer planes
  int solid = 0;      ///< Obstacles::count for the tank
};

/// The few planes that bound the room round a point.
///
/// The nearest point of any surface gives the first plane. Each later one comes from the nearest point that
/// still stands in front of all planes so far. So the other triangles of a flat or convex surface add
/// nothing, nor does what one solid hides of another, while a corner gets a plane for each of its sides.
class ContactSearch {
 public:
  static constexpr int most = 6;
  Contact contacts[most];
  int count = 0;
  bool touches_solid = false;  ///< not the tank alone

  SLOSH_FN ContactSearch(const Obstacles& obstacles, const Vec3d& point) {
    for (; count < most; ++count) {
      Contact& next = contacts[count];
      next.facing.distance = obstacles.reach;
      obstacles.zones.for_each({point, point}, [&](int solid) {
        obstacles.for_each_image(obstacles.all[solid], point,
                                 [&](const Vec3d& image) { consider(obstacles.all[solid], solid, image); });
      });
      obstacles.basin.walls(point, [&](const Facing& wall) { offer(wall, obstacles.count); });
      if (next.weight == 0) break;
      if (next.solid < obstacles.count) touches_solid = true;
    }
    share_creases();
    for (int k = 0; k < count; ++k) {
      if (contacts[k].solid < obstacles.count)
        contacts[k].facing.distance -= obstacles.all[contacts[k].solid].skin;
    }
    widen_gaps(narrowest_gap * obstacles.basin.spacing);
  }

 private:
  /// 1 - cosine of a crease that counts as none. Within one mesh it is 26 degrees, since facets make curves.
  static SLOSH_FN double slight(bool within_mesh) { return within_mesh ? 0.1 : 1e-4; }
  static constexpr double narrowest_gap = 0.8;  ///< spacings

  /// In a wedge, or under a body on the floor, walls alone could make a particle too dense, and no move would
  /// mend that. So planes that face each other stand back; the sweep still keeps to the true surfaces.
  SLOSH_FN void widen_gaps(double width) {
    for (int k = 1; k < count; ++k) {
      for (int j = 0; j < k; ++j) {
        Facing& a = contacts[j].facing;
        Facing& b = contacts[k].facing;
        const double more =
            greater(-dot(a.normal, b.normal), 0.0) * greater(width - a.distance - b.distance, 0.0) / 2;
        a.distance += more;
        b.distance += more;
      }
    }
  }

  /// The weight that the plane `nearer` leaves to `farther`. At a right angle or less it is 1, as between the
  /// tank's walls. At a blunter crease it is less, and fades out as the foot of `farther` sinks to the
  /// crease, so that the share of the solid never jumps.
  static SLOSH_FN double left_by(const Facing& nearer, const Facing& farther, double slight) {
    const double cosine = dot(nearer.normal, farther.normal);
    if (cosine <= 0) return 1;
    const double height = nearer.distance - cosine * farther.distance;
    return nearer.distance > 0 ? greater(height / nearer.distance - slight, 0.0) / (1 - slight) : 0;
  }

  /// On the bisector of a crease the two planes change places. Evening out their weights there turns that
  /// kink into a smooth valley, in which a particle can rest.
  SLOSH_FN void share_creases() {
    for (int k = 1; k < count; ++k) {
      for (int j = 0; j < k; ++j) {
        Contact& nearer = contacts[j];
        Contact& farther = contacts[k];
        const double cosine = dot(nearer.facing.normal, farther.facing.normal);
        if (cosine <= 0 || nearer.facing.distance <= 0) continue;
        const double evenness = greater(2 - farther.facing.distance / nearer.facing.distance, 0.0);
        const double presence = lesser(2 * farther.weight / (1 - cosine), 1.0);
        const double passed = (nearer.weight - farther.weight) / 2 * evenness * evenness * presence;
        nearer.weight -= passed;
        farther.weight += passed;
      }
    }
  }

  SLOSH_FN void offer(const Facing& facing, int solid, bool of_mesh = false) {
    if (facing.distance >= contacts[count].facing.distance) return;
    double weight = 1;
    for (int k = 0; k < count; ++k)
      weight *= left_by(contacts[k].facing, facing, slight(of_mesh && contacts[k].solid == solid));
    if (weight > 0) contacts[count] = {facing, weight, solid};
  }

  SLOSH_FN void consider(const Obstacle& obstacle, int solid, const Vec3d& point) {
    if (!obstacle.zone.contains(point)) return;
    const Vec3d local = obstacle.to_local(point);
    const auto offer_local = [&](const Vec3d& normal, double distance) {
      offer({obstacle.now.rotation(normal), distance}, solid, obstacle.is_mesh());
    };
    if (obstacle.is_mesh()) {
      // After the first plane most of what is left lies behind that, which is quick to tell.
      const Contact& first = contacts[0];
      const Vec3d up = count > 0 ? obstacle.now.rotation.inverse()(first.facing.normal) : Vec3d{};
      const double floor = dot(local, up) - first.facing.distance * (1 - slight(first.solid == solid));
      const double& radius = contacts[count].facing.distance;
      const auto is_in_front = [&](const Vec3d& p) { return count == 0 || dot(p, up) > floor; };
      const auto is_in_reach = [&](const Box& box) {
        return TriangleTree::squared_distance(box, local) < radius * radius;
      };
      obstacle.mesh.search(
          local, radius,
          [&](const Box& box) {
            const Vec3d top{up.x > 0 ? box.max.x : box.min.x, up.y > 0 ? box.max.y : box.min.y,
                            up.z > 0 ? box.max.z : box.min.z};
            return is_in_front(top) && is_in_reach(box);
          },
          [&](const Triangle& t) {
            if (!(is_in_front(t.a) || is_in_front(t.b) || is_in_front(t.c)) || !is_in_reach(t.bounds()))
              return;
            const Vec3d away = local - t.nearest(local);
            if (dot(away, away) < radius * radius && dot(away, away) > 0)
              offer_local(away / norm(away), norm(away));
          });
    } else if (obstacle.container) {
      for (int index = 0; index < obstacle.primitive.face_count(); ++index) {
        const Facing face = obstacle.primitive.face(index, local);
        offer_local(-face.normal, -face.distance);
        if (obstacle.primitive.kind == ShapeKind::box) {
          offer_local(face.normal, 2 * obstacle.primitive.half_size[index] + face.distance);
        }
      }
    } else {
      const Facing facing = obstacle.primitive.nearest(local);
      offer_local(facing.normal, facing.distance);
    }
  }
};

}  // namespace slosh
