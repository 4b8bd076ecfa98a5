#include "simulation/scene.hpp"

#include "flow/open_boundary_scene.hpp"
#include "fluid/fluid_scene.hpp"
#include "gravity/nbody_scene.hpp"

namespace slosh {

Scene read_scene(const Section& root) {
  Scene scene;
  scene.duration = root.section("run").number("duration", not_negative);
  if (root.has("nbody") && !root.has("fluid")) {
    scene.nbody = std::make_shared<NbodyScene>(read_nbody_scene(root));
    return scene;
  }

  scene.fluid = std::make_shared<FluidScene>(read_fluid_scene(root));
  if (scene.fluid->tank.exists()) scene.solids = scene.fluid->solids;
  if (!std::isnormal(static_cast<float>(forecast(scene).time_step))) {
    root.fail("fluid",
              "the scene leaves no usable time step; a speed, length or constant in it, or in one of its "
              "tables, is far out of scale");
  }
  return scene;
}

Forecast forecast(const Scene& scene) {
  return scene.fluid ? forecast(*scene.fluid) : forecast(*scene.nbody);
}

const std::vector<Probe>& probes_of(const Scene& scene) {
  static const std::vector<Probe> none;
  return scene.fluid ? scene.fluid->probes : none;
}

double emitted_particles(const Scene& scene) {
  if (!scene.fluid) return 0;
  double particles = 0;  // an endless run's count may not fit an integer
  for (const Emitter& emitter : scene.fluid->flow->emitters) {
    particles += emitter.intervals_by(scene.duration) * static_cast<double>(emitter.sites.size());
  }
  return particles;
}

}  // namespace slosh
