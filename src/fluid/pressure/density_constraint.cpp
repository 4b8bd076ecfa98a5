// Lengths are in kernel radii.

#include "fluid/pressure/density_constraint.hpp"

#include "fluid/boundary/near_walls.hpp"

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
  const double usual = !scene.solver.is_plain()
                           ? 0
                           : std::pow(scene.scales.speed * plan.dt / scene.support(), 2) / plan.iterations;
  const float largest = std::max(liquid.calibration.stable_increment, static_cast<float>(4 * usual));
  return {static_cast<float>(plan.softening * liquid.calibration.jacobi_weight * (8 * k - 4) / (2 * k + 1)),
          static_cast<float>((2 * k - 3) / (2 * k + 1)), 0.02F * liquid.calibration.diagonal,
          scene.solver.boundary == BoundaryKind::analytic ? largest : HUGE_VALF};
}

/// Plain PBF takes any kernel, and feels through thin solids.
template <bool IsPlain, class Visit>
SLOSH_FN Real for_each_pair(const Pairs& pairs, const NearWalls& near, int first, const Vec3<Word>& at,
                            const Point* points, const Visit& visit) {
  if constexpr (IsPlain)
    return pairs.for_each(first, at, points, visit);
  else
    return near.for_each_visible(pairs, at, points, visit);
}

template <bool IsPlain, bool WithDiagonal>
void compute_multipliers(const Liquid& liquid, const Tiles& tiles, const IterationWeights& weights,
                         bool is_first, const Inflow& inflow) {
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
        const Real sum =
            for_each_pair<IsPlain>(pairs, near, first, at, points, [&](const Pair& pair, Real /*w*/, Real g) {
              if (WithDiagonal) {
                own_gradient -= pair.offset * g;
                other_gradients2 += g * g * pair.ticks2();
              }
            });
        const WallSum wall = near.sum(at);
        Real constraint = volume * sum + wall.share - 1.0F;
        if (!IsPlain) constraint *= inflow.has_joined(first);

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
        store(points, first, {near.confine(moved(self.at, push), splat(1)), self.w});
      });
}

/// A direction that follows from the last bits of a position. Each part lies between -1 and 1.
SLOSH_FN Vector scattered(const Vec3<Word>& at) {
  const Word mixed = at.x * 0x9e3779b1U + at.y * 0x85ebca77U + at.z * 0xc2b2ae3dU;
  return Vector{to_real(Int(mixed * 0x27d4eb2fU)), to_real(Int(mixed * 0x165667b1U)),
                to_real(Int(mixed * 0x61c88647U))} *
         splat(0x1p-31F);
}

/// The default liquid's `compute_corrections`.
void compute_shifts(const Liquid& liquid, const Tiles& tiles, double dt, double ordering_time,
                    const Inflow& inflow) {
  constexpr float most_ordering = 0.2F;  // spacings^2 in an iteration; twice this overshoots
  constexpr float longest_move = 0.2F;   // spacings
  constexpr float scatter = 0.02F;       // of spray's pushes, so that a sheet or a file of particles buckles
  const Point* increments = liquid.fields[liquid.increments];
  Point* points = liquid.fields[liquid.points];
  Vec3f* velocity = liquid.fields[liquid.velocity];
  const Ordering ordering = liquid.ordering();
  const Pairs pairs = liquid.pairs();
  const Walls walls = liquid.walls();
  const float volume = liquid.calibration.volume;
  const auto spacing = static_cast<float>(1 / liquid.scene.solver.support);
  const auto time = static_cast<float>(ordering_time);
  const auto speed_per_tick = static_cast<float>(1 / (dt * liquid.lattice.ticks_per_metre()));

  for_each_pack(
      "shifts", tiles.turned(), KOKKOS_LAMBDA(int first) {
        const NearWalls near(walls, first);
        const PointPack self = load(increments, first);
        Vector of_others{};
        Vector gap{};  // the move of a uniform lambda of -1
        near.for_each_visible(pairs, self.at, increments, [&](const Pair& pair, Real /*w*/, Real g) {
          gap += pair.offset * g;
          of_others += pair.offset * g * pair.w;
        });
        Vector push = (of_others + gap * self.w) * splat(-volume);
        gap = gap * splat(2 * volume);
        const Real spray = load(ordering.spray, first);
        near.for_each(self.at, [&](const WallPatch& wall) {
          const Vector of_wall = wall.normal * (ticks_per_radius * wall.slope);
          gap += of_wall;
          push -= of_wall * self.w;
          near.record(wall.face, of_wall * (-self.w * spray));
        });
        push += scattered(self.at) * (scatter * ticks_per_radius * self.w * spray);

        Vector move = push;
        if (time > 0) {
          const Vector out =
              load(ordering.near_surface, first);  // the surface's own gap is meant to be there
          const Real share =
              min(load(ordering.rate, first) * time, splat(most_ordering)) * (spacing * spacing);
          move += (gap - out * (dot(gap, out) / length(out))) * share;
        }
        const Real kept = inflow.has_joined(first) *
                          min(longest_move * spacing * ticks_per_radius / length(move), splat(1));

        store(points, first, {near.confine(moved(self.at, move * kept), spray), self.w});
        if (any(spray > 0.0F))
          store(velocity, first, load(velocity, first) + push * (kept * spray * speed_per_tick));
      });
}

}  // namespace

void update_multipliers(Liquid& liquid, const StepPlan& plan, int iteration, const Inflow& inflow) {
  const IterationWeights weights = weights_for(liquid, plan, iteration);
  // The diagonal hardly changes within a step, but the published solver does renew it.
  const bool with_diagonal = iteration == 0 || liquid.scene.solver.relaxation;
  const auto plain = with_diagonal ? compute_multipliers<true, true> : compute_multipliers<true, false>;
  const auto visible = with_diagonal ? compute_multipliers<false, true> : compute_multipliers<false, false>;
  const auto compute = liquid.scene.solver.is_plain() ? plain : visible;

  liquid.compute_and_share_w(
      [&](const Tiles& tiles) { compute(liquid, tiles, weights, iteration == 0, inflow); },
      liquid.fields[liquid.increments]);
}

void correct_positions(Liquid& liquid, const StepPlan& plan, double ordering_time, const Inflow& inflow) {
  // The move is sent, not the position, as a ghost may stand a period away.
  using Move = Vec3<std::uint32_t>;
  const Point* before = liquid.fields[liquid.increments];
  Point* after = liquid.fields[liquid.points];
  liquid.compute_and_share<Move>(
      [&](const Tiles& tiles) {
        if (liquid.scene.solver.is_plain()) return compute_corrections(liquid, tiles);
        compute_shifts(liquid, tiles, plan.dt, ordering_time, inflow);
      },
      KOKKOS_LAMBDA(int row) { return after[row].at - before[row].at; },
      KOKKOS_LAMBDA(int row, const Move& move) { after[row].at = before[row].at + move; });
}

}  // namespace slosh
