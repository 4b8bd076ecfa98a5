#include "simulation/build_info.hpp"

#include "domains/device/device.hpp"
#include "particles/simd.hpp"

namespace slosh {

KernelBuild kernel_build() {
  const std::string version = std::to_string(KOKKOS_VERSION / 10000) + "." +
                              std::to_string(KOKKOS_VERSION / 100 % 100) + "." +
                              std::to_string(KOKKOS_VERSION % 100);
  return {Device::name(), version, on_gpu, lanes};
}

}  // namespace slosh
