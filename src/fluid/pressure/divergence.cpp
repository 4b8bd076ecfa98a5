#include "fluid/pressure/projection.hpp"

namespace slosh {

void measure_divergence(const Surroundings& around, const Tiles& tiles, const Kick& kick, const Point* points,
                        const LocalFlow& flow, const PressureEquation& equation, Vec3f* velocity,
                        const Ordering& ordering) {
  for_each_pack<3>(
      "divergence", tiles, KOKKOS_LAMBDA(int first) {
        const PairUnits& units = around.units;
        const NearWalls near(around.walls, first);
        const Vec3<Word> at = load(points, first).at;
        const QuadPack own = load(flow.unconstrained, first);
        const QuadPack own_roughness = load(flow.roughness, first);
        const QuadPack own_outward = load(flow.outward, first);
        Real divergence{};
        Vector roughening{};
        Vector mixing{};
        Vector outward = own_outward.v;
        Real near_surface = own.w;
        Real rate{};
        near.for_each_visible(around.pairs, at, points, [&](const Pair& pair, Real w, Real g) SLOSH_INLINED {
          const QuadPack other = pair.fetch(flow.unconstrained);
          const Real closing = g * dot(other.v - own.v, pair.offset);
          divergence += closing;
          near_surface = max(near_surface, other.w * min(2.0F * g, splat(1)));  // all but the kernel's rim
          const QuadPack other_outward = pair.fetch(flow.outward);
          mixing += pair.offset * (closing * max(own_outward.w, other_outward.w));
          outward += other_outward.v * (w * pair.is_other());
          const QuadPack roughness = pair.fetch(flow.roughness);
          roughening += (roughness.v - own_roughness.v) * g;
          rate += (roughness.w - own_roughness.w) * w;
        });
        divergence *= units.per_gradient();
        near.for_each(at, [&](const WallPatch& wall) {
          divergence += WallFace(wall, units).area * dot(own.v - wall.velocity, wall.normal);
        });
        const Real joined = around.inflow.has_joined(first);  // where liquid is made, any divergence will do
        store(equation.residual, first, load(equation.residual, first) - kick.pascals * divergence * joined);
        store(velocity, first,
              own.v + mixing * splat(units.weight * units.per_tick * units.per_tick) -
                  roughening * splat(2 * units.weight / units.diagonal));

        const Real bulk = load(equation.bulk, first);
        store(ordering.near_surface, first, outward * (near_surface / length(outward)));
        store(ordering.spray, first, 1.0F - bulk);
        store(ordering.rate, first, bulk * (own_roughness.w + units.volume * rate));
      });
}

}  // namespace slosh
