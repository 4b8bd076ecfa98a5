#include "fluid/forces/xsph.hpp"

#include "fluid/boundary/near_walls.hpp"
#include "fluid/flow_scales.hpp"

namespace slosh {
namespace {

/// Viscosity as XSPH smoothing: a particle's velocity goes a share of the way to the kernel's mean around it.
struct Smoothing {
  int substeps;
  float per_weight;     ///< the share of one substep, for each unit of w
  float wall_friction;  ///< the share for each unit of a wall's density: its mirror image moves the other way
  float ticks_per_speed;  ///< what 1 m/s covers in the step

  Smoothing(const Liquid& liquid, double dt) {
    constexpr double stable_share = 0.8;
    const FluidScene& scene = liquid.scene;
    const Calibration& lattice = liquid.calibration;
    const double share = 6 * effective_viscosity(scene) * dt /
                         (lattice.volume * lattice.second_moment * std::pow(scene.support(), 2));
    substeps = static_cast<int>(share / stable_share) + 1;
    per_weight = static_cast<float>(share / substeps * lattice.volume);
    wall_friction = scene.tank.no_slip ? static_cast<float>(2 * share / substeps) : 0;
    ticks_per_speed = static_cast<float>(dt * liquid.lattice.ticks_per_metre());
  }

  /// The change that the neighbours make in one substep. Where few iterations have let the liquid crowd to
  /// well above its rest density, the share is cut back so as not to overshoot.
  SLOSH_FN Vector blend(const Vector& roughness, Real crowding) const {
    return roughness * (per_weight / max(crowding / 1.5F, splat(1)));
  }

  /// The change of `velocity` that a wall makes in one substep.
  SLOSH_FN Vector drag(const NearWalls& near, const WallPatch& wall, const Vector& velocity) const {
    if (wall_friction == 0) return {};
    const Vector change = (velocity - wall.velocity) * (-wall_friction * wall.share);
    near.record(wall.face, change * splat(ticks_per_speed));
    return change;
  }
};

/// One pass over the neighbours for density, pressure and the first substep of viscosity.
void measure_and_smooth(const Liquid& liquid, const StepPlan& plan) {
  const Point* points = liquid.fields[liquid.points];
  const Quad* mean_velocity = liquid.fields[liquid.mean_velocity];
  const float* lambda = liquid.fields[liquid.lambda];
  Vec3f* velocity = liquid.fields[liquid.velocity];
  float* density = liquid.fields[liquid.density];
  float* pressure = liquid.fields[liquid.pressure];
  const Pairs pairs = liquid.pairs();
  const Walls walls = liquid.walls();
  const Smoothing smoothing(liquid, plan.dt);
  const float volume = liquid.calibration.volume;
  const bool sets_pressure = liquid.scene.solver.is_plain();
  const bool has_lambda = plan.iterations > 0;
  const double per_second2 = has_lambda ? 1 / (plan.dt * plan.kick_time) : 0;

  const auto pascals = static_cast<float>(-liquid.scene.density / packed_volume *
                                          std::pow(liquid.scene.support(), 2) * per_second2);

  for_each_pack(
      "measure_and_smooth", liquid.all_tiles(), KOKKOS_LAMBDA(int first) {
        const NearWalls near(walls, first);
        const Vec3<Word> at = load(points, first).at;
        const Vector own = load(mean_velocity, first).v;

        const Real multiplier = has_lambda ? load(lambda, first) : Real{};
        Real virial{};
        Vector roughness{};
        const Real sum =
            pairs.for_each(first, at, points, [&](const Pair& pair, Real w, Real g) SLOSH_INLINED {
              const Vector relative = pair.fetch(mean_velocity).v - own;

              virial += g * pair.ticks2();
              roughness += relative * w;
            });

        Real share = volume * sum;
        virial *= volume * radii_per_tick * radii_per_tick;
        Vector smoothed = own + smoothing.blend(roughness, share);
        near.for_each(at, [&](const WallPatch& wall) {
          share += wall.share;
          virial += wall.slope * wall.distance;
          smoothed += smoothing.drag(near, wall, own);
        });

        store(velocity, first, smoothed);
        store(density, first, share);
        if (sets_pressure) store(pressure, first, 0.0F + pascals * multiplier * virial / 3.0F);
      });
}

void smooth_again(Liquid& liquid, const Smoothing& smoothing, Quad* before) {
  const Point* points = liquid.fields[liquid.points];
  const float* density = liquid.fields[liquid.density];
  Vec3f* velocity = liquid.fields[liquid.velocity];
  const Pairs pairs = liquid.pairs();
  const Walls walls = liquid.walls();

  const auto copy = KOKKOS_LAMBDA(int first) { store(before, first, {load(velocity, first), Real{}}); };
  liquid.compute_and_share([&](const Tiles& tiles) { for_each_pack("copy_velocity", tiles, copy); }, before);
  for_each_pack(
      "viscous_substep", liquid.all_tiles(), KOKKOS_LAMBDA(int first) {
        const NearWalls near(walls, first);
        const Vec3<Word> at = load(points, first).at;
        const Vector own = load(before, first).v;
        Vector roughness{};
        pairs.for_each(first, at, points, [&](const Pair& pair, Real w, Real /*g*/) {
          roughness += (pair.fetch(before).v - own) * w;
        });
        Vector smoothed = own + smoothing.blend(roughness, load(density, first));
        near.for_each(at, [&](const WallPatch& wall) { smoothed += smoothing.drag(near, wall, own); });
        store(velocity, first, smoothed);
      });
}

}  // namespace

void Xsph::measure(Liquid& liquid) { measure_and_smooth(liquid, StepPlan{}); }

void Xsph::apply(Liquid& liquid, const StepPlan& plan) {
  const std::size_t rows = liquid.fields.size() + FieldSet::padding;
  measure_and_smooth(liquid, plan);
  const Smoothing smoothing(liquid, plan.dt);
  for (int substep = 1; substep < smoothing.substeps; ++substep) {
    smooth_again(liquid, smoothing, substep_velocity_.reserve(rows));
  }
}

}  // namespace slosh
