#pragma once

#include "io/image.hpp"
#include "render/camera.hpp"
#include "render/palette.hpp"
#include "render/point_cloud.hpp"

namespace slosh {

/// Makes the pixels of a picture, with adaptive antialiasing. Each rank takes a band of rows, and the root
/// gets them all. Methods are collective.
class PixelSampler {
 public:
  PixelSampler(int width, int height, Communicator comm)
      : width_(width),
        height_(height),
        first_row_(static_cast<int>(std::int64_t{height} * comm.rank() / comm.size())),
        end_row_(static_cast<int>(std::int64_t{height} * (comm.rank() + 1) / comm.size())),
        comm_(std::move(comm)) {}

  /// Takes one sample of `view` in each pixel, and the other three wherever there are edges or spheres.
  template <class View>
  Image sample(const View& view) {
    const int width = width_;
    const int top = first_row_;
    const int bottom = lesser(end_row_, height_ - 1);
    const int count = (bottom - top + 1) * width;
    Color* rough = rough_.reserve(count);
    for_each_pixel(
        "first_samples", count,
        KOKKOS_LAMBDA(int k) { rough[k] = displayable(view(2 * (k % width), 2 * (top + k / width))); });

    return encode(KOKKOS_LAMBDA(int x, int y)->Color {
      // The other samples lie towards the pixels to the right and below.
      const Color* own = rough + (y - top) * width + x;
      const int right = x + 1 < width ? 1 : 0;
      const int below = y < bottom ? width : 0;
      const Color spread = greater(greater(own[0], own[right]), greater(own[below], own[below + right])) -
                           lesser(lesser(own[0], own[right]), lesser(own[below], own[below + right]));
      constexpr float edge_contrast = 0.18F;  // summed over the channels; a smaller step passes for shading
      if (spread.x + spread.y + spread.z < edge_contrast && !view.spheres.in_pixel(x, y)) return own[0];
      Color sum = own[0];
      for (int k = 1; k < 4; ++k) sum += displayable(view(2 * x + k % 2, 2 * y + k / 2));
      return sum / 4;
    });
  }

  /// From the colours of the whole picture.
  Image resolve(const Color* colors) {
    const int width = width_;
    return encode(KOKKOS_LAMBDA(int x, int y)->Color { return colors[y * width + x]; });
  }

  template <class ColorAt>
  Image encode(const ColorAt& color_at) {
    const int width = width_;
    const int first_row = first_row_;
    const int count = (end_row_ - first_row_) * width;
    std::uint8_t* bytes = bytes_.reserve(3 * count);
    for_each_pixel(
        "develop", count, KOKKOS_LAMBDA(int k) {
          const Color color = color_at(k % width, first_row + k / width);
          for (int channel = 0; channel < 3; ++channel) bytes[3 * k + channel] = byte_of(color[channel]);
        });
    return {width_, height_, join_on_root(comm_, to_host(bytes, 3 * count))};
  }

  static SLOSH_FN Color displayable(const Color& color) { return lesser(color, Color{1, 1, 1}); }

 private:
  int width_, height_;
  int first_row_, end_row_;
  Communicator comm_;
  Buffer<Color> rough_{"first_samples"};
  Buffer<std::uint8_t> bytes_{"pixels"};
};

}  // namespace slosh
