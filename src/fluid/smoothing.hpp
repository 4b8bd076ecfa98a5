#pragma once

#include "fluid/solver_settings.hpp"
#include "particles/simd.hpp"

namespace slosh {

/// A smoothing kernel at the distance q, in kernel radii. Both parts are exactly zero from q = 1 on. The
/// kernels take a squared distance `r2` in any unit, and that `unit` in kernel radii.
template <class T>
struct Weight {
  T w;  ///< the value, 1 at the centre
  T g;  ///< -w'(q) / q, so that the gradient at the particle is -g times the offset from its neighbour
};

/// Wendland's C2 kernel. Value and gradient agree, so the density constraint does no work of its own.
struct Wendland {
  template <class T>
  SLOSH_FN Weight<T> operator()(T r2, float unit) const {
    const T u = positive_share(1.0F - unit * rough_sqrt(r2));
    const T g = 20.0F * u * (u * u);
    return {(u * u) * (u * u) * (5.0F - 4.0F * u), g};
  }
};

/// The pair of Macklin and Müller: poly6 for the value and spiky for the gradient.
struct Poly6Spiky {
  template <class T>
  SLOSH_FN Weight<T> operator()(T r2, float unit) const {
    const T q2 = r2 * (unit * unit);
    constexpr float spiky_over_poly6 = 45.0F * 64 / 315;  // the ratio of their normalisations
    const T inverse_q = rsqrt(q2);
    const T a = positive_share(1.0F - q2);
    const T u = positive_share(1.0F - q2 * inverse_q);
    return {a * a * a, spiky_over_poly6 * u * u * inverse_q};
  }
};

/// For code outside the neighbour loop.
SLOSH_FN Weight<double> weight_at(KernelKind kind, double q2) {
  return kind == KernelKind::wendland ? Wendland{}(q2 + 1e-30, 1) : Poly6Spiky{}(q2 + 1e-30, 1);
}

}  // namespace slosh
