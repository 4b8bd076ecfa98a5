#pragma once

#include "bodies/solid.hpp"

namespace slosh {

/// The share of its height that a wave is expected to lose in a wavelength, at that `spacing` (m). The
/// constants are fitted to the validation's `wave-train` and `piston-wave`.
inline double expected_wave_loss(const PaddleWave& wave, double spacing) {
  constexpr double decay_at_one_spacing = 2.5;  // e-foldings a wavelength, were the stirred depth one spacing
  constexpr double order = 1.7;                 // of convergence
  const double wavenumber = 2 * std::numbers::pi / wave.length;
  const double stirred_depth = std::tanh(wavenumber * wave.depth) / wavenumber;
  return 1 - std::exp(-decay_at_one_spacing * std::pow(spacing / stirred_depth, order));
}

}  // namespace slosh
