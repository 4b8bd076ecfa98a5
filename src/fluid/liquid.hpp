#pragma once

#include "domains/decomposition/halo.hpp"
#include "fluid/boundary/solid_pushes.hpp"
#include "fluid/boundary/walls.hpp"
#include "fluid/pressure/ordering.hpp"
#include "fluid/step_control.hpp"
#include "particles/tiles.hpp"
#include "solids/obstacle_set.hpp"

namespace slosh {

/// Reads and writes the `w` of a column of Points, for a halo exchange.
struct PointNumbers {
  Point* points;

  SLOSH_FN float operator()(int row) const { return points[row].w; }
  SLOSH_FN void operator()(int row, float w) const { points[row].w = w; }
};

/// A rank's part of the liquid: what the stages of a step work on.
struct Liquid {
  /// `sample` is as Domain takes it. There are no particles yet.
  Liquid(const FluidScene& settings, const Communicator& comm, std::span<const Vec3d> sample);

  FluidScene scene;  ///< a copy, which steering changes
  Calibration calibration;
  Lattice lattice;

  FieldSet fields;
  /// m/s, with which the next step starts. `mean_velocity` is the one to show.
  Field<Vec3f> velocity = fields.persistent<Vec3f>("velocity");
  // See Ordering.
  Field<Vec3f> near_surface = persistent_unless_plain<Vec3f>("near_surface");
  Field<float> spray = persistent_unless_plain<float>("spray");
  Field<float> ordering_rate = persistent_unless_plain<float>("ordering_rate");

  /// See Compartments.
  Field<float> compartment =
      scene.may_have_compartments() ? fields.persistent<float>("compartment") : Field<float>{};

  // From the search for neighbours on:
  /// The positions as the iterations move them, with a number that neighbours read: the last change of
  /// lambda, and later the pressure.
  Field<Point> points = fields.scratch<Point>();
  Field<std::int32_t> near_faces = fields.scratch<std::int32_t>();
  // During the density constraint:
  Field<float> lambda = fields.scratch<float>();  ///< the multiplier, summed over the iterations; in radii^2
  Field<Point> increments = fields.scratch<Point>();  ///< `points`, with this iteration's change of lambda
  Field<float> inverse_diagonal = fields.scratch<float>();
  // After it, until the next step:
  Field<Quad> mean_velocity = FieldSet::scratch_after<Quad>(increments);    ///< m/s, over the step
  Field<float> density = FieldSet::scratch_after<float>(inverse_diagonal);  ///< over the rest density
  /// Pa. The default liquid's lasts from step to step.
  Field<float> pressure =
      scene.solver.is_plain() ? FieldSet::scratch_after<float>(lambda) : fields.persistent<float>("pressure");
  // During the velocity constraint; see projection.hpp.
  Field<Vec3f> shift = scratch_unless_plain<Vec3f>();
  Field<Vec3f> smooth_approach = FieldSet::scratch_after<Vec3f>(shift);
  Field<Vec3f> pressure_push = FieldSet::scratch_after<Vec3f>(smooth_approach);
  Field<float> residual = FieldSet::scratch_after<float>(lambda);
  Field<float> air_weight = scratch_unless_plain<float>();
  Field<float> inverse_pressure_diagonal = scratch_unless_plain<float>();
  Field<float> bulk = scratch_unless_plain<float>();

  Domain domain;
  Halo halo;
  CellGrid grid;
  NeighborList list;
  TileSplit tiles;
  Accumulator load_sums;         ///< see LoadSlots
  bool sums_tank_loads = false;  ///< the pushes of the tank's faces are wanted in it
  BoundaryTouches boundary_touches;

  Bodies bodies{*scene.solids};
  /// In the last tenth of its reach a wall adds about 0.01% to the density. Only cohesion reaches farther.
  ObstacleSet obstacles{
      *scene.solids, bodies,
      (scene.solver.is_plain() && scene.surface_tension > 0 ? 1 : 0.9 * calibration.wall_reach) *
          scene.support(),
      wall_margin* scene.support()};
  Buffer<PackContacts> contacts{"contacts"};
  int contact_count = 0;
  Buffer<Quad> solid_normals{"solid_normals"};

  Tiles all_tiles() const { return Tiles::all(fields.size()); }
  Pairs pairs() const { return {list.view(), scene.solver.kernel}; }
  Walls walls() const;
  Ordering ordering() const { return {fields[near_surface], fields[spray], fields[ordering_rate]}; }
  bool has_solids() const { return !scene.solids->solids.empty(); }
  SolidPushes solid_pushes() const {
    return {obstacles.view(), load_sums.view(), tank_moment_origin(scene), lattice.ticks_per_metre()};
  }

  /// Runs `compute(tiles)` on all tiles, and passes `read(row)`, a T, to each ghost's `write(row, value)`.
  /// The border goes first, so that its results travel while the interior is computed.
  template <class T, class Compute, class Read, class Write>
  void compute_and_share(const Compute& compute, const Read& read, const Write& write) {
    compute(tiles.border());
    if (halo.needed()) halo.begin<T>(read);
    compute(tiles.interior());
    if (halo.needed()) halo.finish<T>(write);
  }

  /// The same for columns that `compute` fills, in one message.
  template <class Compute, class T, class... More>
  void compute_and_share(const Compute& compute, T* column, More*... more) {
    const ColumnSet<T, 1 + sizeof...(More)> columns{{column, more...}};
    compute_and_share<typename decltype(columns)::Row>(compute, columns, columns);
  }

  /// The same for the number that rides in a column of Points.
  template <class Compute>
  void compute_and_share_w(const Compute& compute, Point* column) {
    compute_and_share<float>(compute, PointNumbers{column}, PointNumbers{column});
  }
  template <class T>
  void share(T* column) {
    compute_and_share([](const Tiles&) {}, column);
  }
  void share_w(Point* column) {
    compute_and_share_w([](const Tiles&) {}, column);
  }

 private:
  template <class T>
  Field<T> persistent_unless_plain(const std::string& name) {
    return scene.solver.is_plain() ? Field<T>{} : fields.persistent<T>(name);
  }
  template <class T>
  Field<T> scratch_unless_plain() {
    return scene.solver.is_plain() ? Field<T>{} : fields.scratch<T>();
  }
};

}  // namespace slosh
