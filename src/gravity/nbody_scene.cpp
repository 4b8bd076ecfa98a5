#include "gravity/nbody_scene.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <optional>

#include "gravity/pair_step.hpp"
#include "gravity/start/starting_bodies.hpp"

namespace slosh {
namespace {

constexpr std::int64_t most_in_doubles = 256;              ///< by default
constexpr std::int64_t most_direct = 4096;                 ///< by default
constexpr std::int64_t most_adaptive = 4096;               ///< every rank looks at every pair
constexpr std::int64_t most_adaptive_if_softened = 1024;   ///< by default
constexpr std::int64_t most_checked_on_reading = 1 << 20;  ///< more are checked once they are shared out

bool is_cloud(const BodyFill& fill) { return fill.kind != FillKind::file && fill.count > 1; }

/// About half the distance between neighbours in the densest model; none for bodies from files.
double default_softening(const std::vector<BodyFill>& fills) {
  double softening = HUGE_VAL;
  for (const BodyFill& fill : fills) {
    if (is_cloud(fill)) softening = std::min(softening, 0.5 * fill.scale() / std::cbrt(fill.count));
  }
  return std::isfinite(softening) ? softening : 0;
}

ForceSettings read_force(const Section& nbody, double softening, std::int64_t bodies) {
  ForceSettings force;
  force.constant = nbody.number("G", not_negative, force.constant);
  force.softening = nbody.number("softening", not_negative, softening);
  const bool few = bodies <= most_direct && !nbody.has("opening_angle");
  force.method = nbody.choice("method", {"tree", "direct"}, few ? ForceMethod::direct : ForceMethod::tree);
  force.opening_angle = nbody.number("opening_angle", {0, 1}, force.opening_angle);
  if (force.method == ForceMethod::direct || nbody.has("precision")) {
    force.precision =
        nbody.choice("precision", {"single", "double"},
                     bodies <= most_in_doubles ? PairPrecision::float64 : PairPrecision::float32);
  }
  if (force.method == ForceMethod::tree && force.precision == PairPrecision::float64) {
    nbody.fail("precision", R"("double" needs method = "direct": a tree's error is far above a float's)");
  }
  return force;
}

double longest_step(const NbodyScene& scene) { return scene.duration > 0 ? scene.duration / 100 : 1; }

/// A step in which typical bodies move a quarter of the softening, and little of their fill.
double step_for_softening(const NbodyScene& scene) {
  const double softening = scene.force.softening;
  double step = longest_step(scene);
  for (const BodyFill& fill : scene.fills) {
    const double scale = is_cloud(fill) ? fill.scale() : std::max(fill.scale(), 8 * softening);
    const double heaviest = fill.count == 1 ? fill.mass : fill.heaviest;
    const double speed = std::sqrt(scene.force.constant * std::max(fill.mass / scale, heaviest / softening)) +
                         fill.random_speed + norm(fill.velocity - scene.fills.front().velocity);
    step = std::min(step, std::min(softening / 4, scale / 32) / speed);
  }
  return step;
}

void read_step(const Section& nbody, NbodyScene& scene) {
  const bool is_given = nbody.has("time_step");
  const bool softened = scene.force.softening > 0;
  const bool fixed_will_do =
      softened && (std::ranges::all_of(scene.fills, is_cloud) || scene.count() > most_adaptive_if_softened);
  scene.adaptive = nbody.flag("adaptive", !is_given && !fixed_will_do && scene.count() <= most_adaptive);
  if (scene.adaptive && scene.count() > most_adaptive) {
    nbody.fail("adaptive", fmt::format("is for at most {} bodies", most_adaptive));
  }
  if (!is_given && !scene.adaptive && !softened) {
    nbody.fail("time_step",
               fmt::format("this key is required without softening, unless steps are adaptive, which "
                           "they can be for up to {} bodies. Give it, or give nbody.softening",
                           most_adaptive));
  }
  const double step = scene.adaptive || !softened ? longest_step(scene) : step_for_softening(scene);
  constexpr double most_steps = 1e9;
  if (!is_given && !(step > scene.duration / most_steps)) {
    nbody.fail("time_step",
               fmt::format("this key is required, since the softening asks for steps of {:.2g} s", step));
  }
  scene.time_step = nbody.kept_number("time_step", positive, step);
}

/// Nothing for a run of under a minute.
std::optional<std::string> describe_direct_cost(const NbodyScene& scene, double step) {
  constexpr double core_rate = 5e9;  // pairs a second, in round figures
  constexpr double gpu_rate = 1.5e12;
  constexpr double tree_pairs = 4000;  // what a body costs in the tree
  const double slowdown = scene.force.precision == PairPrecision::float64 ? 10 : 1;
  const auto count = static_cast<double>(scene.count());
  const double pairs = count * count * std::max(scene.duration / step, 1.0);
  const double core_hours = slowdown * pairs / core_rate / 3600;
  if (core_hours < 1.0 / 60) return std::nullopt;

  std::string text =
      fmt::format("{:.2g} pairs in all: about {:.2g} core-hours, or {:.2g} hours on a large GPU", pairs,
                  core_hours, core_hours * core_rate / gpu_rate);
  if (count > 4 * tree_pairs) {
    text += fmt::format(R"(. Use nbody.method = "tree", which is about {:.0f} times faster here)",
                        slowdown * count / tree_pairs);
  }
  return text;
}

}  // namespace

std::optional<ForceSettings> read_self_gravity(const Section& root, double spacing) {
  // `[nbody]` is read even while self-gravity is off, so that one key switches it.
  const bool attracts = root.section("fluid").flag("self_gravity", false);
  if (!attracts && !root.has("nbody")) return std::nullopt;
  const Section nbody = root.section("nbody");
  for (const char* key : {"fill", "time_step", "integrator"}) {
    if (nbody.has(key)) nbody.fail(key, "with a liquid, [nbody] only sets the force between its particles");
  }
  const ForceSettings force = read_force(nbody, spacing / 2, INT64_MAX);
  return attracts ? std::optional(force) : std::nullopt;
}

NbodyScene read_nbody_scene(const Section& root) {
  const Section nbody = root.section("nbody");
  NbodyScene scene;
  const Section run = root.section("run");
  scene.duration = run.number("duration", not_negative);
  scene.uniform_gravity = run.vector("gravity", Vec3d{});
  scene.fills = read_body_fills(nbody);
  if (scene.fills.empty()) nbody.fail("", "there are no bodies: add an [[nbody.fill]]");
  scene.force = read_force(nbody, default_softening(scene.fills), scene.count());
  scene.integrator = nbody.choice("integrator", {"leapfrog", "euler"}, scene.integrator);
  if (scene.force.softening == 0 && scene.count() <= most_checked_on_reading) {
    refuse_coincident(scene, starting_bodies(scene));
  }
  read_step(nbody, scene);
  return scene;
}

std::vector<std::string> body_field_names() { return {"velocity", "mass", "acceleration", "potential"}; }

Forecast forecast(const NbodyScene& scene) {
  const ForceSettings& force = scene.force;
  const bool is_tree = force.method == ForceMethod::tree;
  Forecast forecast;
  forecast.particles = static_cast<double>(scene.count());
  forecast.bytes_per_particle = is_tree ? 260 : 290;
  forecast.time_step =
      scene.adaptive ? pair_step(scene, moving_masses(starting_bodies(scene)), 0).dt : scene.time_step;
  forecast.bounds = Box::nothing();
  for (const BodyFill& fill : scene.fills) forecast.bounds = forecast.bounds.joined(fill.bounds);
  const double size = norm(forecast.bounds.size());
  forecast.bounds = forecast.bounds.grown(size > 0 ? size / 20 : 1);  // bodies may start in a plane, or alone
  forecast.fields = body_field_names();
  forecast.choices = {
      {"forces", is_tree ? fmt::format("tree with quadrupoles, opening angle {}", force.opening_angle)
                         : fmt::format("direct sum in {} precision",
                                       force.precision == PairPrecision::float64 ? "double" : "single")},
      {"softening", fmt::format("{:.3g} m", force.softening)},
      {"integrator", scene.integrator == Integrator::leapfrog ? "leapfrog" : "semi-implicit Euler"}};
  if (const auto work = describe_direct_cost(scene, forecast.time_step); work && !is_tree)
    forecast.choices.emplace_back("work", *work);
  return forecast;
}

}  // namespace slosh
