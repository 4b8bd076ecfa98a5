#pragma once

#include "domains/device/device.hpp"
#include "domains/messages/compositing.hpp"
#include "render/ray.hpp"

namespace slosh {

/// This rank's particles in the RenderFrame, in device memory.
struct PointCloud {
  int count = 0;
  const Vec3f* points = nullptr;
  const float* levels = nullptr;  ///< places on the colour scale, from 0 to 1; null in the volume view
  float spacing = 0;
};

/// Counters that all ranks draw their own particles into.
class CompositeBuffer {
 public:
  explicit CompositeBuffer(const char* label) : values_(label) {}

  std::uint64_t* clear(int count, std::uint64_t value) {
    count_ = count;
    fill_with(values_.reserve(count), count, value);
    return values_.data();
  }

  /// Collective.
  void blend(const Communicator& comm, Blend blend) {
    if (comm.size() == 1) return;
    std::vector<std::uint64_t> values = to_host(values_.data(), count_);
    blend_ranks(comm, values, blend);
    values_.assign(values);
  }

 private:
  Buffer<std::uint64_t> values_;
  int count_ = 0;
};

/// As `for_each_index`, for work that is very uneven: threads take runs of it as they come free.
template <class Kernel>
void for_each_pixel(const char* label, int count, const Kernel& kernel) {
  using Policy = Kokkos::RangePolicy<Device, Kokkos::IndexType<int>, Kokkos::Schedule<Kokkos::Dynamic>>;
  if (count > 0) Kokkos::parallel_for(label, Policy(0, count, Kokkos::ChunkSize(1024)), kernel);
}

/// Blurs a picture with a tent of `radius` pixels. `spare` is as large as it.
inline void blur(Color* colors, Color* spare, int width, int height, int radius) {
  const float scale = 1 / static_cast<float>((radius + 1) * (radius + 1));
  for (const bool across : {true, false}) {
    const Color* from = across ? colors : spare;
    Color* to = across ? spare : colors;
    for_each_index(
        "blur", width * height, KOKKOS_LAMBDA(int pixel) {
          const int at = across ? pixel % width : pixel / width;
          const int last = (across ? width : height) - 1;
          Color sum;
          for (int k = -radius; k <= radius; ++k) {
            const int offset = (clamped(at + k, 0, last) - at) * (across ? 1 : width);
            sum += from[pixel + offset] * static_cast<float>(radius + 1 - greater(k, -k));
          }
          to[pixel] = sum * scale;
        });
  }
}

}  // namespace slosh
