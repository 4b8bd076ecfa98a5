#pragma once

#include <string>

#include "app/options.hpp"
#include "app/outputs/settings.hpp"
#include "domains/communicator.hpp"
#include "render/picture.hpp"
#include "scene/scene_file.hpp"
#include "simulation/scene.hpp"

namespace slosh {

/// A scene file, read and checked in full.
struct Case {
  /// Needs no MPI. `earlier` is the resolved scene of the run that is resumed, if there is one.
  Case(const std::string& text, const SceneOptions& options, const std::optional<SceneFile>& earlier = {});
  /// The root alone reads the file. Collective.
  static Case load(const SceneOptions& options, const Communicator& comm,
                   const std::optional<SceneFile>& earlier = {});

  SceneInfo scene_info() const { return {forecast, scene.solids, scene.duration}; }

  SceneFile file;
  Scene scene;
  Forecast forecast;
  OutputSettings output;
  Picture picture;
};

}  // namespace slosh
