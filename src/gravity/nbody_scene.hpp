#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "gravity/force_settings.hpp"
#include "gravity/start/body_fill.hpp"
#include "particles/forecast.hpp"
#include "scene/section.hpp"

namespace slosh {

enum class Integrator { leapfrog, euler };

/// A scene of bodies alone.
struct NbodyScene {
  ForceSettings force;
  Integrator integrator = Integrator::leapfrog;
  double time_step = 0;   ///< s; the longest, if `adaptive`
  bool adaptive = false;  ///< steps shorten for the quickest pair
  double duration = 0;    ///< s
  Vec3d uniform_gravity;  ///< m/s^2
  std::vector<BodyFill> fills;

  std::int64_t count() const { return total_count(fills); }
};

/// Reads and checks `run.duration`, `run.gravity`, `[nbody]` and the files that it names.
NbodyScene read_nbody_scene(const Section& root);

/// The force between a liquid's particles, which lie `spacing` apart; none without `fluid.self_gravity`.
std::optional<ForceSettings> read_self_gravity(const Section& root, double spacing);

/// The fields that output can ask of bodies.
std::vector<std::string> body_field_names();

Forecast forecast(const NbodyScene& scene);

}  // namespace slosh
