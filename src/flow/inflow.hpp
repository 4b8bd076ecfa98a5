#pragma once

#include "particles/simd.hpp"

namespace slosh {

/// Which rows lie in an active nozzle.
struct Inflow {
  static constexpr float held = 1;  ///< it keeps the nozzle's velocity
  static constexpr float born = 2;  ///< and lies in the upstream half, where new particles join

  const float* marks = nullptr;  ///< by row; null while no emitter is active

  SLOSH_FN bool exists() const { return marks != nullptr; }
  /// 0 in a nozzle, and else 1.
  SLOSH_FN Real is_free(int first) const {
    return exists() ? max(held - load(marks, first), Real{}) : splat(1);
  }
  /// 0 where liquid is made, and else 1.
  SLOSH_FN Real has_joined(int first) const {
    return exists() ? min(born - load(marks, first), splat(1)) : splat(1);
  }
};

}  // namespace slosh
