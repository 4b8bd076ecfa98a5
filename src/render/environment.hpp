#pragma once

#include "render/palette.hpp"
#include "render/solid_instance.hpp"

namespace slosh {

/// The share of the light that reaches each part of the floor.
struct FloorLight {
  float left = 0, front = 0;  ///< x and y of the first texel
  float per_length = 1;
  int width = 0, depth = 0;
  const Color* texels = nullptr;

  SLOSH_FN Color at(const Vec3f& point) const {
    const float x = (point.x - left) * per_length;
    const float y = (point.y - front) * per_length;
    if (!(x > 0 && y > 0 && x < static_cast<float>(width - 1) && y < static_cast<float>(depth - 1))) {
      return {1, 1, 1};
    }
    const Color* texel = texels + static_cast<int>(y) * width + static_cast<int>(x);
    const float along = x - floorf(x);
    return mix(mix(texel[0], texel[1], along), mix(texel[width], texel[width + 1], along), y - floorf(y));
  }
};

/// All but the particles: a glass tank with a tiled floor, its solids, and a bright backdrop.
/// Without a tank there is only a dark background.
struct Environment {
  struct RayResult {
    float distance;
    Color color;
  };

  bool has_tank = false;
  Vec3f half_size;
  float edge_radius = 0;  ///< half the width of the tank's edges
  float tile = 1;         ///< the width of the floor's tiles
  Vec3f sun;              ///< the unit vector towards the sun
  const SolidInstance* instances = nullptr;
  int instance_count = 0;
  FloorLight floor_light;

  /// What a ray ends on, but for the tank's near edges.
  SLOSH_FN RayResult trace(const Ray& ray) const {
    if (!has_tank) return {far_away, dark_background()};
    RayResult result = ground(ray);
    const Interval inside = through_edges(ray);
    if (!inside.empty() && inside.to > 0) {
      if (inside.to < result.distance + 4 * edge_radius && on_edge(ray.at(inside.to))) {
        result = {inside.to, mix(result.color, edge_color(), 0.55F)};
      } else if (inside.to < result.distance) {
        result.color = times(result.color, glass(ray.at(inside.to)));
      }
    }
    Hit hit{result.distance + edge_radius, {}};  // a face that lies on the floor hides it
    if (const SolidInstance* instance = first_instance(ray, hit))
      return {hit.distance, shade(instance->color, hit.normal, ray.direction)};
    return result;
  }

  /// Puts the tank's near edges over what lies behind them.
  SLOSH_FN Color over_near_edges(const Ray& ray, const Color& behind) const {
    const Interval inside = through_edges(ray);
    if (!has_tank || inside.empty() || !on_edge(ray.at(inside.from))) return behind;
    return mix(behind, edge_color(), 0.7F);
  }

  SLOSH_FN const SolidInstance* first_instance(const Ray& ray, Hit& hit) const {
    const SolidInstance* first = nullptr;
    for (int k = 0; k < instance_count; ++k) {
      if (instances[k].intersect(ray, hit)) first = &instances[k];
    }
    return first;
  }

  /// Ambient, diffuse and Blinn-Phong specular light. The weights only set the look.
  SLOSH_FN Color shade(const Color& color, const Vec3f& normal, const Vec3f& view) const {
    const float light =
        0.42F + 0.14F * normal.z + 0.5F * greater(dot(normal, sun), 0.0F) - 0.12F * dot(normal, view);
    float specular = greater(dot(normal, unit(sun - view)), 0.0F);
    for (int k = 0; k < 5; ++k) specular *= specular;  // to the 32nd power
    return color * light + Color{1, 1, 1} * (0.14F * specular);
  }

 private:
  static SLOSH_FN Color backdrop() { return color_of(0xb4c0d2); }
  static SLOSH_FN Color edge_color() { return color_of(0x39465a); }

  SLOSH_FN Interval through_edges(const Ray& ray) const {
    const Vec3f outer = half_size + Vec3f{edge_radius, edge_radius, edge_radius};
    return ray.through(-outer, outer);
  }

  SLOSH_FN bool on_edge(const Vec3f& point) const {
    const Vec3f gap = half_size - greater(point, -point);
    return static_cast<int>(gap.x < edge_radius) + static_cast<int>(gap.y < edge_radius) +
               static_cast<int>(gap.z < edge_radius) >=
           2;
  }

  /// The tint of the far panes differs a little, so that the eye can tell them apart.
  SLOSH_FN Color glass(const Vec3f& point) const {
    return box_normal(half_size, point).x != 0 ? Color{0.86F, 0.9F, 0.93F} : Color{0.93F, 0.955F, 0.975F};
  }

  SLOSH_FN RayResult ground(const Ray& ray) const {
    const float distance = (-half_size.z - ray.origin.z) * ray.inverse_direction.z;
    if (ray.direction.z > -1e-6F || distance < -edge_radius) return {far_away, backdrop()};
    const Vec3f point = ray.at(distance);
    Color color =
        mix(backdrop(), color_of(0xfbfcfe), 1 / (1 + 0.4F * (point.x * point.x + point.y * point.y)));
    if (fabsf(point.x) < half_size.x && fabsf(point.y) < half_size.y) {
      const auto tiles =
          static_cast<int>((point.x + half_size.x) / tile) + static_cast<int>((point.y + half_size.y) / tile);
      color = tiles % 2 == 0 ? color_of(0xf1f2f4) : color_of(0xdadee5);
    }
    return {distance, times(color, floor_light.at(point))};
  }
};

}  // namespace slosh
