#include "fluid/forces/subgrid.hpp"
#include "fluid/forces/viscosity.hpp"
#include "fluid/pressure/pressure_gradient.hpp"

namespace slosh {
namespace {

/// The neighbour loop's sums of differences in velocity and in pressure.
struct FlowSums {
  Real weights{};
  Vector velocity_laplacian{};
  Tensor velocity_moment{};
  Real pressure_laplacian{};
  Vector pressure_moment{};
};

/// What the walls make of a smooth flow, in m/s. The excess includes the plug of a gap too narrow to enter.
struct WallApproach {
  Vector smooth{};  ///< see LocalFlow::smooth_approach
  Vector excess{};  ///< of WallFace::area over the wetted area, which is what should stop the liquid

  Real excess_flux{};  ///< through that
  Real curving{};      ///< the flux that following a curved wall for a step takes
};

SLOSH_FN WallApproach approach_walls(const Surroundings& around, const NearWalls& near, const Vec3<Word>& at,
                                     const Kick& kick, const Neighborhood& neighborhood,
                                     const Vector& velocity, const Vector& kicked,
                                     const Tensor& of_velocity) {
  const Tensor gradient = of_velocity * (1.0F - neighborhood.narrow);  // across a narrow gap it is noise
  WallApproach approach;
  Real areas = splat(1e-9F);
  Vector moving{};
  near.for_each(at, [&](const WallPatch& wall) {
    const WallFace face(wall, around.units);
    const Real wetted = neighborhood.wetted_area(wall, face);
    near.note_area(wall.face, wetted);
    const Real curving =
        0.5F * kick.next_dt / kick.spacing * dot(wall.normal, gradient * sliding_along(wall, velocity));
    const Real stretching = face.distance * dot(wall.normal, gradient * wall.normal);
    approach.smooth += wall.normal * (face.area * face.distance * (stretching + curving));
    areas += face.area;
    moving += wall.velocity * face.area;
    approach.curving += face.area * curving;
    approach.excess += wall.normal * (face.area - wetted);
    approach.excess_flux +=
        (face.area - wetted) * (dot(kicked - wall.velocity, wall.normal) - stretching - curving);
  });
  // Between narrow walls, what no neighbour and no air fills is as good as wall.
  const Vector plug = (neighborhood.gap - neighborhood.air_face - approach.excess) * neighborhood.narrow;
  approach.excess += plug;
  approach.excess_flux += dot(plug, kicked - moving / areas);
  return approach;
}

/// What the sum over neighbours and walls should give for the divergence, in m/s per spacing. It is not zero:
SLOSH_FN Real wanted_divergence(const Kick& kick, const Neighborhood& neighborhood, const Tensor& gradient,
                                Real near_surface, Real compression, const Subgrid& subgrid) {
  const Real mean_moment = neighborhood.moment.trace() / 3.0F;
  const Real inside = max(1.0F - 2.0F * near_surface, Real{});
  // Where neighbours lie unevenly, the sum takes some shear for divergence, which would swell the liquid. At
  // the surface it must stay the rate of the density, or waves grow.
  const Real of_shear = inside * (neighborhood.moment.contracted(gradient) - mean_moment * gradient.trace());
  // A straight step along curved paths changes the volume, in its second order.
  const Real of_step =
      0.5F * kick.next_dt / kick.spacing * mean_moment * gradient.contracted(gradient.transposed());
  // Errors of volume must not add up. Near the surface a low density is no error, and between narrow walls no
  // density is.
  const Real of_volume = (compression > 0.0F ? subgrid.expansion : inside * subgrid.contraction) *
                         compression * (kick.spacing / kick.time);
  return neighborhood.bulk * (of_shear + of_step) + of_volume * (1.0F - neighborhood.narrow);
}

}  // namespace

void measure_local_flow(const Surroundings& around, const Tiles& tiles, const Kick& kick,
                        const Kicked& liquid, const LocalFlow& flow, const PressureEquation& equation,
                        const ViscousSubsteps& substeps) {
  for_each_pack<2>(
      "local_flow", tiles, KOKKOS_LAMBDA(int first) {
        const PairUnits& units = around.units;
        const NearWalls near(around.walls, first);
        const PointPack self = load(liquid.points, first);
        const Vector velocity = load(liquid.mean_velocity, first).v;
        NeighborSums neighbors;
        FlowSums sums;
        const Real sum = near.for_each_visible(
            around.pairs, self.at, liquid.points, [&](const Pair& pair, Real /*w*/, Real g) SLOSH_INLINED {
              const Vector weighted = neighbors.add(pair, g);
              const Vector relative = pair.fetch(liquid.mean_velocity).v - velocity;
              sums.weights += g * pair.is_other();
              sums.velocity_laplacian += relative * g;
              sums.velocity_moment += Tensor::outer(relative, weighted);
              sums.pressure_laplacian += (pair.w - self.w) * g;
              sums.pressure_moment += weighted * (pair.w - self.w);
            });
        const Real was_near = length(load(liquid.near_surface, first));
        const Neighborhood neighborhood(around, near, first, self.at, neighbors, sum, was_near);
        const Real near_surface = max(was_near, neighborhood.surface);

        // Gradients, and the subgrid model's rates.
        const Vector laplacian = sums.velocity_laplacian * splat(2 * units.weight);
        const Tensor gradient = sums.velocity_moment * units.per_gradient() *
                                guarded_inverse(neighborhood.pair_moment, splat(1), 0);
        const Vector kicked = load(liquid.velocity, first);
        const WallApproach approach =
            approach_walls(around, near, self.at, kick, neighborhood, velocity, kicked, gradient);

        const Vector last_gradient = pressure_gradient(
            units, neighborhood, sums.pressure_moment,
            gradient_of_walls(around, near, self.at, kick, neighborhood, kicked, approach.smooth), self.w);
        const Subgrid subgrid(kick, gradient, last_gradient, neighborhood.surface, near_surface);

        // The velocity but for pressure. A particle that has been shifted takes that of its new place.
        const Vector remapped = gradient * load(liquid.shift, first) * neighborhood.bulk;
        if (flow.remapped != nullptr) store(flow.remapped, first, remapped);
        Vector change = kicked - velocity + remapped;
        change += gap_drag(around, near, self.at, kick, neighborhood, subgrid, velocity);
        const Vector free_of_stress = gradient.transposed() * neighborhood.pair_gap * splat(-kick.diffusion);
        if (kick.substeps > 1) {
          // Each substep needs the balance of all forces, so the last pressure stands in until the end.
          const Vector of_pressure = last_gradient / splat(kick.pascals);
          change = (change - of_pressure) / splat(static_cast<float>(kick.substeps));
          store(substeps.drive, first, change);
          store(substeps.free_of_stress, first, free_of_stress);
          store(substeps.of_pressure, first, of_pressure);
        }
        const Vector of_pairs = laplacian * splat(kick.diffusion) + free_of_stress;
        change += of_pairs + wall_friction(around, near, self.at, kick, velocity, of_pairs);
        store(flow.unconstrained, first,
              {velocity + change * around.inflow.is_free(first), neighborhood.surface});
        store(flow.roughness, first,
              {(laplacian + gradient * neighborhood.pair_gap) * (subgrid.smoothing / units.diagonal),
               subgrid.ordering});
        store(flow.outward, first, {neighborhood.outward, subgrid.mixing});
        store(flow.smooth_approach, first, approach.smooth);
        store(flow.was_near_surface, first, was_near);
        store(flow.density, first, neighborhood.density);

        // The equation. Its Laplacian of the last pressure is exact for a linear field, unlike the matrix.
        const Real stretching = dot(neighborhood.gap, gradient * neighborhood.gap) /
                                (dot(neighborhood.gap, neighborhood.gap) + 1e-12F);
        const Real air_pressure = subgrid.surface_viscosity * stretching * neighborhood.bulk;
        const Real compression = neighborhood.density - 1.0F - self.w * kick.per_bulk_modulus;
        const Real wanted =
            wanted_divergence(kick, neighborhood, gradient, near_surface, compression, subgrid) +
            approach.curving + approach.excess_flux;
        store(flow.air_pressure, first, air_pressure);
        store(equation.residual, first,
              2 * units.weight * sums.pressure_laplacian - neighborhood.air_weight * (self.w - air_pressure) +
                  around.inflow.has_joined(first) *
                      (dot(neighborhood.gap - neighborhood.air_face - approach.excess, last_gradient) +
                       kick.pascals * wanted));
        store(equation.air_weight, first, neighborhood.air_weight + neighborhood.compliance);
        store(equation.inverse_diagonal, first,
              1.0F / (2 * units.weight * sums.weights + neighborhood.compliance + neighborhood.air_weight +
                      kick.compliance));
        store(equation.bulk, first, neighborhood.bulk);
      });
}

}  // namespace slosh
