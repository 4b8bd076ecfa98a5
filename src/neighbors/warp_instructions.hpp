#pragma once

// Single instructions of a GPU that C++ does not reach. The host's forms say what they do.

#include <bit>
#include <cstdint>

#include "domains/device.hpp"

/// Keeps the next loop rolled. A host compiler would warn of the pragma.
#ifdef __CUDA_ARCH__
#define SLOSH_ROLLED _Pragma("unroll 1")
#else
#define SLOSH_ROLLED
#endif

namespace slosh {

template <int Bit>
SLOSH_FN bool has_bit(unsigned bits) {
#ifdef __CUDA_ARCH__
  asm("and.b32 %0, %0, %1;" : "+r"(bits) : "n"(1U << Bit));  // else it becomes three instructions
#else
  bits &= 1U << Bit;
#endif
  return bits != 0;
}

/// Of a word that is not zero.
SLOSH_FN int leading_zeros(unsigned bits) {
#ifdef __CUDA_ARCH__
  asm("bfind.shiftamt.u32 %0, %0;" : "+r"(bits));
  return static_cast<int>(bits);
#else
  return std::countl_zero(bits);
#endif
}

SLOSH_FN int count_bits(unsigned bits) {
#ifdef __CUDA_ARCH__
  return __popc(bits);
#else
  return std::popcount(bits);
#endif
}

/// `sum` plus the squares of four signed bytes.
SLOSH_FN int add_byte_squares(int sum, unsigned bytes) {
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

/// Leaves the cache to what is read more often.
SLOSH_FN uint2 read_once(const uint2* at) {
#ifdef __CUDA_ARCH__
  return __ldcs(at);
#else
  return *at;
#endif
}

}  // namespace slosh
