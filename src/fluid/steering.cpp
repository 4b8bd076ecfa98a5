#include "fluid/steering.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "domains/error.hpp"
#include "fluid/flow_scales.hpp"
#include "fluid/step_control.hpp"

namespace slosh {
namespace {

template <class Scene>
auto settings_of(Scene& scene) {
  using Setting = std::pair<std::string, decltype(&scene.viscosity)>;
  std::vector<Setting> settings{{"gravity_x", &scene.gravity.x},
                                {"gravity_y", &scene.gravity.y},
                                {"gravity_z", &scene.gravity.z},
                                {"viscosity", &scene.viscosity},
                                {"vorticity", &scene.solver.vorticity}};
  if (scene.self_gravity) {
    settings.insert(settings.end(),
                    {{"G", &scene.self_gravity->constant}, {"softening", &scene.self_gravity->softening}});
  }
  return settings;
}

}  // namespace

NamedValues steerable_values(const FluidScene& scene) {
  NamedValues values;
  for (const auto& [name, setting] : settings_of(scene)) values.emplace_back(name, *setting);
  values.emplace_back("time_step", scene.solver.time_step.value_or(0));
  return values;
}

void steer_value(FluidScene& scene, const std::string& name, double value) {
  if (!std::isfinite(value) || (value < 0 && !name.starts_with("gravity"))) {
    throw InputError(fmt::format("{} cannot be {}", name, value));
  }
  FluidScene steered = scene;
  const auto settings = settings_of(steered);
  const auto found = std::ranges::find(settings, name, &decltype(settings)::value_type::first);
  if (found != settings.end()) {
    *found->second = value;
  } else if (name == "time_step") {
    steered.solver.time_step = value > 0 ? std::optional(value) : std::nullopt;
  } else {
    throw InputError(fmt::format("a liquid has no setting '{}' to steer", name));
  }

  steered.scales = estimate_scales(steered);
  if (const auto problem = problem_with_fixed_step(steered)) throw InputError("time_step: " + *problem);
  scene = std::move(steered);
}

}  // namespace slosh
