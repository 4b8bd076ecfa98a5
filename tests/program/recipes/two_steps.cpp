#include "app/bench/benchmark.hpp"

namespace slosh {

Benchmark two_steps_benchmark() {
  return {
      "two steps of the standard scene", {1000}, false, [](const Bench& bench, double size) -> NamedValues {
        const Timing timing = bench.time(bench.dam_break(size, {}), 2);
        return {{"particles", timing.particles}, {"steps", timing.steps}};
      }};
}

}  // namespace slosh
