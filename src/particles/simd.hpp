#pragma once

// The number types of pair kernels. A kernel works on a pack of `lanes` consecutive particles: one on a GPU,
// a SIMD register's worth on a CPU. Lanes never mix, so no result depends on which pack a particle falls in.
//
// Packs are the compiler's own vectors, on which ?: selects by lane. A few intrinsics do the rest, since no
// library does all of it as well: std::experimental::simd lacks AVX-512's reciprocal root, xsimd 8 only
// estimates roots on ARM, and Highway 1.0 needs more than plain x86-64 or ARMv8. All three take
// longer to round.

#include <cmath>
#include <cstdint>
#include <cstring>

#include "domains/vec3.hpp"

#if SLOSH_GPU
#define SLOSH_LANES 1
#elif defined(__AVX512F__)
#include <immintrin.h>
#define SLOSH_LANES 16
#elif defined(__AVX2__)
#include <immintrin.h>
#define SLOSH_LANES 8
#elif defined(__aarch64__)
#include <arm_neon.h>
#define SLOSH_LANES 4
#else
#define SLOSH_LANES 4
#endif

namespace slosh {

inline constexpr int lanes = SLOSH_LANES;

#if SLOSH_LANES == 1

using Real = float;
using Int = std::int32_t;
using Word = std::uint32_t;  ///< wraps around

SLOSH_FN Real to_real(Int a) { return static_cast<Real>(a); }
SLOSH_FN Int round_to_int(Real a) { return static_cast<Int>(rintf(a)); }
SLOSH_FN Real max(Real a, Real b) { return fmaxf(a, b); }
SLOSH_FN Real min(Real a, Real b) { return fminf(a, b); }
SLOSH_FN bool any(bool condition) { return condition; }
SLOSH_FN float& lane(Real& pack, int /*which*/) { return pack; }
SLOSH_FN Real rsqrt(Real a) { return backend::rsqrt(a); }
SLOSH_FN Real rough_sqrt(Real a) { return backend::rough_sqrt(a); }
/// max(a, 0), for an `a` of at most 1. It costs a GPU no instruction.
SLOSH_FN Real positive_share(Real a) { return backend::saturate(a); }

#else

using Real = float __attribute__((vector_size(4 * lanes)));
using Int = std::int32_t __attribute__((vector_size(4 * lanes)));
using Word = std::uint32_t __attribute__((vector_size(4 * lanes)));  ///< wraps around

SLOSH_FN Real to_real(Int a) { return __builtin_convertvector(a, Real); }
SLOSH_FN float& lane(Real& pack, int which) { return reinterpret_cast<float*>(&pack)[which]; }

// The AVX-512 calls take a full mask because GCC 12's plain forms warn of an uninitialised operand.
#if SLOSH_LANES == 16
SLOSH_FN Int round_to_int(Real a) { return Int(_mm512_maskz_cvtps_epi32(0xffff, a)); }
SLOSH_FN Real max(Real a, Real b) { return _mm512_maskz_max_ps(0xffff, a, b); }
SLOSH_FN Real min(Real a, Real b) { return _mm512_maskz_min_ps(0xffff, a, b); }
/// Good to 2^-14.
SLOSH_FN Real rsqrt(Real a) { return _mm512_maskz_rsqrt14_ps(0xffff, a); }
SLOSH_FN Real rough_sqrt(Real a) { return a * rsqrt(a); }
/// Bit k is set if lane k of `a` is less than that of `b`.
SLOSH_FN unsigned lanes_below(Real a, Real b) { return _mm512_cmp_ps_mask(a, b, _CMP_LT_OQ); }
#elif SLOSH_LANES == 8
SLOSH_FN Int round_to_int(Real a) { return Int(_mm256_cvtps_epi32(a)); }
SLOSH_FN Real max(Real a, Real b) { return _mm256_max_ps(a, b); }
SLOSH_FN Real min(Real a, Real b) { return _mm256_min_ps(a, b); }
SLOSH_FN Real rough_sqrt(Real a) { return _mm256_sqrt_ps(a); }
/// Not the approximate instruction, whose bits differ between makers.
SLOSH_FN Real rsqrt(Real a) { return 1.0F / rough_sqrt(a); }
SLOSH_FN unsigned lanes_below(Real a, Real b) { return _mm256_movemask_ps(Real(a < b)); }
#else
SLOSH_FN Int round_to_int(Real a) { return __builtin_convertvector(a + (a < 0 ? -0.5F : 0.5F), Int); }
SLOSH_FN Real max(Real a, Real b) { return a > b ? a : b; }
SLOSH_FN Real min(Real a, Real b) { return a < b ? a : b; }
#ifdef __aarch64__
SLOSH_FN Real rough_sqrt(Real a) { return vsqrtq_f32(a); }
SLOSH_FN unsigned lanes_below(Real a, Real b) { return vaddvq_u32(Word(a < b) & Word{1, 2, 4, 8}); }
#else
SLOSH_FN Real rough_sqrt(Real a) {
  return Real{std::sqrt(a[0]), std::sqrt(a[1]), std::sqrt(a[2]), std::sqrt(a[3])};
}
SLOSH_FN unsigned lanes_below(Real a, Real b) {
  const Int bits = (a < b) & Int{1, 2, 4, 8};
  return (bits[0] | bits[1]) | (bits[2] | bits[3]);
}
#endif
SLOSH_FN Real rsqrt(Real a) { return 1.0F / rough_sqrt(a); }
#endif

SLOSH_FN Real positive_share(Real a) { return max(a, Real{}); }

/// Whether a comparison of packs holds in some lane.
SLOSH_FN bool any(Int condition) { return lanes_below(to_real(condition), Real{}) != 0; }

#endif

using Vector = Vec3<Real>;

/// `value` in every lane.
SLOSH_FN Real splat(float value) { return value - Real{}; }
SLOSH_FN Vector splat(const Vec3f& v) { return {splat(v.x), splat(v.y), splat(v.z)}; }
SLOSH_FN Real clamp(Real a, Real low, Real high) { return min(max(a, low), high); }

/// Rises evenly from 0 at `from` to 1 at `to`, which may be the lower of the two.
SLOSH_FN Real ramp(Real a, float from, float to) {
  return clamp((a - from) * (1 / (to - from)), Real{}, splat(1));
}
/// The same, with level ends.
SLOSH_FN Real smooth_ramp(Real a, float from, float to) {
  const Real t = ramp(a, from, to);
  return t * t * (3.0F - 2.0F * t);
}
/// Never quite zero, so that it is safe to divide by.
SLOSH_FN Real length(const Vector& v) { return rough_sqrt(dot(v, v) + 1e-24F); }

/// The pack that starts at row `first`.
template <class Pack, class T>
SLOSH_FN Pack load_as(const T* column, int first) {
#if SLOSH_LANES == 1
  return column[first];
#else
  Pack pack;
  memcpy(static_cast<void*>(&pack), column + first, sizeof pack);
  return pack;
#endif
}

SLOSH_FN Real load(const float* column, int first) { return load_as<Real>(column, first); }
SLOSH_FN Int load(const std::int32_t* column, int first) { return load_as<Int>(column, first); }

SLOSH_FN Vector load(const Vec3f* column, int first) {
  Vector pack;
  for (int k = 0; k < lanes; ++k) {
    for (int axis = 0; axis < 3; ++axis) lane(pack[axis], k) = column[first + k][axis];
  }
  return pack;
}

SLOSH_FN void store(float* column, int first, Real pack) {
#if SLOSH_LANES == 1
  column[first] = pack;
#else
  memcpy(column + first, &pack, sizeof pack);
#endif
}

SLOSH_FN void store(Vec3f* column, int first, Vector pack) {
  for (int k = 0; k < lanes; ++k) column[first + k] = {lane(pack.x, k), lane(pack.y, k), lane(pack.z, k)};
}

// For formulas that are templates on their number type.
SLOSH_FN double positive_share(double a) { return a > 0 ? a : 0; }
SLOSH_FN double rough_sqrt(double a) { return sqrt(a); }
SLOSH_FN double rsqrt(double a) { return 1 / sqrt(a); }

}  // namespace slosh
