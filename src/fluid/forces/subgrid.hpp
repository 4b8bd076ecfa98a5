#pragma once

// What stands in for the flow that the spacing cannot resolve. Every rate follows from the particle's own
// neighbourhood, and none acts on a liquid that moves as a rigid body.

#include "fluid/pressure/projection.hpp"
#include "fluid/tune.hpp"

namespace slosh {

struct Subgrid {
  /// The share of the velocity's roughness, which is what is not linear in it, that the kick smooths away.
  Real smoothing;
  /// Pairs that close in or part are slowed by this share. It is Smagorinsky's viscosity, and more at the
  /// surface.
  Real mixing;
  Real ordering;           ///< 1/s; how fast the density constraint evens out the particles' arrangement
  Real volume_return;      ///< the share of a compression or an expansion that the coming step undoes
  Real surface_viscosity;  ///< Pa for each m/s per spacing of stretching across the surface

  /// `gradient` is that of the velocity, in m/s per spacing, and `pressure_gradient` is in Pa per spacing.
  SLOSH_FN Subgrid(const Kick& kick, const Tensor& gradient, const Vector& pressure_gradient, Real surface,
                   Real near_surface) {
    const Tensor strain = gradient + gradient.transposed();
    const Real shear_rate = rough_sqrt(0.5F * strain.contracted(strain) + 1e-24F) / kick.spacing;
    // That of a ripple a few spacings long: sqrt(g / spacing) under gravity.
    const Real frequency =
        rough_sqrt((length(pressure_gradient) + kick.capillary * near_surface) / kick.density) / kick.spacing;

    // A `mixing` of 1 in each kick is a viscosity of a tenth of the spacing squared over its time.
    const Real eddies = 10 * kick.eddy_viscosity * shear_rate;
    smoothing = min((kick.c[0] * shear_rate + kick.c[1] * frequency) * kick.time, splat(1));
    mixing =
        min((eddies + (kick.c[2] * shear_rate + kick.c[3] * frequency) * surface) * kick.time, splat(0.7F));
    ordering = kick.c[4] * shear_rate + frequency / 40.0F;
    volume_return = min((kick.c[5] * shear_rate + kick.c[6] * frequency) * kick.time, splat(0.2F));
    surface_viscosity = kick.c[7] * kick.density * kick.spacing * frequency;
  }
};

}  // namespace slosh
