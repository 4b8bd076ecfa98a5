#pragma once

#include <vector>

#include "flow/open_boundary_scene.hpp"
#include "fluid/solver_settings.hpp"
#include "fluid/start/fill.hpp"
#include "fluid/tank.hpp"
#include "gravity/force_settings.hpp"
#include "particles/forecast.hpp"
#include "probes/probe.hpp"

namespace slosh {

/// What the flow is like before it has run: the step, the iterations and the numerical viscosity follow from
/// it.
struct FlowScales {
  double speed = 0;   ///< m/s; for a tank of depth H at rest, sqrt(g H)
  double length = 0;  ///< m; over which pressure builds up
};

/// All that a scene says about a liquid, in the scene's coordinates.
struct FluidScene {
  double duration = 0;  ///< s
  Vec3d gravity;        ///< m/s^2
  Tank tank;
  double spacing = 0;          ///< m
  double density = 0;          ///< kg/m^3
  double viscosity = 0;        ///< m^2/s
  double surface_tension = 0;  ///< N/m
  double air_pressure = 0;     ///< Pa; the liquid bears suction down to a vacuum
  std::optional<ForceSettings> self_gravity;
  std::vector<Fill> fills;
  std::shared_ptr<const SolidsScene> solids = std::make_shared<SolidsScene>();
  std::shared_ptr<const OpenBoundaryScene> flow = std::make_shared<OpenBoundaryScene>();
  std::vector<Probe> probes;
  SolverSettings solver;

  /// Positions are stored relative to this point, so that a tank behaves alike wherever it stands.
  Vec3d origin;
  FlowScales scales;

  double support() const { return solver.support * spacing; }  ///< m
  /// Whether solids may seal off some of the liquid. A free body may be a piston, which sets the level
  /// itself.
  bool may_have_compartments() const {
    return !solver.is_plain() && !solids->solids.empty() && !solids->anything_floats();
  }
  double particle_mass() const { return density * spacing * spacing * spacing; }
};

/// Reads `run.gravity`, `[tank]`, `[fluid]`, `[solver]`, `[[probe]]`, and the tables of solids and flow.
FluidScene read_fluid_scene(const Section& root);

inline std::vector<std::string> liquid_field_names() { return {"velocity", "density", "pressure"}; }

Forecast forecast(const FluidScene& scene);

}  // namespace slosh
