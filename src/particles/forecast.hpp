#pragma once

#include <string>
#include <utility>
#include <vector>

#include "domains/box.hpp"

namespace slosh {

/// What a scene will take, worked out quickly and without making its particles.
struct Forecast {
  double particles = 0;             ///< at the start; exact for plain boxes
  double bytes_per_particle = 0;    ///< of working memory
  double time_step = 0;             ///< s, at the start
  Box bounds;                       ///< where things happen, in the scene's coordinates
  double spacing = 0;               ///< m; 0 without a liquid
  double rest_density = 0;          ///< kg/m^3; 0 without a liquid
  std::vector<std::string> fields;  ///< what `Simulation::field_names` will give
  std::vector<std::pair<std::string, std::string>> choices;  ///< what the solver chose, as label and text
};

}  // namespace slosh
