#pragma once

// The stages of the velocity constraint, in the order in which VelocityConstraint calls them.

#include "fluid/pressure/neighborhood.hpp"
#include "fluid/pressure/ordering.hpp"
#include "fluid/step_control.hpp"
#include "particles/tiles.hpp"

namespace slosh {

/// The constants of one kick. Gradients are per spacing.
struct Kick {
  float time;              ///< s; see StepPlan::kick_time
  float next_dt;           ///< s
  float natural_dt;        ///< s
  float spacing;           ///< m
  float density;           ///< kg/m^3
  float pascals;           ///< the gradient of pressure that changes a velocity by 1 m/s
  float ticks_per_speed;   ///< what 1 m/s covers in the step, which is how loads are counted
  float compliance;        ///< see Laplacian
  float per_bulk_modulus;  ///< 1/Pa
  float vacuum;            ///< Pa, below zero
  float capillary;         ///< Pa; the surface tension over the spacing
  float eddy_viscosity;    ///< `solver.xsph`
  int substeps;            ///< of viscosity
  float diffusion;         ///< the viscosity times a substep, over the spacing squared
  bool no_slip;
  /// Not in the first kick: until the density constraint has run, a high density is disorder.
  bool returns_volume = true;

  Kick(const FluidScene& scene, const Lattice& lattice, const StepPlan& plan);

  /// Pa; a residual of this size would change the liquid's volume by all of it in a step.
  double full_residual() const { return double{pascals} * spacing / time; }
};

/// What each particle finds of the flow round it. Ghosts need the first three.
struct LocalFlow {
  Quad* unconstrained;  ///< m/s, the velocity before pressure acts; and Neighborhood::surface
  Quad* roughness;      ///< m/s, see Subgrid; and the rate of ordering in 1/s
  Quad* outward;        ///< see Neighborhood; and Subgrid::mixing
  /// What a smooth flow has of the walls' term in the gradient of pressure, in m/s.
  Vec3f* smooth_approach;
  float* air_pressure;      ///< Pa; just below the surface
  float* was_near_surface;  ///< see Neighborhood
  float* density;           ///< over the rest density
  /// m/s that a shifted particle has taken from its new place; null unless loads are wanted.
  Vec3f* remapped = nullptr;
};

/// The rows of the equation for the change of pressure.
struct PressureEquation {
  float* residual;    ///< Pa
  float* air_weight;  ///< see Laplacian
  float* inverse_diagonal;
  float* bulk;  ///< see Neighborhood
};

/// The liquid as the kick finds it.
struct Kicked {
  const Point* points;        ///< with the last step's pressure
  const Quad* mean_velocity;  ///< m/s, over the last step; for ghosts too
  const Vec3f* velocity;      ///< m/s, with gravity's kick and the like
  const Vec3f* shift;         ///< spacings by which the density constraint has just moved the particle
  const Vec3f* near_surface;  ///< see Ordering
};

/// Where viscosity takes substeps: what other forces and the free surface add in each, and what the last
/// pressure takes in all, in m/s.
struct ViscousSubsteps {
  Vec3f* drive = nullptr;
  Vec3f* free_of_stress = nullptr;
  Vec3f* of_pressure = nullptr;
};

/// Gives particles that have just been emitted the mean pressure of their neighbours.
void guess_new_pressures(const Surroundings& around, const Tiles& tiles, const Point* points,
                         float* pressure);

/// Classifies each particle, applies viscosity's first substep, and sets up the equation but for the
/// divergence.
void measure_local_flow(const Surroundings& around, const Tiles& tiles, const Kick& kick,
                        const Kicked& liquid, const LocalFlow& flow, const PressureEquation& equation,
                        const ViscousSubsteps& substeps);

/// Takes the divergence from `equation.residual`, and sets `velocity` to the smoothed, unconstrained one.
void measure_divergence(const Surroundings& around, const Tiles& tiles, const Kick& kick, const Point* points,
                        const LocalFlow& flow, const PressureEquation& equation, Vec3f* velocity,
                        const Ordering& ordering);

/// Keeps `pressure` above a vacuum, and at the surface above that of the air. Copies it into `points`.
void limit_suction(const Tiles& tiles, const Kick& kick, const LocalFlow& flow, float* pressure,
                   Point* points);

/// Kicks `velocity` by the pressure in `points`, and records the loads on the walls. If those are wanted it
/// also writes `pushes`, the ticks that the kick and `flow.remapped` are worth.
void apply_pressure(const Surroundings& around, const Tiles& tiles, const Kick& kick, const Point* points,
                    const LocalFlow& flow, Vec3f* velocity, Vec3f* pushes);

}  // namespace slosh
