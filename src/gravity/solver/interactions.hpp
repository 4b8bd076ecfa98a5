#pragma once

// What one source does to a target, in the units of a Frame and with G = 1. `toward` points from the target
// to the source.

#include "domains/box.hpp"
#include "particles/simd.hpp"

namespace slosh {

/// A position as the sum of two floats. Differences are then good to a float's precision however close the
/// two points lie, at the speed of float arithmetic.
template <class T>
struct Split {
  Vec3<T> high, low;

  SLOSH_FN Vec3<T> operator-(const Split& b) const { return (high - b.high) + (low - b.low); }
};

SLOSH_FN Split<float> split(const Vec3d& position) {
  // Veltkamp's splitting, by a power of two so that fusing the product changes nothing.
  const Vec3d shifted = position * double{1 << 29} + position;
  const Vec3d high = shifted - (shifted - position);
  return {high.as<float>(), (position - high).as<float>()};
}
SLOSH_FN Vec3d whole(const Split<float>& position) {
  return position.high.as<double>() + position.low.as<double>();
}
SLOSH_FN Split<Real> splat(const Split<float>& position) {
  return {splat(position.high), splat(position.low)};
}

struct alignas(16) Source {
  Split<float> position;
  float mass;
};

/// A running sum over sources.
template <class T>
struct Attraction {
  Vec3<T> acceleration;
  T depth{};  ///< the potential's negative

  SLOSH_FN void operator+=(const Attraction& b) {
    acceleration += b.acceleration;
    depth += b.depth;
  }
};

template <class T>
SLOSH_FN T softened_square(const Vec3<T>& toward, T softening_squared) {
  return softening_squared + toward.x * toward.x + toward.y * toward.y + toward.z * toward.z;
}

/// 1 / sqrt(a) to a float's precision. Only AVX-512's estimate needs a Newton step for that.
SLOSH_FN Real exact_rsqrt(Real a) {
  const Real estimate = rsqrt(a);
  if constexpr (lanes == 16) return (0.5F * estimate) * (3.0F - (a * estimate) * estimate);
  return estimate;
}

/// `inverse` is one over the softened distance.
template <class T>
SLOSH_FN void add_point(Attraction<T>& sum, const Vec3<T>& toward, T mass, T inverse) {
  const T depth = mass * inverse;
  sum.acceleration += toward * (depth * (inverse * inverse));
  sum.depth += depth;
}

/// Three times the sums of m x x, m x y and so on, about a centre of mass. The trace stays in, because a
/// softened potential is not harmonic.
struct Quadrupole {
  Vec3f diagonal;  ///< xx, yy, zz
  Vec3f mixed;     ///< yz, zx, xy

  SLOSH_FN Vector times(const Vector& v) const {
    return {diagonal.x * v.x + mixed.z * v.y + mixed.y * v.z,
            mixed.z * v.x + diagonal.y * v.y + mixed.x * v.z,
            mixed.y * v.x + mixed.x * v.y + diagonal.z * v.z};
  }
};

/// The softened potential of a cell, expanded to second order about its centre of mass.
SLOSH_FN void add_cell(Attraction<Real>& sum, const Vector& toward, float mass, const Quadrupole& moments,
                       Real softening_squared) {
  const float trace = moments.diagonal.x + moments.diagonal.y + moments.diagonal.z;
  const Real inverse = rsqrt(softened_square(toward, softening_squared));
  const Real inverse2 = inverse * inverse;
  const Real inverse3 = inverse2 * inverse;
  const Vector turned = moments.times(toward);
  const Real stretch = dot(toward, turned) * inverse2;

  sum.acceleration += toward * (inverse3 * (mass + inverse2 * (2.5F * stretch - 0.5F * trace)));
  sum.acceleration -= turned * (inverse3 * inverse2);
  sum.depth += inverse * (mass + inverse2 * (0.5F * stretch - trace * (1.0F / 6)));
}

/// A pack of consecutive sources, as targets.
struct Targets {
  Split<Real> position;
  Int index;

  /// Those from `first` on. Lanes past `last` repeat it.
  SLOSH_FN static Targets load(const Source* sources, int first, int last) {
    Targets targets;
    Real step{};
    for (int k = 0; k < lanes; ++k) {
      const int index = lesser(first + k, last);
      lane(step, k) = static_cast<float>(index - first);
      for (int axis = 0; axis < 3; ++axis) {
        lane(targets.position.high[axis], k) = sources[index].position.high[axis];
        lane(targets.position.low[axis], k) = sources[index].position.low[axis];
      }
    }
    targets.index = round_to_int(step) + first;
    return targets;
  }

  /// Adds `count` sources, however close they lie. They are numbered from `first_index` on, and the one with
  /// a target's own index is left out.
  SLOSH_FN void add_near(Attraction<Real>& sum, const Source* sources, int count, int first_index,
                         Real softening_squared) const {
    for (int i = 0; i < count; ++i) {
      const Source& source = sources[i];
      const Vector toward = splat(source.position) - position;
      const Real inverse = exact_rsqrt(softened_square(toward, softening_squared));
      add_point(sum, toward, splat(source.mass), index == first_index + i ? Real{} : inverse);
    }
  }
};

SLOSH_FN Attraction<double> lane_of(Attraction<Real>& sum, int k) {
  return {{lane(sum.acceleration.x, k), lane(sum.acceleration.y, k), lane(sum.acceleration.z, k)},
          lane(sum.depth, k)};
}

}  // namespace slosh
