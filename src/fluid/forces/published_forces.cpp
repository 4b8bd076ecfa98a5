#include "fluid/forces/published_forces.hpp"

namespace slosh {

void apply_artificial_pressure(Liquid& liquid, const StepPlan& plan) {
  const FluidScene& scene = liquid.scene;
  const Point* points = liquid.fields[liquid.points];
  Vec3f* velocity = liquid.fields[liquid.velocity];
  const Pairs pairs = liquid.pairs();
  // The pressure over the density is k U^2 (w / w(0.2))^4, with U the scene's speed scale.
  const double per_w4 = scene.solver.artificial_pressure * std::pow(scene.scales.speed, 2) /
                        std::pow(weight_at(scene.solver.kernel, 0.2 * 0.2).w, 4);
  const auto kick =
      static_cast<float>(2 * per_w4 * liquid.calibration.volume * radii_per_tick * plan.dt / scene.support());

  for_each_pack(
      "artificial_pressure", liquid.all_tiles(), KOKKOS_LAMBDA(int first) {
        Vector push{};
        pairs.for_each(first, load(points, first).at, points, [&](const Pair& pair, Real w, Real g) {
          const Real w2 = max(w * w - 1e-9F, Real{});  // spares a CPU the slow arithmetic of denormals
          push += pair.offset * (w2 * w2 * g);
        });
        store(velocity, first, load(velocity, first) + push * splat(kick));
      });
}

void confine_vorticity(Liquid& liquid, const StepPlan& plan, Buffer<Quad>& vorticity) {
  const Point* points = liquid.fields[liquid.points];
  const Quad* mean_velocity = liquid.fields[liquid.mean_velocity];
  Vec3f* velocity = liquid.fields[liquid.velocity];
  Quad* curl = vorticity.reserve(liquid.fields.size() + FieldSet::padding);  // 1/s, and its magnitude
  const Pairs pairs = liquid.pairs();
  const float per_radius = liquid.calibration.volume * radii_per_tick;
  const float per_metre = per_radius / static_cast<float>(liquid.scene.support());
  const auto strength = static_cast<float>(liquid.scene.solver.vorticity * plan.dt);

  const auto measure = KOKKOS_LAMBDA(int first) {
    const Vector own = load(mean_velocity, first).v;
    Vector omega{};
    pairs.for_each(first, load(points, first).at, points, [&](const Pair& pair, Real /*w*/, Real g) {
      omega += cross(pair.offset * g, own - pair.fetch(mean_velocity).v);
    });
    omega = omega * splat(per_metre);
    const Real squared = dot(omega, omega) + 1e-30F;
    store(curl, first, {omega, squared * rsqrt(squared)});
  };
  liquid.compute_and_share([&](const Tiles& tiles) { for_each_pack("vorticity", tiles, measure); }, curl);

  for_each_pack(
      "confine_vorticity", liquid.all_tiles(), KOKKOS_LAMBDA(int first) {
        const QuadPack own = load(curl, first);
        Vector rise{};  // the gradient of |vorticity|, through that of the kernel
        pairs.for_each(first, load(points, first).at, points, [&](const Pair& pair, Real /*w*/, Real g) {
          rise += pair.offset * (g * (own.w - pair.fetch(curl).w));
        });
        rise = rise * splat(per_radius);
        // Where |vorticity| is level, the direction is rounding error, and fades out.
        const Real level = 1e-3F * own.w + 1e-15F;
        const Vector towards_core = rise * rsqrt(dot(rise, rise) + level * level);
        store(velocity, first, load(velocity, first) + cross(towards_core, own.v) * splat(strength));
      });
}

}  // namespace slosh
