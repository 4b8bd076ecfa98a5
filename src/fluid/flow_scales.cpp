#include "fluid/flow_scales.hpp"

#include <algorithm>
#include <numbers>

namespace slosh {
namespace {

/// The height that liquid in `filled` can fall along each axis.
Vec3d fall_heights(const FluidScene& scene, const Box& filled) {
  Vec3d height = filled.size();
  for (int axis = 0; axis < 3; ++axis) {
    const bool downwards = scene.gravity[axis] < 0;
    if (scene.tank.faces[2 * axis + (downwards ? 0 : 1)] != Face::wall) continue;
    height[axis] =
        downwards ? filled.max[axis] - scene.tank.box.min[axis] : scene.tank.box.max[axis] - filled.min[axis];
  }
  return height;
}

}  // namespace

FlowScales estimate_scales(const FluidScene& scene) {
  const FillSummary filled = summarize(scene.fills);
  const double radius = liquid_radius(scene);
  const Vec3d pull{std::abs(scene.gravity.x), std::abs(scene.gravity.y), std::abs(scene.gravity.z)};
  double head = filled.particles > 0 ? dot(pull, fall_heights(scene, filled.bounds)) : 0;
  if (!scene.flow->emitters.empty()) head = dot(pull, scene.tank.box.size());  // they may fill the tank
  const double length = head > 0 ? head / norm(pull) : radius;
  const Pace driven = scene.solids->pace;

  // Each term is a pressure over the density.
  double speed2 = head + driven.acceleration * length;
  speed2 += 0.5 * std::pow(std::max({filled.top_speed, scene.flow->top_speed(), driven.speed}), 2);
  speed2 += (2 * scene.surface_tension / radius + cohesive_pressure(scene)) / scene.density;
  if (scene.self_gravity)
    speed2 += 2 * std::numbers::pi / 3 * scene.self_gravity->constant * scene.density * radius * radius;
  const double idle_speed = scene.spacing / 0.1;  // when nothing drives the liquid, any scale will do
  return {speed2 > 0 ? std::sqrt(speed2) : idle_speed, length};
}

double smoothing_time(const FluidScene& scene) { return 0.16 * scene.spacing / scene.scales.speed; }

double effective_viscosity(const FluidScene& scene) {
  // Smoothing by a share c in a time t diffuses as c <r^2> / (6 t), and <r^2> is h^2 / 5 for Wendland's
  // kernel.
  const double of_xsph = scene.solver.xsph * scene.support() * scene.support() / (30 * smoothing_time(scene));
  return std::max(scene.viscosity, of_xsph);
}

double liquid_radius(const FluidScene& scene) {
  return std::cbrt(std::max(summarize(scene.fills).particles, 1.0) * 0.75 / std::numbers::pi) * scene.spacing;
}

}  // namespace slosh
