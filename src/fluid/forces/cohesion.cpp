// In plain PBF, surface tension is a stress along the surface, which the gradient of the liquid's share
// marks. Alone, that stress sheds particles, since nothing holds them to the liquid. So they also attract
// each other, and the shear of that attraction, which would freeze the liquid, is cancelled. All forces act
// pair by pair, and keep momentum.

#include "fluid/forces/cohesion.hpp"

#include "fluid/boundary/near_walls.hpp"
#include "fluid/flow_scales.hpp"

#include <numbers>

namespace slosh {
namespace {

/// A symmetric tensor.
struct Stress {
  Vector diagonal;
  Vector shear;  ///< yz, zx, xy

  SLOSH_FN void add_outer(const Vector& v, Real scale) {
    const Vector scaled = v * scale;
    diagonal += {scaled.x * v.x, scaled.y * v.y, scaled.z * v.z};
    shear += {scaled.y * v.z, scaled.z * v.x, scaled.x * v.y};
  }
  SLOSH_FN Vector operator*(const Vector& v) const {
    return {dot({diagonal.x, shear.z, shear.y}, v), dot({shear.z, diagonal.y, shear.x}, v),
            dot({shear.y, shear.x, diagonal.z}, v)};
  }
};

/// Lengths are in kernel radii, and strengths in 1/s^2.
struct Tension {
  Quad* diagonals;
  Quad* shears;
  float strength;       ///< sigma / (density h^3)
  float cohesion;       ///< a pair attracts with this times (1 - q^2) q
  float wall_cohesion;  ///< the mirror image in a wall at s attracts with this times (1 - s^2)^3
  float kick;           ///< from radii/s^2 to the step's m/s
  float ticks;          ///< from radii/s^2 to the step's ticks

  Tension(const Liquid& liquid, const StepPlan& plan, Quad* columns, std::size_t rows)
      : diagonals(columns), shears(columns + rows) {
    constexpr double cohesive_share = 0.4;  // of the surface energy, if the attraction acted alone
    const FluidScene& scene = liquid.scene;
    strength = static_cast<float>(scene.surface_tension / (scene.density * std::pow(scene.support(), 3)));
    cohesion = static_cast<float>(cohesive_share * strength * 192 /
                                  (std::numbers::pi * std::pow(scene.solver.support, 3)));
    wall_cohesion = static_cast<float>(cohesive_share * strength * 16);
    kick = static_cast<float>(scene.support() * plan.dt);
    ticks = static_cast<float>(plan.dt * plan.dt * ticks_per_radius);
  }
};

void attract_and_find_stress(const Liquid& liquid, const Tiles& tiles, const Tension& tension) {
  const Point* points = liquid.fields[liquid.points];
  Vec3f* velocity = liquid.fields[liquid.velocity];
  float* pressure = liquid.fields[liquid.pressure];
  const Pairs pairs = liquid.pairs();
  const Walls walls = liquid.walls();
  const float volume = liquid.calibration.volume;
  const float per_virial = 1 / liquid.calibration.virial;

  const float cancel = 0.5F * per_virial;
  const auto noise2 =
      static_cast<float>(std::pow(0.1 * liquid.scene.solver.support, 2));  // of the gradient, inside
  const auto pascals =
      static_cast<float>(liquid.scene.density / packed_volume * std::pow(liquid.scene.support(), 2));

  for_each_pack(
      "cohesion", tiles, KOKKOS_LAMBDA(int first) {
        const NearWalls near(walls, first);
        const Vec3<Word> at = load(points, first).at;
        Vector inwards{};
        Vector pull{};
        Stress cohesive{};
        pairs.for_each(first, at, points, [&](const Pair& pair, Real /*w*/, Real g) SLOSH_INLINED {
          const Vector offset = pair.offset * splat(radii_per_tick);
          const Real k = tension.cohesion * positive_share(1.0F - pair.q2());
          inwards -= offset * g;
          pull -= offset * k;
          cohesive.add_outer(offset, k);
        });
        inwards = inwards * splat(volume);
        near.for_each(at, [&](const WallPatch& wall) {
          inwards -= wall.normal * (0.5F * wall.slope);
          const Real gap = max(1.0F - wall.distance * wall.distance, Real{});
          const Vector wall_pull = wall.normal * (-tension.wall_cohesion * gap * gap * gap);
          near.record(wall.face, wall_pull * splat(tension.ticks));
          pull += wall_pull;
        });

        const Real mean = dot(cohesive.diagonal, splat({1, 1, 1})) / 3.0F;
        const Real steepness2 = dot(inwards, inwards) + 1e-12F;
        const Real surface =
            2 * tension.strength * per_virial * steepness2 * rsqrt(steepness2) / (steepness2 + noise2);
        const Real isotropic = surface * steepness2 + cancel * mean;
        Stress stress{Vector{isotropic, isotropic, isotropic} - cohesive.diagonal * splat(cancel),
                      cohesive.shear * splat(-cancel)};
        stress.add_outer(inwards, -surface);
        store(tension.diagonals, first, {stress.diagonal, Real{}});
        store(tension.shears, first, {stress.shear, Real{}});
        store(velocity, first, load(velocity, first) + pull * splat(tension.kick));
        store(pressure, first, load(pressure, first) - 0.5F * pascals * mean);
      });
}

}  // namespace

void apply_cohesion(Liquid& liquid, const StepPlan& plan, Buffer<Quad>& stresses) {
  const std::size_t rows = liquid.fields.size() + FieldSet::padding;
  const Tension tension(liquid, plan, stresses.reserve(2 * rows), rows);
  liquid.compute_and_share([&](const Tiles& tiles) { attract_and_find_stress(liquid, tiles, tension); },
                           tension.diagonals, tension.shears);

  const Point* points = liquid.fields[liquid.points];
  Vec3f* velocity = liquid.fields[liquid.velocity];
  const Pairs pairs = liquid.pairs();
  const Walls walls = liquid.walls();
  const float per_radius = liquid.calibration.volume * radii_per_tick;
  for_each_pack(
      "surface_stress", liquid.all_tiles(), KOKKOS_LAMBDA(int first) {
        const NearWalls near(walls, first);
        const Vec3<Word> at = load(points, first).at;
        const Stress own{load(tension.diagonals, first).v, load(tension.shears, first).v};
        Vector gradient{};
        Vector pull{};
        pairs.for_each(first, at, points, [&](const Pair& pair, Real /*w*/, Real g) SLOSH_INLINED {
          const Vector towards = pair.offset * -g;
          gradient += towards;
          pull += Stress{pair.fetch(tension.diagonals).v, pair.fetch(tension.shears).v} * towards;
        });
        pull = (pull + own * gradient) * splat(per_radius);
        near.for_each(at, [&](const WallPatch& wall) {
          const Vector wall_pull = wall.normal * (-wall.slope * dot(wall.normal, own * wall.normal));
          near.record(wall.face, wall_pull * splat(tension.ticks));
          pull += wall_pull;
        });
        store(velocity, first, load(velocity, first) + pull * splat(tension.kick));
      });
}

}  // namespace slosh
