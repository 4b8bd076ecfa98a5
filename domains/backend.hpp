#pragma once

// All that depends on the GPU's maker. No other source names a back end, its instructions or the width of its
// warps, so a port to another one starts here. Files without kernels include this too, so it must not
// need Kokkos's headers: the build defines SLOSH_CUDA if Kokkos has that back end.

#include <bit>
#include <cmath>
#include <cstdint>
#include <cstdlib>
#include <string>

#ifdef SLOSH_CUDA
#define SLOSH_GPU 1
#include <mpi.h>
#if defined(OPEN_MPI) && __has_include(<mpi-ext.h>)
#include <mpi-ext.h>
#endif

#include <stdexcept>
#else
#define SLOSH_GPU 0
#endif

/// Marks a small function that both the host and kernels call.
#ifdef __CUDACC__
#define SLOSH_FN __host__ __device__ __forceinline__
#else
#define SLOSH_FN inline __attribute__((always_inline))
#endif

/// Marks a large lambda in a neighbour loop, whose sums a CPU would otherwise keep in memory.
#define SLOSH_INLINED __attribute__((always_inline))

// Before a loop: has a GPU unroll it wholly, or `count` times, or not at all. A host compiler would warn of
// the pragma.
#ifdef __CUDA_ARCH__
#define SLOSH_PRAGMA(text) _Pragma(#text)
#define SLOSH_UNROLL SLOSH_PRAGMA(unroll)
#define SLOSH_UNROLL_BY(count) SLOSH_PRAGMA(unroll count)
#else
#define SLOSH_UNROLL
#define SLOSH_UNROLL_BY(count)
#endif
#define SLOSH_ROLLED SLOSH_UNROLL_BY(1)

namespace Kokkos {
class HostSpace;
class CudaHostPinnedSpace;
}  // namespace Kokkos

