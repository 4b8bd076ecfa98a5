#include "app/case.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "app/text.hpp"
#include "domains/error.hpp"
#include "io/on_root.hpp"

namespace slosh {
namespace {

/// Many keys are limited in spacings, so a spacing in the wrong unit may first show as a fault of another
/// key. If the scene is sound at a thousand times its spacing, this says what its own would take.
std::string doubt_about_spacing(const Section& root, const std::string& text, SceneOptions options) try {
  constexpr double slip = 1000;
  constexpr double implausible = 1e11;  // particles
  const double spacing = root.section("fluid").number("spacing", positive);
  if (root.has("tank")) {
    const Vec3d sites = (root.section("tank").vector("max") - root.section("tank").vector("min")) / spacing;
    if (sites.x * sites.y * sites.z < implausible) return {};
  }
  options.overrides.push_back(fmt::format("fluid.spacing={}", slip * spacing));
  const Scene coarse = read_scene(SceneFile(text, options.path, options.overrides).root());
  const Forecast size = forecast(coarse);
  const double particles = std::max(size.particles, emitted_particles(coarse)) * slip * slip * slip;
  if (particles < implausible) return {};
  return fmt::format(
      ". Is fluid.spacing in metres? At {:g} m, about {:.2g} particles would need {} of memory", spacing,
      particles, bytes_text(particles * size.bytes_per_particle));
} catch (const InputError&) {
  return {};
}

Scene read_doubting_spacing(const SceneFile& file, const std::string& text, const SceneOptions& options,
                            const std::optional<SceneFile>& earlier) {
  if (earlier) file.continue_from(*earlier);
  try {
    return read_scene(file.root());
  } catch (const InputError& error) {
    throw InputError(error.what() + doubt_about_spacing(file.root(), text, options));
  }
}

}  // namespace

Case::Case(const std::string& text, const SceneOptions& options, const std::optional<SceneFile>& earlier)
    : file(text, options.path, options.overrides),
      scene(read_doubting_spacing(file, text, options, earlier)),
      forecast(slosh::forecast(scene)),
      output(read_output_settings(file.root().section("output"), scene, forecast)),
      picture(read_picture(file.root(), scene_info())) {
  file.reject_unknown_keys();
}

Case Case::load(const SceneOptions& options, const Communicator& comm,
                const std::optional<SceneFile>& earlier) {
  std::string text;
  on_root(comm, [&] { text = SceneFile::read(options.path); });
  comm.broadcast(text);
  std::optional<Case> loaded;
  comm.together(
      [&] { loaded.emplace(text, options, earlier); });  // a file that it names may be missing on one node
  return std::move(*loaded);
}

}  // namespace slosh
