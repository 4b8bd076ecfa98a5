#pragma once

#include "render/camera.hpp"
#include "render/palette.hpp"
#include "render/point_cloud.hpp"

namespace slosh {

/// Particles as points of light in the dark, whose light adds up.
class Glow {
 public:
  /// The whole picture, which lasts until the next call. Collective.
  const Color* draw(const PointCloud& cloud, const Camera& camera, const Palette& palette,
                    const Communicator& comm) {
    const int width = camera.width;
    const int height = camera.height;
    const int pixels = width * height;
    // The fewer the points, the larger each is.
    const auto total = static_cast<float>(greater<std::int64_t>(comm.sum(cloud.count), 1));
    const float room = static_cast<float>(height) / sqrtf(total);
    const float radius = clamped(0.35F * room, 1.2F, greater(static_cast<float>(height) / 120, 1.2F));

    constexpr float peak = 1024;                       // of one point, in the integers that are summed
    std::uint64_t* sums = sums_.clear(2 * pixels, 0);  // of light, and of light times level
    for_each_index(
        "draw_glow", cloud.count, KOKKOS_LAMBDA(int i) {
          const Vec3f seen = camera.project(cloud.points[i]) - Vec3f{0.5F, 0.5F, 0};
          if (!(seen.z > 0 && seen.x > 0 && seen.y > 0 && seen.x < width && seen.y < height)) return;
          const Vec3<int> low = Vec3f{ceilf(seen.x - radius), ceilf(seen.y - radius), 0}.as<int>();
          const Vec3<int> high = Vec3f{seen.x + radius, seen.y + radius, 0}.as<int>();
          for (int y = greater(low.y, 0); y <= lesser(high.y, height - 1); ++y) {
            for (int x = greater(low.x, 0); x <= lesser(high.x, width - 1); ++x) {
              const Vec3f offset = (Vec3<int>{x, y, 0}.as<float>() - Vec3f{seen.x, seen.y, 0}) / radius;
              const float fall = 1 - dot(offset, offset);
              if (fall <= 0) continue;
              const float light = floorf(peak * fall * fall);
              std::uint64_t* sum = sums + 2 * (y * width + x);
              Kokkos::atomic_add(sum, static_cast<std::uint64_t>(light));
              Kokkos::atomic_add(sum + 1, static_cast<std::uint64_t>(light * cloud.levels[i] * peak));
            }
          }
        });
    sums_.blend(comm, Blend::sum);

    // A cloud is as bright whatever the number of its points, until single ones stand out.
    const float exposure = lesser(0.7F * room * room / (radius * radius), 15.0F) / peak;
    Color* colors = colors_.reserve(3 * pixels);
    Color* halo = colors + pixels;
    for_each_index(
        "color_glow", pixels, KOKKOS_LAMBDA(int pixel) {
          const auto light = static_cast<float>(sums[2 * pixel]);
          const float level = static_cast<float>(sums[2 * pixel + 1]) / (peak * greater(light, 1.0F));
          // Logarithmic tone mapping, in which the brightest parts turn white.
          const float brightness = light == 0 ? 0 : 0.3F * log1pf(exposure * light);
          const float burnt = 0.4F * greater(brightness - 0.8F, 0.0F);
          halo[pixel] = colors[pixel] = palette(level) * brightness + Color{burnt, burnt, burnt};
        });
    blur(halo, halo + pixels, width, height, clamped(height / 120, 1, 16));
    for_each_index(
        "add_halo", pixels, KOKKOS_LAMBDA(int pixel) {
          colors[pixel] = dark_background() + mix(colors[pixel], halo[pixel], 0.35F);
        });
    return colors;
  }

 private:
  CompositeBuffer sums_{"glow_sums"};
  Buffer<Color> colors_{"glow"};
};

}  // namespace slosh
