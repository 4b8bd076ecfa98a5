#include "fluid/pressure/pressure_gradient.hpp"

namespace slosh {
namespace {

/// Per spacing: the divergence of the solids' normals along their surface, where that is convex.
SLOSH_FN Real solid_curvature(const Surroundings& around, const NearWalls& near, int first,
                              const Vec3<Word>& at, const Point* points) {
  const Quad* normals = around.walls.solid_normals;
  if (normals == nullptr || !near.touches_solid()) return Real{};
  const Vector own = load(normals, first).v;
  Real turning{};
  Real spread = splat(1);
  near.for_each_visible(around.pairs, at, points, [&](const Pair& pair, Real /*w*/, Real g) SLOSH_INLINED {
    const Vector other = pair.fetch(normals).v;
    const Real weight = g * dot(other, other) * pair.is_other();
    const Real across = 0.5F * dot(pair.offset, own + other);
    turning += weight * dot(own - other, pair.offset);
    spread += weight * (pair.ticks2() - across * across);
  });
  return clamp(2.0F * turning / (spread * around.units.per_tick), Real{}, splat(2));
}

}  // namespace

void guess_new_pressures(const Surroundings& around, const Tiles& tiles, const Point* points,
                         float* pressure) {
  for_each_pack(
      "guess_new_pressures", tiles, KOKKOS_LAMBDA(int first) {
        const PointPack self = load(points, first);
        const auto is_new = around.inflow.has_joined(first) == 0.0F && self.w == 0.0F;
        if (!any(is_new)) return;
        Real weights = splat(1e-9F);
        Real sum{};
        around.pairs.for_each(first, self.at, points, [&](const Pair& pair, Real w, Real /*g*/) {
          weights += pair.w != 0.0F ? w : Real{};
          sum += w * pair.w;
        });
        store(pressure, first, is_new ? sum / weights : self.w);
      });
}

void limit_suction(const Tiles& tiles, const Kick& kick, const LocalFlow& flow, float* pressure,
                   Point* points) {
  for_each_pack(
      "limit_suction", tiles, KOKKOS_LAMBDA(int first) {
        Real p = max(load(pressure, first), splat(kick.vacuum));
        const Real least = min(load(flow.air_pressure, first), Real{});
        p += load(flow.unconstrained, first).w * max(least - p, Real{});
        store(pressure, first, p);
        store(points, first, {load(points, first).at, p});
      });
}

void apply_pressure(const Surroundings& around, const Tiles& tiles, const Kick& kick, const Point* points,
                    const LocalFlow& flow, Vec3f* velocity, Vec3f* pushes) {
  for_each_pack<3>(
      "apply_pressure", tiles, KOKKOS_LAMBDA(int first) {
        const NearWalls near(around.walls, first);
        const PointPack self = load(points, first);
        NeighborSums sums;
        Vector of_pairs{};
        const Real sum = near.for_each_visible(around.pairs, self.at, points,
                                               [&](const Pair& pair, Real /*w*/, Real g) SLOSH_INLINED {
                                                 of_pairs += sums.add(pair, g) * (pair.w - self.w);
                                               });
        const Neighborhood neighborhood(around, near, first, self.at, sums, sum,
                                        load(flow.was_near_surface, first));
        const Vector of_walls =
            gradient_of_walls(around, near, self.at, kick, neighborhood, load(flow.unconstrained, first).v,
                              load(flow.smooth_approach, first));
        const Vector gradient = pressure_gradient(around.units, neighborhood, of_pairs, of_walls,
                                                  self.w - load(flow.air_pressure, first));
        store(velocity, first, load(velocity, first) - gradient / splat(kick.pascals));

        if (!around.walls.accumulator.is_open()) return;
        store(pushes, first,
              (load(flow.remapped, first) - gradient / splat(kick.pascals)) * splat(kick.ticks_per_speed));
        const Real curvature = solid_curvature(around, near, first, self.at, points);
        near.for_each(self.at, [&](const WallPatch& wall) {
          const WallFace face(wall, around.units);
          // In a corner the other walls take some of the neighbours, which the correction makes up for.
          // A convex solid has less area than the layer round it. The neighbours' gap knows half of that.
          const Real inset = max(1.0F - 0.25F * curvature * face.distance * near.is_solid(wall.face), Real{});
          const Real area = inset * inset * neighborhood.wetted_area(wall, face) *
                            dot(wall.normal, neighborhood.gradient_correction() * wall.normal);
          // The wall's own gradient is what pushes the liquid. With the particle's, a slow body would drive
          // itself.
          const Tensor of_faces = neighborhood.moment - neighborhood.pair_moment;
          const Real across = dot(of_walls, wall.normal) / (dot(wall.normal, of_faces * wall.normal) + 1e-6F);
          const Real at_wall = self.w - face.distance * across;
          near.record_pressure(wall.face,
                               wall.normal * (area * at_wall * (kick.ticks_per_speed / kick.pascals)), area,
                               at_wall, neighborhood.surface);
        });
      });
}

}  // namespace slosh
