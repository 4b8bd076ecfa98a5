#include "fluid/pressure/pressure_gradient.hpp"

namespace slosh {

void guess_new_pressures(const Surroundings& around, const Tiles& tiles, const Point* points,
                         float* pressure) {
  for_each_pack(
      "guess_new_pressures", tiles, KOKKOS_LAMBDA(int first) {
        const PointPack self = load(points, first);
        const auto is_new = around.inflow_at(first) > 0.0F && self.w == 0.0F;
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
                    const LocalFlow& flow, Vec3f* velocity) {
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
        const Neighborhood neighborhood(around, near, first, self.at, sums, sum);
        const Vector gradient = pressure_gradient(
            around, near, self.at, kick, neighborhood, of_pairs, self.w - load(flow.air_pressure, first),
            load(flow.unconstrained, first).v, load(flow.smooth_approach, first));
        store(velocity, first, load(velocity, first) - gradient / splat(kick.pascals));

        if (!around.walls.accumulator.is_open()) return;
        near.for_each(self.at, [&](const WallPatch& wall) {
          const WallFace face(wall, around.units);
          const Real area = face.area * dot(wall.normal, neighborhood.gradient_correction() * wall.normal);
          const Real at_wall = self.w - face.distance * dot(gradient, wall.normal);
          near.note_pressure(wall.face, area, at_wall, neighborhood.surface);
          near.record(wall.face, wall.normal * (area * at_wall * (kick.ticks_per_speed / kick.pascals)));
        });
      });
}

}  // namespace slosh
