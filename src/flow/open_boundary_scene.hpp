#pragma once

#include <vector>

#include "bodies/solid.hpp"

namespace slosh {

/// When an emitter or a drain is active, in s.
struct TimeWindow {
  double start = 0;
  double stop = HUGE_VAL;

  SLOSH_FN bool contains(double time) const { return time >= start && time < stop; }
};

/// A short cylinder in which the liquid is held at one velocity, so that new layers join a jet without a
/// jolt.
struct Nozzle {
  Vec3d entrance;     ///< the middle of its upstream end
  Vec3d velocity;     ///< m/s, relative to the tank
  double radius = 0;  ///< m
  double length = 0;  ///< m
  TimeWindow window;
  Box bounds;

  SLOSH_FN bool contains(const Vec3d& point, double time) const {
    const Vec3d offset = point - entrance;
    if (!window.contains(time) || dot(offset, offset) > length * length + radius * radius) return false;
    const double along = dot(offset, velocity) / norm(velocity);
    return along > -length / 3 && along < length && dot(offset, offset) - along * along < radius * radius;
  }
};

/// A round opening that gives a jet, one layer of particles after another.
struct Emitter {
  Nozzle nozzle;
  std::vector<Vec3d> sites;  ///< of a layer, at the nozzle's entrance
  double interval = 0;       ///< s between layers, such that the flow is area times speed

  /// The first layer waits a whole interval, in which the nozzle makes room for it under water.
  double birth_time(std::int64_t layer) const {
    return nozzle.window.start + static_cast<double>(layer + 1) * interval;
  }
  double intervals_by(double time) const {
    return std::floor(greater(lesser(time, nozzle.window.stop) - nozzle.window.start, 0.0) / interval);
  }
  std::int64_t layers_by(double time) const { return static_cast<std::int64_t>(intervals_by(time)); }
};

/// A region that removes the particles that enter it.
struct Drain {
  Primitive primitive;
  Pose to_local;
  TimeWindow window;
  Box bounds;  ///< within the tank

  SLOSH_FN bool contains(const Vec3d& point, double time) const {
    return window.contains(time) && primitive.nearest(to_local(point)).distance < 0;
  }
};

/// A damping zone for waves. Its rate rises with the square of the way through it.
struct Absorber {
  Box bounds;
  Vec3d entrance;   ///< a point of the side at which waves come in
  Vec3d progress;   ///< 1/m; the gradient of the way from 0 there to 1 at the far side
  double rate = 0;  ///< 1/s, at the far side

  SLOSH_FN double rate_at(const Vec3d& point) const {
    const double way = dot(point - entrance, progress);
    return bounds.contains(point) ? rate * way * way : 0;
  }
};

/// What adds, removes and calms liquid, in the tank's frame.
struct OpenBoundaryScene {
  std::vector<Emitter> emitters;
  std::vector<Drain> drains;
  std::vector<Absorber> absorbers;

  bool empty() const { return emitters.empty() && drains.empty() && absorbers.empty(); }
  /// The particles that the emitters give up to `time`.
  std::int64_t particles_by(double time) const;
  /// m/s, of the fastest jet.
  double top_speed() const;
};

/// Reads `[[emitter]]`, `[[drain]]` and `[[absorber]]`.
OpenBoundaryScene read_open_boundaries(const Section& root, const SolidsScene& solids);

}  // namespace slosh
