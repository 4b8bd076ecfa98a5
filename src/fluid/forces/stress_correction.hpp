#pragma once

// Pressure between particles is not quite isotropic. Layers of them, above all along walls, resist shear like
// a solid, and pushing at the end of a step rather than at its start acts as a viscosity. Both grow with the
// pressure, and together they take a quarter of a wave's height each period. The correction measures that
// shear stress for each particle and applies its opposite, pair by pair, so that momentum is kept.
// docs/method.md has the equations.

#include "fluid/liquid.hpp"

namespace slosh {

/// A 3 x 3 tensor, by rows.
struct Tensor {
  Vector x, y, z;

  SLOSH_FN void add_outer(const Vector& a, const Vector& b) {
    x += b * a.x;
    y += b * a.y;
    z += b * a.z;
  }
  SLOSH_FN Real trace() const { return x.x + y.y + z.z; }
  SLOSH_FN Vector operator*(const Vector& v) const { return {dot(x, v), dot(y, v), dot(z, v)}; }
};

/// What a particle tells its neighbours.
struct ShearState {
  Tensor stress;     ///< without trace, in the units of lambda
  Vector roughness;  ///< m/s: the smoothed velocity less the particle's own
};

/// The ShearStates of all rows, in three columns.
struct ShearColumns {
  Quad *a = nullptr, *b = nullptr, *c = nullptr;

  SLOSH_FN void write(int first, const ShearState& state) const {
    const Tensor& t = state.stress;
    store(a, first, {t.x, t.y.x});
    store(b, first, {{t.y.y, t.y.z, t.z.x}, t.z.y});
    store(c, first, {state.roughness, Real{}});
  }
  SLOSH_FN ShearState read(int first) const { return join(load(a, first), load(b, first), load(c, first)); }
  SLOSH_FN ShearState fetch(const Pair& pair) const {
    return join(pair.fetch(a), pair.fetch(b), pair.fetch(c));
  }

 private:
  SLOSH_FN static ShearState join(const QuadPack& a, const QuadPack& b, const QuadPack& c) {
    return {{a.v, {a.w, b.v.x, b.v.y}, {b.v.z, b.w, -(a.v.x + b.v.x)}}, c.v};
  }
};

/// Adds the correction's kick to `velocity`. `shear` must be right for ghosts too.
void apply_stress_correction(Liquid& liquid, const StepPlan& plan, const ShearColumns& shear);

}  // namespace slosh
