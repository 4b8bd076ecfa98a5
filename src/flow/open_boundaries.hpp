#pragma once

#include "domains/field_set.hpp"
#include "domains/period.hpp"
#include "flow/indexed_zones.hpp"
#include "flow/inflow.hpp"
#include "flow/open_boundary_scene.hpp"
#include "particles/accumulator.hpp"
#include "particles/records.hpp"

namespace slosh {

/// Inflow, outflow and damping zones: emitters, drains and absorbers. What they do follows from the time
/// alone, so they keep no state.
class OpenBoundaries {
 public:
  /// Positions count from `origin`, and emitted particles' ids from `first_id`. `scene` must outlive this.
  OpenBoundaries(const OpenBoundaryScene& scene, const Vec3d& origin, std::int64_t first_id);

  /// After the step from `time` has moved the others: adds the particles born in it, where they lie in `box`.
  void emit(FieldSet& fields, const Box& box, double time, double dt) const;

  /// Before a step from `time`: holds the liquid in nozzles at their speed, whatever the step's `kick` of
  /// gravity, damps it in absorbers, and drops what is in drains, counting that in the slot `lost`.
  void apply(FieldSet& fields, Field<Vec3f> velocity, double time, double dt, const Vec3d& kick,
             const AccumulatorView& accumulator, int lost) const;

  /// After the iterations: undoes what they have pushed back into a nozzle, where it would meet new
  /// particles.
  void prevent_backflow(const FieldSet& fields, Point* points, const Lattice& lattice, const Period& period,
                        double time) const;

  /// Marks the rows in nozzles, and gives them the nozzle's `velocity`.
  Inflow mark_inflow(const FieldSet& fields, Field<Vec3f> velocity, const Period& period, double time);

 private:
  const OpenBoundaryScene* scene_;
  Vec3d origin_;
  std::int64_t first_id_;
  IndexedZones<Nozzle> nozzles_;
  IndexedZones<Drain> drains_;
  IndexedZones<Absorber> absorbers_;
  Buffer<float> inflow_{"inflow"};
};

}  // namespace slosh
