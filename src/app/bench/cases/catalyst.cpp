#include "app/bench/benchmark.hpp"
#include "app/outputs/output.hpp"
#include "io/files.hpp"
#include "io/on_root.hpp"

namespace slosh {
namespace {

constexpr const char* rare_script = R"(from paraview import catalyst, simple
extractor = simple.CreateExtractor("VTP", simple.TrivialProducer(registrationName="particles"))
extractor.Trigger.Frequency = 1000000000
options = catalyst.Options()
)";

NamedValues measure_catalyst(const Bench& bench, double size) {
  const Communicator& comm = bench.comm();
  const BenchFolder folder(comm);
  const std::filesystem::path script = folder.path() / "rare.py";
  on_root(comm, [&] { replace_file(script, rare_script); });
  const Case input = bench.dam_break(size, {"run.duration=1e6"});
  RunOptions options;
  options.folder = folder.path();
  options.scripts = {script};

  Simulation simulation(input.scene, comm);
  const Stopwatch starting;
  const std::unique_ptr<Output> output = make_catalyst_output({comm, options, input, simulation, {}, {}});
  const double start_seconds = comm.max(starting.seconds());

  Stepping stepping;
  double idle_seconds = 0;
  while (stepping.steps < bench.most_steps(50)) {
    const double before = simulation.time();
    stepping.step(simulation, comm);
    const Stopwatch stopwatch;
    output->record(simulation, {before, simulation.time()});
    idle_seconds += stopwatch.seconds();
  }
  const auto steps = static_cast<double>(stepping.steps);
  const double step = comm.max(stepping.seconds) / steps;
  const double idle = comm.max(idle_seconds) / steps;
  return {{"particles", static_cast<double>(simulation.particle_count())},
          {"start_seconds", start_seconds},
          {"step_seconds", step},
          {"idle_seconds", idle},
          {"percent", 100 * idle / step}};
}

}  // namespace

Benchmark catalyst_benchmark() {
  return {"what a Catalyst script adds to the steps on which it does not fire; one size at a time",
          {125e3},
          false,
          measure_catalyst};
}

}  // namespace slosh
