#pragma once

// Nothing passes through a solid, however thin it is or fast it moves: a particle's path is tested as a
// whole, in the solid's own frame.

#include "solids/obstacle.hpp"

namespace slosh {

/// A plane that the end of a path must stay in front of, as that end sees it. Infinitely far for a clear
/// path.
using Barrier = Facing;

SLOSH_FN Barrier mesh_barrier(const TriangleGrid& mesh, const Vec3d& from, const Vec3d& to, double margin) {
  Barrier barrier{{}, HUGE_VAL};
  double first_crossing = HUGE_VAL;
  const Box path = box_round(from, to).grown(margin);
  const auto meets_path = [&](const Box& box) { return overlap(box, path); };
  mesh.search(to, norm(to - from) + margin, meets_path, [&](const Triangle& triangle) {
    if (!meets_path(triangle.bounds())) return;
    const Vec3d span = triangle.span();
    if (dot(span, span) == 0) return;
    const Vec3d normal = span / (dot(from - triangle.a, span) < 0 ? -norm(span) : norm(span));
    const double start = dot(from - triangle.a, normal);
    const double end = dot(to - triangle.a, normal);
    if (end >= margin) return;
    if (end <= 0) {
      // The triangle counts as a little larger than it is, so that no path slips through a seam.
      const double when = start > end ? start / (start - end) : 0;
      const Vec3d crossing = from + (to - from) * when;
      if (when < first_crossing && norm(crossing - triangle.nearest(crossing)) < margin / 4) {
        first_crossing = when;
        barrier = {normal, end};
      }
    }
    if (first_crossing < HUGE_VAL) return;
    const Vec3d away = to - triangle.nearest(to);
    if (norm(away) < barrier.distance && norm(away) > 0) barrier = {away / norm(away), norm(away)};
  });
  return barrier;
}

/// Walks along the path from one tangent plane to the next; all of a convex solid lies behind each.
SLOSH_FN Barrier convex_barrier(const Primitive& primitive, Vec3d from, const Vec3d& to, double margin) {
  constexpr int most_strides = 8;
  for (int stride = 0;; ++stride) {
    const Facing tangent = primitive.nearest(from);
    const double end = tangent.distance + dot(to - from, tangent.normal);
    if (end >= margin || tangent.distance < 1.5 * margin || stride == most_strides)
      return {tangent.normal, end};
    from += (to - from) * ((tangent.distance - margin) / (tangent.distance - end));
  }
}

/// `from` and `to` are in the shape's own frame.
SLOSH_FN Barrier barrier_of(const Obstacles& obstacles, const Obstacle& obstacle, const Vec3d& from,
                            const Vec3d& to) {
  const double margin = obstacles.margin + obstacle.skin;
  if (obstacle.is_mesh()) return mesh_barrier(obstacle.mesh, from, to, margin);
  if (!obstacle.container) return convex_barrier(obstacle.primitive, from, to, margin);
  const Facing wall = obstacle.primitive.nearest(to);
  return {-wall.normal, -wall.distance};
}

/// A particle's way from `from` to `to`. If `solids_move`, it leaves at the step's start; otherwise all stand
/// as at its end. `pushed(solid, point, shift)` is called for each push that it gets.
template <class Pushed>
class Sweep {
 public:
  SLOSH_FN Sweep(const Obstacles& obstacles, const Vec3d& from, bool solids_move, const Pushed& pushed)
      : obstacles_(obstacles), pushed_(pushed), from_(from), solids_move_(solids_move) {}

  /// Where it ends up, sliding along what it meets. If that is no solid, the tank is left to the caller.
  SLOSH_FN Vec3d towards(const Vec3d& to) {
    // Pushes that do not converge would report false forces, so a trial that reports none goes first.
    for (is_trial_ = true;; is_trial_ = false) {
      end_ = to;
      last_normal_ = {};
      const bool settled = slide();
      if (trapping_solid_ < 0) return to;
      if (!is_trial_) return end_;
      if (!settled) break;
    }
    is_trial_ = false;  // deep in a wedge: the particle stays where it was
    end_ = to;
    push(trapping_solid_, trapped_position_ - to);
    keep_in_tank();
    return end_;
  }

