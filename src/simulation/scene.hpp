#pragma once

#include <memory>

#include "particles/forecast.hpp"
#include "probes/probe.hpp"
#include "scene/section.hpp"

namespace slosh {

struct FluidScene;
struct NbodyScene;
struct SolidsScene;

/// What is simulated: every table of a scene file but `[output]`, which belongs to the program.
struct Scene {
  double duration = 0;                        ///< s
  std::shared_ptr<const FluidScene> fluid;    ///< null for gravity alone
  std::shared_ptr<const NbodyScene> nbody;    ///< null with a liquid
  std::shared_ptr<const SolidsScene> solids;  ///< null without a tank
};

/// Reads and checks a scene, and the files that it names. Needs neither MPI nor Kokkos to be running.
Scene read_scene(const Section& root);

Forecast forecast(const Scene& scene);
const std::vector<Probe>& probes_of(const Scene& scene);
/// The particles that emitters add over the whole duration.
double emitted_particles(const Scene& scene);

}  // namespace slosh