namespace slosh {

struct Gpu {
  std::string name;
  std::string address;  ///< unique on its node
  double free_bytes = 0;
};

#ifdef SLOSH_CUDA

inline constexpr bool on_gpu = true;
/// The threads that run in lockstep.
inline constexpr int warp_size = 32;
/// Host memory that kernels can reach.
using PinnedMemory = Kokkos::CudaHostPinnedSpace;

#else

inline constexpr bool on_gpu = false;
inline constexpr int warp_size = 1;
using PinnedMemory = Kokkos::HostSpace;

#endif

namespace backend {

/// Whether MPI says that it can reach the GPU's memory. MPI must be running.
inline bool mpi_supports_gpu() {
#if !defined(SLOSH_CUDA) || defined(SLOSH_CUDA_MALLOC_ASYNC)
  return false;  // Cray MPICH and older UCX cannot share what cudaMallocAsync gives, whatever they say
#elif defined(MPIX_GPU_SUPPORT_CUDA)
#ifdef CRAY_MPICH_VERSION
  const char* enabled = std::getenv("MPICH_GPU_SUPPORT_ENABLED");
  if (enabled == nullptr || std::string(enabled) != "1") return false;
#endif
  int supported = 0;  // MPIX_Query_cuda_support fails an assertion in MPICH 3.4
  return MPIX_GPU_query_support(MPIX_GPU_SUPPORT_CUDA, &supported) == MPI_SUCCESS && supported != 0;
#elif defined(OMPI_HAVE_MPI_EXT_CUDA)
  return MPIX_Query_cuda_support() != 0;
#else
  return false;
#endif
}

#ifdef __CUDACC__

/// The GPUs that this process can see. Throws if there is none.
inline int gpu_count() {
  int count = 0;
  const cudaError_t status = cudaGetDeviceCount(&count);
  if (status == cudaSuccess && count > 0) return count;
  throw std::runtime_error(std::string("this slosh was built for CUDA, and finds no GPU: ") +
                           cudaGetErrorString(status));
}

/// The GPU of a Kokkos execution space.
template <class Space>
Gpu gpu_of(const Space& space) {
  cudaDeviceProp properties{};
  cudaGetDeviceProperties(&properties, space.cuda_device());
  std::size_t free = 0;
  std::size_t total = 0;
  cudaMemGetInfo(&free, &total);
  return {properties.name, std::string(properties.uuid.bytes, sizeof properties.uuid.bytes),
          static_cast<double>(free)};
}

#elif !defined(SLOSH_CUDA)

inline int gpu_count() { return 0; }

template <class Space>
Gpu gpu_of(const Space& /*space*/) {
  return {};
}

#endif

// Single instructions of a GPU that C++ does not reach. The host's forms say what they do.

/// 1 / sqrt(a), to about a float's precision.
SLOSH_FN float rsqrt(float a) {
#ifdef __CUDA_ARCH__
  float root;  // rsqrtf would add a guard for denormals, which kernels never pass
  asm("rsqrt.approx.ftz.f32 %0, %1;" : "=f"(root) : "f"(a));
  return root;
#else
  return 1 / std::sqrt(a);
#endif
}

SLOSH_FN float rough_sqrt(float a) {
#ifdef __CUDA_ARCH__
  asm("sqrt.approx.ftz.f32 %0, %0;" : "+f"(a));
  return a;
#else
  return std::sqrt(a);
#endif
}

/// `a` clamped to [0, 1], which a GPU does as part of the instruction before.
SLOSH_FN float saturate(float a) {
#ifdef __CUDA_ARCH__
  return __saturatef(a);
#else
  return std::fmin(std::fmax(a, 0.0F), 1.0F);
#endif
}

template <int Bit>
SLOSH_FN bool has_bit(std::uint32_t bits) {
#ifdef __CUDA_ARCH__
  asm("and.b32 %0, %0, %1;" : "+r"(bits) : "n"(1U << Bit));  // else it becomes three instructions
#else
  bits &= 1U << Bit;
#endif
  return bits != 0;
}

/// Of a word that is not zero, as for the next two.
SLOSH_FN int leading_zeros(std::uint32_t bits) {
#ifdef __CUDA_ARCH__
  asm("bfind.shiftamt.u32 %0, %0;" : "+r"(bits));
  return static_cast<int>(bits);
#else
  return __builtin_clz(bits);
#endif
}

SLOSH_FN int leading_zeros(std::uint64_t bits) {
#ifdef __CUDA_ARCH__
  return __clzll(static_cast<long long>(bits));
#else
  return __builtin_clzll(bits);
#endif
}

SLOSH_FN int trailing_zeros(std::uint32_t bits) {
#ifdef __CUDA_ARCH__
  return __ffs(static_cast<int>(bits)) - 1;
#else
  return __builtin_ctz(bits);
#endif
}

SLOSH_FN int popcount(std::uint32_t bits) {
#ifdef __CUDA_ARCH__
  return __popc(bits);
#else
  return std::popcount(bits);
#endif
}

/// `sum` plus the squares of four signed bytes.
SLOSH_FN int add_byte_squares(int sum, std::uint32_t bytes) {
#ifdef __CUDA_ARCH__
  return __dp4a(static_cast<int>(bytes), static_cast<int>(bytes), sum);
#else
  for (; bytes != 0; bytes >>= 8) sum += static_cast<std::int8_t>(bytes) * static_cast<std::int8_t>(bytes);
  return sum;
#endif
}

SLOSH_FN void prefetch(const void* at) {
#ifdef __CUDA_ARCH__
  asm volatile("prefetch.global.L2 [%0];" : : "l"(at));
#else
  __builtin_prefetch(at);
#endif
}

/// Reads through the read-only cache. No thread of the kernel may write there.
template <class T>
SLOSH_FN T load_read_only(const T* at) {
#ifdef __CUDA_ARCH__
  return __ldg(at);
#else
  return *at;
#endif
}

/// Leaves the cache to what is read more often.
template <class T>
SLOSH_FN T load_streaming(const T* at) {
#ifdef __CUDA_ARCH__
  return __ldcs(at);
#else
  return *at;
#endif
}

/// Promises that `at` lies in a team's scratch memory, which has shorter addresses and quicker loads.
SLOSH_FN void assume_team_scratch([[maybe_unused]] const void* at) {
#ifdef __CUDA_ARCH__
  __builtin_assume(__isShared(at));
#endif
}

}  // namespace backend
}  // namespace slosh
