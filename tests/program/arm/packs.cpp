// Checks each lane of the packs' operations against plain floats, and prints the number of differences.
#include <cstdio>
#include <random>

#include "particles/records.hpp"

using namespace slosh;

/// Not inlined, so that a test can look at its instructions.
extern "C" __attribute__((noinline)) Real pack_length(const Quad* records) {
  return length(load(records, 0).v);
}

int main() {
  std::mt19937 random(1);
  std::uniform_real_distribution<float> number(-100, 100);
  int wrong = 0;
  for (int trial = 0; trial < 10000; ++trial) {
    Quad records[lanes];
    for (Quad& record : records) record = {{number(random), number(random), number(random)}, number(random)};
    const auto [v, w] = load(records, 0);
    Quad stored[lanes];
    store(stored, 0, {v, w});
    unsigned below = 0;
    for (int k = 0; k < lanes; ++k) {
      const Vec3f own = records[k].v;
      wrong += !(stored[k].v == own && stored[k].w == records[k].w && w[k] == records[k].w);
      wrong += max(v.x, v.y)[k] != std::fmax(own.x, own.y) || min(v.x, v.y)[k] != std::fmin(own.x, own.y);
      wrong += round_to_int(v.z)[k] != std::lround(own.z);
      wrong += rsqrt(w * w)[k] != 1 / std::sqrt(w[k] * w[k]);
      wrong += pack_length(records)[k] != std::sqrt(dot(own, own) + 1e-24F);
      below |= static_cast<unsigned>(own.x < own.y) << k;
    }
    wrong += lanes_below(v.x, v.y) != below || any(v.x < v.y) != (below != 0);
  }
  std::printf("%d lanes, %d wrong\n", lanes, wrong);
}
