// The constraint C = density / rest density - 1 <= 0 (Macklin and Müller 2013, equations 1 to 12), in kernel
// radii.

#include "fluid/boundary/near_walls.hpp"
#include "fluid/stages.hpp"

namespace slosh {
namespace {

/// One iteration's change of lambda is `momentum` times the last, plus `weight` times -C / (diagonal +
/// relaxation).
struct IterationWeights {
  float weight = 1;
  float momentum = 0;
  float relaxation = 0;
  float largest = HUGE_VALF;  ///< change, either way
};

IterationWeights weights_for(const Liquid& liquid, const StepPlan& plan, int iteration) {
  const FluidScene& scene = liquid.scene;
  if (scene.solver.relaxation)
    return {1, 0, static_cast<float>(*scene.solver.relaxation * std::pow(scene.support(), 2))};

  // Chebyshev weights of the fourth kind (Lottes 2022): the error falls as 1 / N^2, where Jacobi's falls as 1
  // / N.
  const double k = iteration + 1;
  // Few iterations in a long step, as a scene may fix them, must still bear the liquid's weight.
  const double usual = std::pow(scene.scales.speed * plan.dt / scene.support(), 2) / plan.iterations;
  const float largest = std::max(liquid.calibration.stable_increment, static_cast<float>(4 * usual));
  return {static_cast<float>(plan.softening * liquid.calibration.jacobi_weight * (8 * k - 4) / (2 * k + 1)),
          static_cast<float>((2 * k - 3) / (2 * k + 1)), 0.02F * liquid.calibration.diagonal,
          scene.solver.boundary == BoundaryKind::analytic ? largest : HUGE_VALF};
}

template <bool WithDiagonal>
void compute_multipliers(const Liquid& liquid, const Tiles& tiles, const IterationWeights& weights,
                         bool is_first) {
  const Point* points = liquid.fields[liquid.points];
  Point* increments = liquid.fields[liquid.increments];
  float* lambda = liquid.fields[liquid.lambda];
  float* inverse_diagonal = liquid.fields[liquid.inverse_diagonal];
  const Pairs pairs = liquid.pairs();
  const Walls walls = liquid.walls();
  const float volume = liquid.calibration.volume;
  // The published solver clamps each increment. Clamping their sum lets a later one take back an overshoot.
  const bool clamps_sum = !liquid.scene.solver.relaxation;
  const float most = liquid.scene.solver.two_sided ? HUGE_VALF : 0;

  for_each_pack<5>(
      WithDiagonal ? "multipliers_and_diagonal" : "multipliers", tiles, KOKKOS_LAMBDA(int first) {
        const NearWalls near(walls, first);
        const auto [at, last_increment] = load(points, first);
        const Real before = is_first ? Real{} : load(lambda, first);
        Real inverse = WithDiagonal ? Real{} : load(inverse_diagonal, first);
        Vector own_gradient{};
        Real other_gradients2{};
        const Real sum = pairs.for_each(first, at, points, [&](const Pair& pair, Real /*w*/, Real g) {
          if (WithDiagonal) {
            own_gradient -= pair.offset * g;
            other_gradients2 += g * g * pair.ticks2();
          }
        });
        const WallSum wall = near.sum(at);
        const Real constraint = volume * sum + wall.share - 1.0F;

        if (WithDiagonal) {
          const float scale = volume * radii_per_tick;
          own_gradient = own_gradient * splat(scale) + wall.gradient;
          const Real diagonal =
              dot(own_gradient, own_gradient) + scale * scale * other_gradients2 + wall.gradients2;
          inverse = 1.0F / (diagonal + weights.relaxation);
          store(inverse_diagonal, first, inverse);
        }
        const Real carried = is_first ? Real{} : weights.momentum * last_increment;
        const Real wanted = clamp(carried - weights.weight * constraint * inverse, splat(-weights.largest),
                                  splat(weights.largest));
        const Real increment = min(wanted, clamps_sum ? most - before : splat(most));
        store(lambda, first, before + increment);
        store(increments, first, {at, increment});
      });
}

void compute_corrections(const Liquid& liquid, const Tiles& tiles) {
  const Point* increments = liquid.fields[liquid.increments];
  Point* points = liquid.fields[liquid.points];
  const Pairs pairs = liquid.pairs();
  const Walls walls = liquid.walls();
  const float volume = liquid.calibration.volume;

  for_each_pack<5>(
      "corrections", tiles.turned(), KOKKOS_LAMBDA(int first) {
        const NearWalls near(walls, first);
        const PointPack self = load(increments, first);
        Vector of_pairs{};
        pairs.for_each(first, self.at, increments, [&](const Pair& pair, Real /*w*/, Real g) {
          of_pairs -= pair.offset * ((self.w + pair.w) * g);
        });
        Vector push = of_pairs * splat(volume);
        near.for_each(self.at, [&](const WallPatch& wall) {
          push += near.record(wall.face, wall.normal * (-ticks_per_radius * self.w * wall.slope));
        });
        store(points, first, {near.confine(moved(self.at, push)), self.w});
      });
}

}  // namespace

void update_multipliers(Liquid& liquid, const StepPlan& plan, int iteration) {
  const IterationWeights weights = weights_for(liquid, plan, iteration);
  // The diagonal hardly changes within a step, but the published solver does renew it.
  const bool with_diagonal = iteration == 0 || liquid.scene.solver.relaxation;
  const auto compute = with_diagonal ? compute_multipliers<true> : compute_multipliers<false>;

  Point* increments = liquid.fields[liquid.increments];
  liquid.compute_and_share<float>(
      [&](const Tiles& tiles) { compute(liquid, tiles, weights, iteration == 0); },
      KOKKOS_LAMBDA(int row) { return increments[row].w; },
      KOKKOS_LAMBDA(int row, float increment) { increments[row].w = increment; });
}

void correct_positions(Liquid& liquid) {
  // The move is sent, not the position, as a ghost may stand a period away.
  using Move = Vec3<std::uint32_t>;
  const Point* before = liquid.fields[liquid.increments];
  Point* after = liquid.fields[liquid.points];
  liquid.compute_and_share<Move>(
      [&](const Tiles& tiles) { compute_corrections(liquid, tiles); },
      KOKKOS_LAMBDA(int row) { return after[row].at - before[row].at; },
      KOKKOS_LAMBDA(int row, const Move& move) { after[row].at = before[row].at + move; });
}

}  // namespace slosh