 private:
  SLOSH_FN void push(int solid, const Vec3d& shift) {
    end_ += shift;
    if (!is_trial_) pushed_(solid, end_, shift);
  }

  SLOSH_FN void keep_in_tank() {
    obstacles_.basin.walls(end_, [&](const Facing& wall) {
      if (wall.distance < 0.9 * obstacles_.margin)
        push(obstacles_.count, wall.normal * (obstacles_.margin - wall.distance));
    });
  }

  SLOSH_FN bool slide() {
    constexpr int most_rounds = 8;
    for (int round = 0; round < most_rounds; ++round) {
      keep_in_tank();  // first, or a path could go round a sheet by way of the outside
      bool clear = true;
      obstacles_.zones.for_each(box_round(from_, end_), [&](int solid) {
        // A path may lead from one periodic image of a solid to the next.
        const Vec3d first = obstacles_.periods_from(obstacles_.all[solid], from_);
        const Vec3d last = obstacles_.periods_from(obstacles_.all[solid], end_);
        for (int image = 0; image < (first == last ? 1 : 2); ++image)
          clear = is_clear_of(solid, image == 0 ? first : last) && clear;
      });
      if (clear) return true;
    }
    return false;
  }

  /// If it is not, the end is pushed out.
  SLOSH_FN bool is_clear_of(int solid, const Vec3d& periods) {
    const Obstacle& obstacle = obstacles_.all[solid];
    const double margin = obstacles_.margin;

    if (!overlap(box_round(from_, end_).shifted(-periods), obstacle.zone)) return true;
    const Vec3d start = (solids_move_ ? obstacle.before : obstacle.now).undo(from_ - periods);
    const Barrier barrier = barrier_of(obstacles_, obstacle, start, obstacle.to_local(end_ - periods));
    const double gap = barrier.distance - obstacle.skin;
    if (gap >= 0.9 * margin) return true;

    // Going a little farther keeps apart the particles that one fast wall gathers.
    const Vec3d normal = obstacle.now.rotation(barrier.normal);
    // Against the far side of a wedge it also keeps to the near one, or it would go to and fro between them.
    const double cosine = dot(normal, last_normal_);
    const bool in_wedge =
        cosine < 0 && margin - gap < norm(end_ - from_) * std::sqrt(greater(1 - cosine * cosine, 0.0));
    push(solid, (in_wedge ? (normal - last_normal_ * cosine) / (1 - cosine * cosine) : normal) *
                    (1.01 * (margin - gap)));
    last_normal_ = normal;
    // A primitive could push a particle out again, but a mesh could not.
    if (trapping_solid_ < 0 || obstacle.is_mesh() || !obstacles_.all[trapping_solid_].is_mesh()) {
      trapping_solid_ = solid;
      trapped_position_ = obstacle.now(start) + periods;
    }
    return false;
  }

  const Obstacles& obstacles_;
  const Pushed& pushed_;
  Vec3d from_, end_;
  Vec3d last_normal_;
  bool solids_move_;
  bool is_trial_ = true;
  int trapping_solid_ = -1;  ///< the solid that keeps the particle if the pushes do not settle
  Vec3d trapped_position_;   ///< where it would carry it
};

template <class Pushed>
SLOSH_FN Vec3d sweep(const Obstacles& obstacles, const Vec3d& from, const Vec3d& to, bool solids_move,
                     const Pushed& pushed) {
  if (!overlap(box_round(from, to), obstacles.zone)) return to;
  return Sweep<Pushed>(obstacles, from, solids_move, pushed).towards(to);
}

}  // namespace slosh
