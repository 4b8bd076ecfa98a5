#pragma once

#include "fluid/pressure/projection.hpp"

namespace slosh {

/// The matrix of the pressure solve, which is symmetric and positive definite:
///
///     (A q)_i = sum of 2 k (q_i - q_j) + (air_weight_i + compliance) q_i
///
/// It is never stored. A vector that it acts on rides in the `w` of a column of Points, ghosts included.
struct Laplacian {
  Surroundings around;
  PressureEquation rows;
  float compliance;  ///< of the liquid itself: (spacing / the way of its sound in a step)^2

  /// product = A q
  void multiply(const Tiles& tiles, const Point* q, float* product) const;
  /// A Jacobi sweep towards A q = `rows.residual`.
  void sweep(const Tiles& tiles, float weight, const Point* before, Point* after) const;
};

}  // namespace slosh
