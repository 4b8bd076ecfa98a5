#pragma once

// All that a kernel reads of a neighbour comes in 16-byte records, one load each.

#include <utility>

#include "domains/lattice.hpp"
#include "particles/simd.hpp"

namespace slosh {

/// A position as the low bits of its lattice ticks, and one more number that neighbours read.
struct alignas(16) Point {
  Vec3<std::uint32_t> at;
  float w = 0;
};

/// A vector and a number.
struct alignas(16) Quad {
  Vec3f v;
  float w = 0;
};

struct PointPack {
  Vec3<Word> at;
  Real w;
};

struct QuadPack {
  Vector v;
  Real w;
};

/// a - b in ticks.
SLOSH_FN Vector ticks_between(const Vec3<Word>& a, const Vec3<Word>& b) {
  return {to_real(Int(a.x - b.x)), to_real(Int(a.y - b.y)), to_real(Int(a.z - b.z))};
}

/// `at` moved by `ticks`, to the nearest tick.
SLOSH_FN Vec3<Word> moved(const Vec3<Word>& at, const Vector& ticks) {
  return {at.x + Word(round_to_int(ticks.x)), at.y + Word(round_to_int(ticks.y)),
          at.z + Word(round_to_int(ticks.z))};
}

#if SLOSH_LANES == 1

/// Reads the record at `address(0)`, through the read-only cache.
template <class Address>
SLOSH_FN QuadPack load_records(const Address& address) {
  const float4 bits = backend::load_read_only(reinterpret_cast<const float4*>(address(0)));
  return {{bits.x, bits.y, bits.z}, bits.w};
}

SLOSH_FN QuadPack load_adjacent_records(const void* first) {
  return load_records([&](int /*lane*/) { return first; });
}

SLOSH_FN Word bits_of(Real value) {
  Word bits;
  memcpy(&bits, &value, sizeof bits);
  return bits;
}

SLOSH_FN void store(Quad* records, int first, const QuadPack& pack) { records[first] = {pack.v, pack.w}; }
SLOSH_FN void store(Point* records, int first, const PointPack& pack) { records[first] = {pack.at, pack.w}; }

#else

using FourFloats = float __attribute__((vector_size(16)));

/// Within each group of four lanes: lanes P and Q from `a` or `b` (4 and up), then R and S likewise.
template <int P, int Q, int R, int S, std::size_t... Lane>
SLOSH_FN Real shuffle_fours(Real a, Real b, std::index_sequence<Lane...> /*lanes*/) {
  constexpr int pick[] = {P, Q, R, S};
  return __builtin_shufflevector(a, b, (pick[Lane % 4] / 4 * lanes + Lane / 4 * 4 + pick[Lane % 4] % 4)...);
}

/// Transposes each 4 x 4 block: records become components, and components records.
SLOSH_FN QuadPack transposed(Real a, Real b, Real c, Real d) {
  constexpr std::make_index_sequence<lanes> all;
  const Real ab_low = shuffle_fours<0, 4, 1, 5>(a, b, all);
  const Real ab_high = shuffle_fours<2, 6, 3, 7>(a, b, all);
  const Real cd_low = shuffle_fours<0, 4, 1, 5>(c, d, all);
  const Real cd_high = shuffle_fours<2, 6, 3, 7>(c, d, all);
  return {{shuffle_fours<0, 1, 4, 5>(ab_low, cd_low, all), shuffle_fours<2, 3, 6, 7>(ab_low, cd_low, all),
           shuffle_fours<0, 1, 4, 5>(ab_high, cd_high, all)},
          shuffle_fours<2, 3, 6, 7>(ab_high, cd_high, all)};
}

/// The records at `address(k)`, `address(k + 4)`, and so on.
template <class Address>
SLOSH_FN Real every_fourth(const Address& address, int k) {
  const auto at = [&](int which) { return load_as<FourFloats>(address(which), 0); };
#if SLOSH_LANES == 16
  const Real two = _mm512_insertf32x4(_mm512_castps128_ps512(at(k)), at(k + 4), 1);
  return _mm512_insertf32x4(_mm512_insertf32x4(two, at(k + 8), 2), at(k + 12), 3);
#elif SLOSH_LANES == 8
  return _mm256_insertf128_ps(_mm256_castps128_ps256(at(k)), at(k + 4), 1);
#else
  return at(k);
#endif
}

/// Reads the record at `address(k)` into lane k. Plain loads and a transpose beat the gather instructions.
template <class Address>
SLOSH_FN QuadPack load_records(const Address& address) {
  return transposed(every_fourth(address, 0), every_fourth(address, 1), every_fourth(address, 2),
                    every_fourth(address, 3));
}

/// Every other lane of `a` and then of `b`, from the lane `Odd` on.
template <int Odd, std::size_t... Lane>
SLOSH_FN Real every_other(Real a, Real b, std::index_sequence<Lane...> /*lanes*/) {
  return __builtin_shufflevector(a, b, (2 * Lane + Odd)...);
}

SLOSH_FN QuadPack load_adjacent_records(const void* first) {
  if constexpr (lanes < 16) {  // where shuffles across a whole register are slow
    return load_records([&](int k) { return static_cast<const Quad*>(first) + k; });
  } else {
    constexpr std::make_index_sequence<lanes> all;
    const auto part = [&](int k) { return load(static_cast<const float*>(first), k * lanes); };
    const Real xz[] = {every_other<0>(part(0), part(1), all), every_other<0>(part(2), part(3), all)};
    const Real yw[] = {every_other<1>(part(0), part(1), all), every_other<1>(part(2), part(3), all)};
    return {{every_other<0>(xz[0], xz[1], all), every_other<0>(yw[0], yw[1], all),
             every_other<1>(xz[0], xz[1], all)},
            every_other<1>(yw[0], yw[1], all)};
  }
}

SLOSH_FN Word bits_of(Real value) { return Word(value); }

SLOSH_FN void store(Quad* records, int first, const QuadPack& pack) {
  const QuadPack turned = transposed(pack.v.x, pack.v.y, pack.v.z, pack.w);
  const Real parts[] = {turned.v.x, turned.v.y, turned.v.z, turned.w};
  for (int k = 0; k < lanes; ++k)
    records[first + k] = load_as<Quad>(reinterpret_cast<const float*>(&parts[k % 4]), k / 4 * 4);
}

SLOSH_FN void store(Point* records, int first, const PointPack& pack) {
  store(reinterpret_cast<Quad*>(records), first,
        {{Real(pack.at.x), Real(pack.at.y), Real(pack.at.z)}, pack.w});
}

#endif

SLOSH_FN QuadPack as_pack_of(const Quad* /*records*/, const QuadPack& bits) { return bits; }
SLOSH_FN PointPack as_pack_of(const Point* /*records*/, const QuadPack& bits) {
  return {{bits_of(bits.v.x), bits_of(bits.v.y), bits_of(bits.v.z)}, bits.w};
}

/// The pack of Points or Quads that starts at row `first`.
template <class Record>
SLOSH_FN auto load(const Record* records, int first) {
  return as_pack_of(records, load_adjacent_records(records + first));
}

}  // namespace slosh
