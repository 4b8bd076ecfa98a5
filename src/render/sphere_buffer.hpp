#pragma once

#include <cstring>

#include "render/camera.hpp"
#include "render/point_cloud.hpp"

namespace slosh {

/// The nearest particle's sphere at one sample of the picture. Depth takes the high bits, so that the least
/// of several is the one that shows.
struct SphereFragment {
  /// The top bit stays clear, for MPI libraries that compare unsigned numbers as signed ones.
  static constexpr std::uint64_t none = ~std::uint64_t{0} >> 1;
  std::uint64_t bits;

  /// `x` and `y` run from -1 to 1 across the sphere, rightwards and downwards.
  static SLOSH_FN SphereFragment of(float depth, float level, float x, float y) {
    std::uint32_t depth_bits = 0;
    memcpy(&depth_bits, &depth, sizeof depth);
    const auto whole = [](float value) { return static_cast<std::uint32_t>(static_cast<int>(value)); };
    return {std::uint64_t{depth_bits} << 32 | whole(level * 65535) << 16 | whole(127 * x + 127.5F) << 8 |
            whole(127 * y + 127.5F)};
  }

  SLOSH_FN bool exists() const { return bits != none; }
  SLOSH_FN float depth() const {
    const auto depth_bits = static_cast<std::uint32_t>(bits >> 32);
    float depth = 0;
    memcpy(&depth, &depth_bits, sizeof depth);
    return exists() ? depth : far_away;
  }
  SLOSH_FN float level() const { return static_cast<float>(bits >> 16 & 65535) / 65535; }
  SLOSH_FN Vec3f normal(const Camera& camera) const {
    const float x = static_cast<float>(bits >> 8 & 255) / 127 - 1;
    const float y = static_cast<float>(bits & 255) / 127 - 1;
    return camera.right * x - camera.up * y - camera.forward * sqrtf(saturated(1 - x * x - y * y));
  }
};

/// A depth buffer of SphereFragments, at two by two samples a pixel.
struct SphereBuffer {
  const std::uint64_t* bits = nullptr;
  int width = 0, height = 0;  ///< in samples
  float radius = 0;

  SLOSH_FN SphereFragment at(int x, int y) const {
    return {bits[clamped(y, 0, height - 1) * width + clamped(x, 0, width - 1)]};
  }
  SLOSH_FN bool in_pixel(int x, int y) const {
    const std::uint64_t* first = bits + 2 * (y * width + x);
    return (first[0] & first[1] & first[width] & first[width + 1]) != SphereFragment::none;
  }
};

/// Draws a sphere for each particle whose point satisfies `shown`. Collective.
template <class Shown>
SphereBuffer rasterize_spheres(CompositeBuffer& buffer, const PointCloud& cloud, float radius,
                               const Shown& shown, const Camera& camera, const Communicator& comm) {
  const int width = 2 * camera.width;
  const int height = 2 * camera.height;
  std::uint64_t* bits = buffer.clear(width * height, SphereFragment::none);
  for_each_index(
      "rasterize_spheres", cloud.count, KOKKOS_LAMBDA(int i) {
        const Vec3f seen = camera.project(cloud.points[i]);
        constexpr float least_size =
            0.71F;  // half the diagonal between samples, so that no sphere misses all
        const float size = greater(2 * radius * camera.focal_length / seen.z, least_size);
        const float x = 2 * seen.x - 0.5F;
        const float y = 2 * seen.y - 0.5F;
        const bool in_view =
            seen.z > 2 * radius && x > -size && y > -size && x < width + size && y < height + size;
        if (!in_view || !shown(cloud.points[i])) return;

        const float level = cloud.levels == nullptr ? 0 : cloud.levels[i];
        const std::uint64_t nearest = SphereFragment::of(seen.z - radius, 0, -1, -1).bits;
        const int left = greater(static_cast<int>(ceilf(x - size)), 0);
        const int right = lesser(static_cast<int>(floorf(x + size)), width - 1);
        const int bottom = lesser(static_cast<int>(floorf(y + size)), height - 1);
        const float per_sample = 1 / size;
        for (int row = greater(static_cast<int>(ceilf(y - size)), 0); row <= bottom; ++row) {
          const float down = (static_cast<float>(row) - y) * per_sample;
          for (int column = left; column <= right; ++column) {
            std::uint64_t& sample = bits[row * width + column];
            if (sample < nearest) continue;
            const float across = (static_cast<float>(column) - x) * per_sample;
            const float bulge = 1 - across * across - down * down;
            if (bulge < 0) continue;
            const SphereFragment fragment =
                SphereFragment::of(seen.z - radius * sqrtf(bulge), level, across, down);
            if (fragment.bits < sample) Kokkos::atomic_fetch_min(&sample, fragment.bits);
          }
        }
      });
  buffer.blend(comm, Blend::least);
  return {bits, width, height, radius};
}

}  // namespace slosh
