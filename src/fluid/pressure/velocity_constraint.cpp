#include "fluid/pressure/velocity_constraint.hpp"

#include "fluid/forces/surface_tension.hpp"
#include "fluid/forces/viscosity.hpp"

namespace slosh {
namespace {

/// m/s. Water's own slight give keeps the pressure of a sealed vessel finite. A planet is kept far stiffer
/// than water, as its pressures would crush that.
double sound_speed(const FluidScene& scene) {
  constexpr double of_water = 1480;
  return scene.self_gravity ? std::max(of_water, 1000 * scene.scales.speed) : of_water;
}

void copy_pressure_to_points(const Liquid& liquid) {
  const float* pressure = liquid.fields[liquid.pressure];
  Point* points = liquid.fields[liquid.points];
  for_each_index(
      "copy_pressure", liquid.fields.size(), KOKKOS_LAMBDA(int row) { points[row].w = pressure[row]; });
}

Surroundings surroundings_of(const Liquid& liquid, const Inflow& inflow) {
  return {liquid.pairs(), liquid.walls(), {liquid.calibration, liquid.scene.solver.support}, inflow};
}

}  // namespace

Kick::Kick(const FluidScene& scene, const Lattice& lattice, const StepPlan& plan)
    : time(static_cast<float>(plan.kick_time)),
      next_dt(static_cast<float>(plan.next_dt)),
      natural_dt(static_cast<float>(plan.natural_dt)),
      spacing(static_cast<float>(scene.spacing)),
      density(static_cast<float>(scene.density)),
      pascals(static_cast<float>(scene.density * scene.spacing / plan.kick_time)),
      ticks_per_speed(static_cast<float>(plan.dt * lattice.ticks_per_metre())),
      compliance(static_cast<float>(std::pow(scene.spacing / (sound_speed(scene) * plan.kick_time), 2))),
      per_bulk_modulus(static_cast<float>(1 / (scene.density * std::pow(sound_speed(scene), 2)))),
      vacuum(static_cast<float>(-scene.air_pressure)),
      capillary(static_cast<float>(scene.surface_tension / scene.spacing)),
      eddy_viscosity(static_cast<float>(scene.solver.xsph)),
      no_slip(scene.tank.no_slip) {
  constexpr double stable_diffusion = 0.17;  // in a corner of no-slip walls; inside, twice this would do
  const double whole = scene.viscosity * plan.kick_time / (scene.spacing * scene.spacing);
  substeps = static_cast<int>(whole / stable_diffusion) + 1;
  diffusion = static_cast<float>(whole / substeps);
}

VelocityConstraint::Columns VelocityConstraint::set_up_equation(Liquid& liquid, const Surroundings& around,
                                                                const Kick& kick) {
  const FieldSet& fields = liquid.fields;
  const std::size_t rows = fields.size() + FieldSet::padding;
  Quad* records = records_.reserve(3 * rows);
  float* numbers = numbers_.reserve(2 * rows);
  LocalFlow flow{records, records + rows, records + 2 * rows,    fields[liquid.smooth_approach],
                 numbers, numbers + rows, fields[liquid.density]};
  if (liquid.load_sums.view().is_open()) flow.remapped = remapped_.reserve(rows);
  const PressureEquation equation{fields[liquid.residual], fields[liquid.air_weight],
                                  fields[liquid.inverse_pressure_diagonal], fields[liquid.bulk]};
  const Point* points = fields[liquid.points];
  const Kicked kicked{points, fields[liquid.mean_velocity], fields[liquid.velocity], fields[liquid.shift],
                      fields[liquid.near_surface]};
  ViscousSubsteps substeps;
  if (kick.substeps > 1)
    substeps = {substep_terms_.reserve(3 * rows), substep_terms_.data() + rows,
                substep_terms_.data() + 2 * rows};

  copy_pressure_to_points(liquid);
  if (around.inflow.exists()) {
    float* pressure = fields[liquid.pressure];
    liquid.compute_and_share(
        [&](const Tiles& tiles) { guess_new_pressures(around, tiles, points, pressure); }, pressure);
    copy_pressure_to_points(liquid);
  }
  liquid.compute_and_share(
      [&](const Tiles& tiles) { measure_local_flow(around, tiles, kick, kicked, flow, equation, substeps); },
      flow.unconstrained, flow.roughness, flow.outward);
  Quad* next = kick.substeps > 1 ? substep_velocity_.reserve(rows) : nullptr;
  for (int substep = 2; substep <= kick.substeps; ++substep) {
    liquid.compute_and_share(
        [&](const Tiles& tiles) {
          diffuse_velocity(around, tiles, kick, points, substeps, substep == kick.substeps,
                           flow.unconstrained, next);
        },
        next);
    std::swap(flow.unconstrained, next);
  }
  measure_divergence(around, liquid.all_tiles(), kick, points, flow, equation, fields[liquid.velocity],
                     liquid.ordering());
  if (kick.capillary > 0) add_surface_tension(around, liquid.all_tiles(), kick, points, flow, equation);
  return {flow, equation};
}

void VelocityConstraint::apply(Liquid& liquid, const Inflow& inflow, const Progress& progress,
                               const StepPlan& plan, bool is_first) {
  const Surroundings around = surroundings_of(liquid, inflow);
  Kick kick(liquid.scene, liquid.lattice, plan);
  kick.returns_volume = !is_first;
  bodies_.look_ahead(liquid, progress.time, plan);
  const Columns columns = set_up_equation(liquid, around, kick);
  const LocalFlow& flow = columns.flow;

  // The solve works in the two columns that are no longer needed.
  const PressureSolver::Workspace workspace{reinterpret_cast<Point*>(flow.roughness),
                                            reinterpret_cast<float*>(flow.outward)};
  compartments_.fix_levels(liquid, around, kick, columns.equation, progress.steps, workspace.points);
  // What a solve leaves is still there in the next step, so it can be rough. The first has no such past, and
  // finds the pressure of liquid that already bears its weight.
  const PressureSolver::Tolerance tolerance{is_first ? 1e-3 : 0.3,
                                            1e-3 * liquid.scene.spacing / plan.natural_dt};
  const Laplacian matrix{around, columns.equation, is_first ? kick.compliance / 100 : kick.compliance};
  iterations_ = solver_.solve(liquid, matrix, kick, tolerance, workspace, bodies_);

  Point* points = liquid.fields[liquid.points];
  liquid.compute_and_share_w(
      [&](const Tiles& tiles) { limit_suction(tiles, kick, flow, liquid.fields[liquid.pressure], points); },
      points);
  apply_pressure(around, liquid.all_tiles(), kick, points, flow, liquid.fields[liquid.velocity],
                 liquid.fields[liquid.pressure_push]);
}

void VelocityConstraint::classify(Liquid& liquid, const StepPlan& plan) {
  set_up_equation(liquid, surroundings_of(liquid, {}), Kick(liquid.scene, liquid.lattice, plan));
}

}  // namespace slosh
