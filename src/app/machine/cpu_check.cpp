// Ends the program with a message, before any other of its code runs, if it was built for a newer CPU.
#if defined(__x86_64__)

#include <cstdio>
#include <cstdlib>

namespace {

// The features that each step of x86-64 brought, and that compilers use unasked.
__attribute__((constructor(101), target("arch=x86-64"))) void require_built_instructions() {
  __builtin_cpu_init();
  const char* missing = nullptr;
#if defined(__AVX512FP16__) && !defined(__clang__)  // which has no name for it
  if (!__builtin_cpu_supports("avx512fp16")) missing = "AVX-512 FP16";
#endif
#ifdef __AVX512VBMI2__
  if (!__builtin_cpu_supports("avx512vbmi2")) missing = "AVX-512 VBMI2";
#endif
#ifdef __AVX512VBMI__
  if (!__builtin_cpu_supports("avx512vbmi")) missing = "AVX-512 VBMI";
#endif
#ifdef __AVX512VNNI__
  if (!__builtin_cpu_supports("avx512vnni")) missing = "AVX-512 VNNI";
#endif
#ifdef __AVX512VL__
  if (!__builtin_cpu_supports("avx512vl")) missing = "AVX-512 VL";
#endif
#ifdef __AVX512F__
  if (!__builtin_cpu_supports("avx512f")) missing = "AVX-512";
#endif
#ifdef __FMA__
  if (!__builtin_cpu_supports("fma")) missing = "FMA";
#endif
#ifdef __AVX2__
  if (!__builtin_cpu_supports("avx2")) missing = "AVX2";
#endif
#ifdef __AVX__
  if (!__builtin_cpu_supports("avx")) missing = "AVX";
#endif
#ifdef __SSE4_2__
  if (!__builtin_cpu_supports("sse4.2")) missing = "SSE4.2";
#endif
  if (missing == nullptr) return;
  std::fprintf(stderr,
               "slosh: this CPU lacks %s, which slosh was built to use; build it on this machine, or set "
               "SLOSH_ARCH in CMake\n",
               missing);
  std::_Exit(1);
}

}  // namespace

#endif
