#include "fluid/forces/viscosity.hpp"

namespace slosh {

void diffuse_velocity(const Surroundings& around, const Tiles& tiles, const Kick& kick, const Point* points,
                      const ViscousSubsteps& substeps, bool is_last, const Quad* before, Quad* after) {
  for_each_pack(
      "diffuse_velocity", tiles, KOKKOS_LAMBDA(int first) {
        const NearWalls near(around.walls, first);
        const Vec3<Word> at = load(points, first).at;
        const QuadPack own = load(before, first);
        Vector laplacian{};
        near.for_each_visible(around.pairs, at, points, [&](const Pair& pair, Real /*w*/, Real g) {
          laplacian += (pair.fetch(before).v - own.v) * g;
        });
        Vector change = load(substeps.drive, first) +
                        laplacian * splat(2 * around.units.weight * kick.diffusion) +
                        wall_friction(around, near, at, kick, own.v);
        if (is_last) change += load(substeps.of_pressure, first);
        store(after, first, {own.v + change * around.inflow.is_free(first), own.w});
      });
}

}  // namespace slosh
