#include "fluid/fluid_scene.hpp"

#include <fmt/format.h>

#include "fluid/flow_scales.hpp"
#include "fluid/start/tank_contents.hpp"
#include "fluid/step_control.hpp"
#include "gravity/nbody_scene.hpp"

namespace slosh {

FluidScene read_fluid_scene(const Section& root) {
  const Section fluid = root.section("fluid");
  const Section solver = root.section("solver");
  FluidScene scene;
  scene.spacing =
      fluid.number("spacing", {1e-9, 1e12}, fluid.has("spacing") ? std::nullopt : spacing_by_count(fluid));
  scene.density = fluid.number("density", positive, 1000);
  scene.viscosity = fluid.number("viscosity", not_negative, 1e-6);
  scene.surface_tension = fluid.number("surface_tension", not_negative, 0);
  scene.air_pressure = root.section("air").number("pressure", not_negative, 101325);
  scene.self_gravity = read_self_gravity(root, scene.spacing);
  scene.solver = read_solver_settings(solver, scene.spacing);

  const Vec3d usual_gravity{0, 0, scene.self_gravity && !root.has("tank") ? 0 : -9.81};
  scene.gravity = root.section("run").vector("gravity", usual_gravity);
  // Without a tank, uniform gravity would only make the liquid fall for ever.
  if (root.has("tank") || (scene.gravity != Vec3d{} && !scene.self_gravity)) {
    scene.tank = read_tank(root.section("tank"), scene.support());
  }
  if (scene.self_gravity && scene.tank.period().any()) {
    fluid.fail("self_gravity", "cannot be used in a periodic tank: the endless copies' pull is not summed");
  }

  scene.duration = root.section("run").number("duration", not_negative);
  read_tank_contents(root, scene);
  const Box room = scene.tank.exists() ? scene.solids->room() : scene.tank.box;
  scene.fills = read_fills(fluid, scene.tank, room, scene.spacing, scene.gravity);
  carve_fills(root, scene);
  if (scene.fills.empty() && scene.flow->emitters.empty()) {
    fluid.fail("fill", "the scene holds no liquid: add a [[fluid.fill]] or an [[emitter]]");
  }
  scene.origin = scene.tank.exists() ? scene.tank.box.min : summarize(scene.fills).bounds.center();
  scene.scales = estimate_scales(scene);
  if (const auto problem = problem_with_fixed_step(scene)) solver.fail("time_step", *problem);

  std::vector<std::string> surfaces;
  if (scene.tank.exists()) surfaces.emplace_back("tank");
  for (int face = 0; face < face_count; ++face) {
    if (scene.tank.faces[face] == Face::wall) surfaces.push_back("tank." + face_names()[face]);
  }
  std::vector<std::string> solids;
  for (const Solid& solid : scene.solids->solids) solids.push_back(solid.name);
  scene.probes =
      read_probes(root, {scene.tank.box, surfaces, solids, scene.solver.boundary == BoundaryKind::analytic});
  return scene;
}

Forecast forecast(const FluidScene& scene) {
  const FillSummary filled = summarize(scene.fills);
  const StepPlan plan = make_step_control(scene)->plan();
  const double neighbors = scene.solver.neighbors();

  Forecast forecast;
  forecast.particles = filled.particles;
  forecast.bytes_per_particle = (scene.solver.is_plain() ? 125 : 280) + 2.3 * neighbors * filled.crowding;
  forecast.time_step = plan.dt;
  forecast.bounds = scene.tank.exists() ? scene.tank.box : filled.bounds;
  forecast.spacing = scene.spacing;
  forecast.rest_density = scene.density;
  forecast.fields = liquid_field_names();
  forecast.choices = {
      {"iterations", fmt::format("{}{}", plan.iterations, scene.solver.iterations ? "" : " at the start")},
      {"relaxation", scene.solver.relaxation
                         ? fmt::format("plain Jacobi, {:g} /m^2", *scene.solver.relaxation)
                         : "Chebyshev weights, scaled to the kernel"},
      {"particle mass", fmt::format("{:.4g} kg", scene.particle_mass())},
      {"kernel radius", fmt::format("{:.4g} m, about {:.0f} neighbours", scene.support(), neighbors)},
  };
  if (scene.solver.is_plain()) {
    forecast.choices.insert(
        forecast.choices.end(),
        {{"speed scale", fmt::format("{:.3g} m/s", scene.scales.speed)},
         {"effective viscosity", fmt::format("{:.3g} m^2/s", effective_viscosity(scene))}});
  } else {
    forecast.choices.emplace_back(
        "effective viscosity",
        fmt::format("{:.3g} m^2/s, and {:.3g} m^2 times the local shear rate", scene.viscosity,
                    scene.solver.xsph * scene.spacing * scene.spacing));
  }
  return forecast;
}

}  // namespace slosh
