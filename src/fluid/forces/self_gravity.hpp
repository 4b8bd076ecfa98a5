#pragma once

#include <optional>

#include "fluid/liquid.hpp"
#include "gravity/gravity.hpp"

namespace slosh {

/// The liquid's attraction of itself. Without `fluid.self_gravity` every method does nothing.
class SelfGravity {
 public:
  SelfGravity(const FluidScene& scene, const Communicator& comm) {
    if (scene.self_gravity) gravity_.emplace(comm);
  }

  bool is_on() const { return gravity_.has_value(); }

  /// Works out the pulls where the particles are now, which serve until the rows next change. Collective.
  void attract(const Liquid& liquid);
  /// Adds them to the velocities.
  void kick(Liquid& liquid, const StepPlan& plan) const;
  /// Their potential energy in the middle of the last step, in J. Collective.
  double energy(const Liquid& liquid, std::int64_t particles, double last_dt) const;

 private:
  std::optional<Gravity> gravity_;
  Buffer<Pull> pulls_{"pulls"};
};

}  // namespace slosh
