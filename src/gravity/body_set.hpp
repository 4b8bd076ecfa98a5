#pragma once

#include "domains/communicator.hpp"
#include "domains/field_set.hpp"
#include "domains/named_values.hpp"
#include "gravity/pull.hpp"
#include "particles/model.hpp"

namespace slosh {

/// This rank's bodies.
struct BodySet {
  FieldSet fields;
  Field<Vec3d> velocity = fields.persistent<Vec3d>("velocity");  ///< m/s, at the time of the position
  Field<double> mass = fields.persistent<double>("mass");        ///< kg
  Field<Pull> pull = fields.scratch<Pull>();

  /// Accelerates each body for `kick_time`, and then moves it for `drift_time`.
  void advance(const Vec3d& uniform_gravity, double kick_time, double drift_time) const;

  /// A step's one reduction: see `reduce_step`. Throws a SharedError that names a body which is not finite.
  unsigned reduce_step(const Communicator& comm, unsigned requests, Progress& progress) const;

  /// Energies, top speed, momentum, and angular momentum about the origin. Collective.
  NamedValues statistics(const Communicator& comm, const Vec3d& uniform_gravity, std::int64_t count) const;

  /// "position", "id" and `names` of the owned bodies.
  HostArrays collect(const std::vector<std::string>& names, const Vec3d& uniform_gravity) const;
};

}  // namespace slosh
