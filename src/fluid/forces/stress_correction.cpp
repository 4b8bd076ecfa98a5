#include "fluid/forces/stress_correction.hpp"

#include "fluid/boundary/near_walls.hpp"

namespace slosh {

void apply_stress_correction(Liquid& liquid, const StepPlan& plan, const ShearColumns& shear) {
  const Point* points = liquid.fields[liquid.points];
  Vec3f* velocity = liquid.fields[liquid.velocity];
  const Pairs pairs = liquid.pairs();
  const Walls walls = liquid.walls();
  const float volume = liquid.calibration.volume;
  const auto speed_per_tick = static_cast<float>(1 / (plan.dt * liquid.lattice.ticks_per_metre()));
  // With their stiffness gone, particles would jitter. Smoothing the roughness, not the velocity, spares the
  // flow.
  const double crossings = plan.dt * liquid.scene.scales.speed / liquid.scene.spacing;
  const float calming = volume * static_cast<float>(std::min(2 * crossings, 1.0));

  for_each_pack(
      "stress_correction", liquid.all_tiles(), KOKKOS_LAMBDA(int first) {
        const NearWalls near(walls, first);
        const Vec3<Word> at = load(points, first).at;
        const ShearState own = shear.read(first);
        Vector gradient{};
        Vector push{};
        Vector roughening{};
        pairs.for_each(first, at, points, [&](const Pair& pair, Real w, Real g) SLOSH_INLINED {
          const ShearState other = shear.fetch(pair);
          const Vector towards = pair.offset * -g;
          gradient += towards;
          push += other.stress * towards;
          roughening += (other.roughness - own.roughness) * w;
        });
        push = (push + own.stress * gradient) * splat(volume);
        near.for_each(at, [&](const WallPatch& wall) {
          const Real normal_stress = dot(wall.normal, own.stress * wall.normal);
          push += near.record(wall.face, wall.normal * (-ticks_per_radius * normal_stress * wall.slope));
        });
        store(velocity, first,
              load(velocity, first) + push * splat(speed_per_tick) - roughening * splat(calming));
      });
}

}  // namespace slosh
