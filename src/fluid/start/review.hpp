#pragma once

#include <optional>
#include <string>
#include <vector>

#include "domains/named_values.hpp"
#include "fluid/fluid_scene.hpp"

namespace slosh {

/// Something that a user should know of a valid scene before it runs.
struct Remark {
  bool is_warning = true;  ///< of what the spacing cannot resolve; otherwise a note of how the scene was read
  std::string kind;        ///< a word for programs, such as "gap"
  std::string text;
  std::vector<std::string> solids = {};
  std::optional<Vec3d> at = {};
  NamedValues values = {};  ///< the numbers of the text, in SI units
};

std::vector<Remark> review(const FluidScene& scene);

}  // namespace slosh
