#include "fluid/forces/attraction.hpp"

namespace slosh {

void apply_attraction(Liquid& liquid, const StepPlan& plan) {
  const Point* points = liquid.fields[liquid.points];
  Vec3f* velocity = liquid.fields[liquid.velocity];
  float* exposure = liquid.fields[liquid.exposure];
  const Pairs pairs = liquid.pairs();
  const auto time = static_cast<float>(plan.kick_time);
  const auto kick = static_cast<float>(liquid.scene.solver.attraction * radii_per_tick * plan.kick_time);
  for_each_pack(
      "attraction", liquid.all_tiles(), KOKKOS_LAMBDA(int first) {
        Vector pull{};
        const Real weight =
            pairs.for_each(first, load(points, first).at, points,
                           [&](const Pair& pair, Real w, Real /*g*/) { pull -= pair.offset * w; });
        store(velocity, first, load(velocity, first) + pull * splat(kick));
        store(exposure, first, load(exposure, first) + weight * time);
      });
}

}  // namespace slosh
