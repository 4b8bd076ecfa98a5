#pragma once

#include "render/ray.hpp"

namespace slosh {

/// The colour that a display shows for the code 0xRRGGBB.
SLOSH_FN constexpr Color color_of(unsigned code) {
  const Vec3f shown = Vec3<unsigned>{code >> 16, code >> 8 & 255, code & 255}.as<float>() / 255;
  return {shown.x * shown.x, shown.y * shown.y, shown.z * shown.z};
}

/// For scenes without a tank, and for the glow view.
SLOSH_FN Color dark_background() { return color_of(0x070912); }

/// The inverse of `color_of`, for one channel.
SLOSH_FN unsigned char byte_of(float channel) {
  return static_cast<unsigned char>(rintf(255 * sqrtf(saturated(channel))));
}

/// Colours for the numbers from 0 to 1.
struct Palette {
  static constexpr int intersect = 7;
  Color colors[intersect];

  SLOSH_FN Color operator()(float level) const {
    const float place = saturated(level) * (intersect - 1);
    const int stop = lesser(static_cast<int>(place), intersect - 2);
    return mix(colors[stop], colors[stop + 1], place - static_cast<float>(stop));
  }
};

}  // namespace slosh
