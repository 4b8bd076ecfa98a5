#pragma once

// What stands in for the flow that the spacing cannot resolve. Every rate follows from the particle's own
// neighbourhood, and none acts on a liquid that moves as a rigid body.

#include "fluid/pressure/projection.hpp"

namespace slosh {

struct Subgrid {
  /// The share of the velocity's roughness, which is what is not linear in it, that the kick smooths away.
  Real smoothing;
  /// Pairs that close in or part are slowed by this share. It is Smagorinsky's viscosity, and more at the
  /// surface.
  Real mixing;

  Real frequency;          ///< 1/s, of a ripple a few spacings long: sqrt(g / spacing) under gravity
  Real ordering;           ///< 1/s; how fast the density constraint evens out the particles' arrangement
  Real expansion;          ///< the share of a compression that the coming step undoes
  Real contraction;        ///< and of a swelling
  Real surface_viscosity;  ///< Pa for each m/s per spacing of stretching across the surface

  /// `gradient` is that of the velocity, in m/s per spacing, and `pressure_gradient` is in Pa per spacing.
  SLOSH_FN Subgrid(const Kick& kick, const Tensor& gradient, const Vector& pressure_gradient, Real surface,
                   Real near_surface) {
    const Tensor strain = gradient + gradient.transposed();
    const Real shear_rate = rough_sqrt(0.5F * strain.contracted(strain) + 1e-24F) / kick.spacing;
    frequency =
        rough_sqrt((length(pressure_gradient) + kick.capillary * near_surface) / kick.density) / kick.spacing;

    const Real strained = shear_rate / (frequency + 1e-20F);

    // The constants are about the least with which disorder does not grow, in the cases of
    // docs/validation.md.
    smoothing = min((2.0F * shear_rate + frequency) * kick.time, splat(1));
    // A `mixing` of 1 in each kick is a viscosity of about a tenth of the spacing squared over its time.
    const Real eddies = 10 * kick.eddy_viscosity * shear_rate;
    // The surface's errors add energy where it is strained faster than ripples can level it.
    const Real torn = min(50.0F * strained, splat(15));
    mixing = min((eddies + (torn * shear_rate + 1.5F * frequency) * surface) * kick.time, splat(0.7F));
    // Disorder adds energy where inertia outweighs viscosity, and the more where strain outruns the ripples.
    const Real inertial =
        ramp(shear_rate * (kick.time / (kick.diffusion * static_cast<float>(kick.substeps) + 1e-20F)), 1, 10);
    ordering =
        (5.0F + inertial * (5.0F + 15.0F * ramp(strained, 0.05F, 0.2F))) * shear_rate + frequency / 40.0F;
    // To expand against the pressure adds energy. So shear, which makes a lattice seem denser, does not
    // hasten that, and in an impact the density constraint acts alone.
    const Real calm = ramp(frequency * kick.natural_dt, 0.4F, 0.2F);
    const float time = kick.returns_volume ? kick.time : 0;
    expansion = calm * min(0.5F * frequency * time, splat(0.2F));
    contraction = calm * min(0.5F * (shear_rate + frequency) * time, splat(0.2F));
    // Without it, waves on more than 30 particles of depth grow by 0.1% a period.
    surface_viscosity = 0.25F * kick.density * kick.spacing * frequency;
  }
};

/// The change of `velocity` in a gap that one layer of particles fills, which is recorded as the walls' load.
/// Pressure there is too coarse to keep energy: a wedge would speed up its jet, and still water would stir.
SLOSH_FN Vector gap_drag(const Surroundings& around, const NearWalls& near, const Vec3<Word>& at,
                         const Kick& kick, const Neighborhood& neighborhood, const Subgrid& subgrid,
                         const Vector& velocity) {
  constexpr float coefficient = 0.15F;  // a third of it lets a wedge of 3 degrees gain energy
  Vector sum{};
  if (!any(neighborhood.narrow > 0.0F)) return sum;
  const Real pinched = ramp(neighborhood.walled, 0.3F, 0.42F);  // under a spacing wide
  near.for_each(at, [&](const WallPatch& wall) {
    const Vector sliding = sliding_along(wall, velocity);
    const Real area = WallFace(wall, around.units).area;
    const Real touch = neighborhood.narrow * max(area, ramp(area, 0, 0.25F));
    const Real rate = touch * (coefficient * length(sliding) / kick.spacing + pinched * subgrid.frequency);
    const Vector change = sliding * -min(rate * kick.time, splat(0.25F));
    sum += change;
    near.record(wall.face, change * splat(kick.ticks_per_speed));
  });
  return sum;
}

}  // namespace slosh
