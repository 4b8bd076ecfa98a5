#include "fluid/forces/surface_tension.hpp"

namespace slosh {

void add_surface_tension(const Surroundings& around, const Tiles& tiles, const Kick& kick,
                         const Point* points, const LocalFlow& flow, const PressureEquation& equation) {
  for_each_pack(
      "surface_tension", tiles, KOKKOS_LAMBDA(int first) {
        const Vector own = load(flow.outward, first).v;
        const auto is_surface = dot(own, own) > 0.0F;
        if (!any(is_surface)) return;
        const NearWalls near(around.walls, first);
        Vector offsets{};
        Real spread{};
        Vector normal = own * splat(0.3F);  // less than its weight, as it leans with the particle's own place
        near.for_each_visible(around.pairs, load(points, first).at, points,
                              [&](const Pair& pair, Real w, Real g) SLOSH_INLINED {
                                const Vector other = pair.fetch(flow.outward).v;
                                const Real weight = g * length(other);
                                offsets += pair.offset * weight;
                                spread += weight * pair.ticks2();
                                normal += other * (w * pair.is_other());
                              });

        // How far the particle stands out from its neighbours on the surface, over their distance squared.
        // Unlike the divergence of the normals, this also flattens a bump of one particle.
        const float per_tick = around.units.per_tick;
        const Real height = dot(normal, offsets) / length(normal) * per_tick;
        const Real curvature =
            clamp(4.0F * height / (spread * (per_tick * per_tick) + 0.1F), splat(-1), splat(1));
        // The surface itself lies half a spacing farther out.
        const Real jump = is_surface ? kick.capillary * curvature / (1.0F + 0.25F * curvature) : Real{};
        store(flow.air_pressure, first, load(flow.air_pressure, first) + jump);
        store(equation.residual, first,
              load(equation.residual, first) + load(equation.air_weight, first) * jump);
      });
}

}  // namespace slosh
