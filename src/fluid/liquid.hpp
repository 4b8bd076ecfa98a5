#pragma once

#include "domains/halo.hpp"
#include "fluid/boundary/solid_pushes.hpp"
#include "fluid/boundary/walls.hpp"
#include "fluid/step_control.hpp"
#include "particles/tiles.hpp"
#include "solids/obstacle_set.hpp"

namespace slosh {

/// A rank's part of the liquid: what the stages of a step work on.
struct Liquid {
  /// `sample` is as Domain takes it. There are no particles yet.
  Liquid(const FluidScene& settings, const Communicator& comm, std::span<const Vec3d> sample);

  FluidScene scene;  ///< a copy, which steering changes
  Calibration calibration;
  Lattice lattice;

  FieldSet fields;
  /// m/s. It includes kicks that the next step's constraint will partly take back; `mean_velocity` is the one
  /// to show.
  Field<Vec3f> velocity = fields.persistent<Vec3f>("velocity");

  // From the search for neighbours on:
  /// The positions as the iterations move them, with the last iteration's change of lambda.
  Field<Point> points = fields.scratch<Point>();
  Field<std::int32_t> near_faces = fields.scratch<std::int32_t>();
  Field<float> lambda = fields.scratch<float>();  ///< the multiplier, summed over the iterations; in radii^2
  // During the iterations:
  Field<Point> increments = fields.scratch<Point>();  ///< `points`, with this iteration's change of lambda

  Field<float> inverse_diagonal = fields.scratch<float>();
  // After them, until the next step:
  Field<Quad> mean_velocity = FieldSet::scratch_after<Quad>(increments);    ///< m/s, over the step
  Field<float> density = FieldSet::scratch_after<float>(inverse_diagonal);  ///< over the rest density
  Field<float> pressure = FieldSet::scratch_after<float>(lambda);           ///< Pa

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
  ObstacleSet obstacles{*scene.solids, bodies,
                        (scene.surface_tension > 0 ? 1 : 0.9 * calibration.wall_reach) * scene.support(),
                        wall_margin* scene.support()};
  Buffer<PackContacts> contacts{"contacts"};
  int contact_count = 0;

  Tiles all_tiles() const { return Tiles::all(fields.size()); }
  Pairs pairs() const { return {list.view(), scene.solver.kernel}; }
  Walls walls() const;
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
};

}  // namespace slosh
