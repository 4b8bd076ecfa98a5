#include "fluid/solver_settings.hpp"

namespace slosh {

SolverSettings read_solver_settings(const Section& section, double spacing) {
  SolverSettings solver;
  solver.compression = section.number("compression", {1e-5, 0.1}, 0.001);
  solver.support = section.number("support", {1.8, 4}, 2.2);
  solver.kernel = section.choice("kernel", {"wendland", "poly6-spiky"}, KernelKind::wendland);
  solver.two_sided = section.choice("constraint", {"compression", "two-sided"}, 0) == 1;
  if (section.has("time_step")) solver.time_step = section.number("time_step", positive);
  if (section.has("relaxation")) solver.relaxation = section.number("relaxation", positive);
  if (section.has("iterations") || solver.relaxation) {
    solver.iterations = static_cast<int>(section.integer("iterations", {0, 10000}, 4));
  }

  solver.xsph = section.number("xsph", {0, 1}, 0.01);
  solver.vorticity = section.number("vorticity", not_negative, 0);
  solver.artificial_pressure = section.number("artificial_pressure", {0, 10}, 0);
  solver.damping = section.number("damping", not_negative, 0);

  solver.boundary = section.choice("boundary", {"analytic", "particles", "akinci"}, BoundaryKind::analytic);
  if (solver.boundary != BoundaryKind::analytic) {
    solver.boundary_spacing = section.number("boundary_spacing", {spacing / 4, 2 * spacing}, spacing);
    solver.boundary_offset = section.number("boundary_offset", {0, 2 * spacing}, spacing / 2);
  }
  if (solver.boundary == BoundaryKind::particles) {
    // One layer has to stand for the whole solid; at a weight of 1 the liquid sinks in between its particles.
    solver.boundary_weight =
        section.number("boundary_weight", positive, 2 * std::pow(solver.boundary_spacing / spacing, 2));
  }

  // The default liquid is made for the default kernel, constraint and walls.
  const bool published = solver.relaxation || solver.two_sided || solver.kernel != KernelKind::wendland ||
                         solver.boundary != BoundaryKind::analytic || solver.iterations == 0;
  solver.stress_correction = section.flag("stress_correction", !published);

  if (published && !solver.is_plain()) {
    section.fail("stress_correction",
                 "the default liquid takes no other kernel, relaxation, constraint or boundary, and needs "
                 "iterations: leave this key out for plain PBF");
  }
  return solver;
}

}  // namespace slosh
