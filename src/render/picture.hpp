#pragma once

#include <memory>
#include <optional>
#include <string>

#include "particles/forecast.hpp"
#include "scene/section.hpp"

namespace slosh {

struct SolidsScene;

/// What stays the same in all pictures of a run.
struct SceneInfo {
  Forecast forecast;
  std::shared_ptr<const SolidsScene> solids;  ///< with the tank; null without one
  double duration = 0;                        ///< s

  /// The tank at rest, or else the bulk of the particles.
  Box box() const;
  /// All that a moving tank sweeps through.
  Box swept_box() const;
};

/// A number that each particle has.
struct Quantity {
  enum class Kind { size, component, density_error };

  std::string name;   ///< as in "speed"
  std::string field;  ///< what it comes from, as in "velocity"
  Kind kind = Kind::size;
  int axis = 0;
};

enum class View { volume, particles, glow };

/// The scene's `[picture]`.
struct Picture {
  View view = View::volume;
  int width = 1280;
  int height = 720;
  bool labels = true;
  bool dark = false;  ///< the backdrop is

  double azimuth = 0;        ///< degrees round z, from looking along +y
  double elevation = 0;      ///< degrees above the horizon
  double field_of_view = 0;  ///< degrees, from the top to the bottom at a zoom of 1
  double zoom = 1;
  std::optional<Vec3d> look_at;

  Quantity color;  ///< not for the volume view
  std::optional<double> color_min, color_max;
  Vec3d absorption;  ///< 1/m, of red, green and blue
  double haze = 0;   ///< scattering, as a share of the strongest absorption

  /// The fields that a picture needs besides the positions.
  std::vector<std::string> fields() const;
};

Picture read_picture(const Section& root, const SceneInfo& scene_info);

}  // namespace slosh
