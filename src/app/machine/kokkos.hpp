#pragma once

#include <vector>

#include "domains/backend.hpp"

/// All that the program itself asks of Kokkos and its back ends, so that no other file needs their headers.
namespace slosh {

/// The GPUs that this process can see; 0 in a build for CPUs. Throws if a build for GPUs finds none.
int visible_gpus();

/// `gpu` is -1 to leave the choice to Kokkos.
void start_kokkos(int threads, int gpu);
void stop_kokkos();
int host_threads();

/// The GPU that Kokkos runs on; nameless in a build for CPUs.
Gpu gpu_in_use();

/// The most that Kokkos's arrays have held at once, in the memory where kernels run. It is 0 while a Kokkos
/// tool is loaded, as that gets the allocations instead.
double peak_array_bytes();
void reset_peak_array_bytes();

/// The CPUs that OpenMP will bind threads to; none if it does not bind.
std::vector<int> cpus_of_openmp_places();

}  // namespace slosh
