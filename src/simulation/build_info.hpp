#pragma once

#include <string>

namespace slosh {

/// What the kernels were compiled for. Needs neither MPI nor Kokkos to be running.
struct KernelBuild {
  std::string backend;  ///< Kokkos's name, as "OpenMP"
  std::string kokkos_version;
  bool on_gpu = false;
  int simd_width = 1;  ///< particles that one thread works on at once
};

KernelBuild kernel_build();

}  // namespace slosh
