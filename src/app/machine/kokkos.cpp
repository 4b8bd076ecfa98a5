#include "app/machine/kokkos.hpp"

#include <Kokkos_Core.hpp>
#include <cstring>

#ifdef KOKKOS_ENABLE_OPENMP
#include <omp.h>
#endif

namespace slosh {
namespace {

// Kokkos's callbacks carry no pointer by which to reach anything else.
std::int64_t held_bytes = 0;
std::int64_t peak_bytes = 0;

template <int sign>
void count_bytes(Kokkos_Profiling_SpaceHandle space, const char* /*label*/, const void* /*data*/,
                 std::uint64_t bytes) {
  if (std::strcmp(space.name, Kokkos::DefaultExecutionSpace::memory_space::name()) != 0) return;
  held_bytes += sign * static_cast<std::int64_t>(bytes);
  if (held_bytes > peak_bytes) peak_bytes = held_bytes;
}

}  // namespace

void start_kokkos(int threads, int gpu) {
  // Kokkos's warnings are about threads and binding, which have been seen to.
#if KOKKOS_VERSION >= 30700
  auto settings = Kokkos::InitializationSettings().set_num_threads(threads).set_disable_warnings(true);
  if (gpu >= 0) settings.set_device_id(gpu);
#else
  const Kokkos::InitArguments settings(threads, -1, gpu, true);
#endif
  Kokkos::initialize(settings);
  if (Kokkos::Tools::profileLibraryLoaded()) return;
  Kokkos::Tools::Experimental::set_allocate_data_callback(count_bytes<1>);
  Kokkos::Tools::Experimental::set_deallocate_data_callback(count_bytes<-1>);
}

void stop_kokkos() { Kokkos::finalize(); }

int host_threads() { return Kokkos::DefaultHostExecutionSpace().concurrency(); }

double peak_array_bytes() { return static_cast<double>(peak_bytes); }

void reset_peak_array_bytes() { peak_bytes = held_bytes; }

int visible_gpus() { return backend::gpu_count(); }

Gpu gpu_in_use() { return backend::gpu_of(Kokkos::DefaultExecutionSpace()); }

std::vector<int> cpus_of_openmp_places() {
  std::vector<int> cpus;
#ifdef KOKKOS_ENABLE_OPENMP
  for (int place = 0; omp_get_proc_bind() != omp_proc_bind_false && place < omp_get_num_places(); ++place) {
    const std::size_t before = cpus.size();
    cpus.resize(before + omp_get_place_num_procs(place));
    omp_get_place_proc_ids(place, cpus.data() + before);
  }
#endif
  return cpus;
}

}  // namespace slosh
