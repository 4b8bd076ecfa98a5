#pragma once

#include "render/environment.hpp"
#include "render/sphere_buffer.hpp"
#include "render/volume.hpp"

// A view gives the colour at each sample of the picture; there are two by two of them to a pixel. The bare
// weights in the shading are chosen for their look, and are no physical constants.

namespace slosh {

struct ViewBase {
  Camera camera;
  Environment environment;
  SphereBuffer spheres;

  SLOSH_FN Ray ray(int x, int y) const {
    return camera.ray(0.5F * static_cast<float>(x) + 0.25F, 0.5F * static_cast<float>(y) + 0.25F);
  }
  SLOSH_FN float distance(const SphereFragment& fragment, const Ray& ray) const {
    return fragment.depth() / dot(ray.direction, camera.forward);
  }
};

/// Clear liquid: it reflects the environment, bends the view at its free surface and absorbs along the rays.
/// Drops too small for the voxels are spheres.
struct VolumeView : ViewBase {
  Volume liquid;
  Color absorption;
  float haze = 0;  ///< scattering, as a share of the strongest absorption

  SLOSH_FN Color operator()(int x, int y) const {
    const Ray ray = this->ray(x, y);
    const Environment::RayResult dry = environment.trace(ray);
    const SphereFragment drop = spheres.at(x, y);
    const Interval within = liquid.interval(ray, dry.distance);
    const float hit_distance = liquid.first_hit(ray, within);
    Color color =
        hit_distance < far_away ? shade_liquid(ray, hit_distance, hit_distance == within.from) : dry.color;
    if (drop.exists() && distance(drop, ray) < lesser(hit_distance, dry.distance)) {
      color = mix(color, environment.shade(color_of(0xd8f2ff), drop.normal(camera), ray.direction), 0.75F);
    }
    return environment.over_near_edges(ray, color);
  }

 private:
  SLOSH_FN Color transmittance(float length) const {
    return {expf(-absorption.x * length), expf(-absorption.y * length), expf(-absorption.z * length)};
  }

  /// The environment map for reflections: two lamps, and a dark horizon that outlines the liquid against the
  /// backdrop.
  SLOSH_FN Color sky(const Vec3f& direction) const {
    const Vec3f lamp = unit(cross({0, 0, 1}, camera.right) - camera.right * 0.3F + Vec3f{0, 0, 1.1F});
    const float glare = 9 * smoothstep(0.95F, 1, dot(direction, lamp)) +
                        50 * smoothstep(0.98F, 1, dot(direction, environment.sun));
    return mix(color_of(0x0c4a80), color_of(0xb4e0ff), smoothstep(0.1F, 0.6F, direction.z)) +
           Color{glare, glare, glare};
  }

  SLOSH_FN float strongest() const { return greater(absorption.x, greater(absorption.y, absorption.z)); }

  /// Of scattered light: what is absorbed least comes back most.
  SLOSH_FN Color hue() const {
    const Color loss = absorption + Color{1e-6F, 1e-6F, 1e-6F};
    const Color share = Color{1 / loss.x, 1 / loss.y, 1 / loss.z} * lesser(loss.x, lesser(loss.y, loss.z));
    return times(share, share) * 0.6F;
  }

  /// The depth of liquid above a point, which dims its light. A narrow tank lets most of it in at the sides.
  SLOSH_FN float depth_at(const Vec3f& point) const {
    const float width = 2 * lesser(environment.half_size.x, environment.half_size.y);
    return liquid.thickness(Ray(point, {0, 0, 1}), far_away) * lesser(width / environment.half_size.z, 1.0F);
  }

  /// The share of the sun that falls on the free surface.
  SLOSH_FN float sunlight(const Vec3f& point, const Vec3f& normal) const {
    const float facing = dot(normal, environment.sun);
    if (facing <= 0) return 0;
    const Ray to_sun(point + normal * (2 / liquid.grid.per_length.z), environment.sun);
    return facing * expf(-4 * strongest() * liquid.thickness(to_sun, far_away));
  }

  /// Rays pass the tank's panes unbent, so that the side of the liquid is a true section.
  SLOSH_FN Color shade_liquid(const Ray& ray, float hit_distance, bool at_pane) const {
    const Vec3f point = ray.at(hit_distance);
    const Vec3f normal = at_pane ? box_normal(environment.half_size, point) : liquid.normal(point);
    const float facing = clamped(-dot(normal, ray.direction), 0.02F, 1.0F);
    constexpr float ratio = 1 / 1.33F;  // of the refractive indices of air and water
    const float cos_refracted = sqrtf(1 - ratio * ratio * (1 - facing * facing));
    const Ray inner(point, at_pane ? ray.direction
                                   : unit(ray.direction * ratio + normal * (ratio * facing - cos_refracted)));

    const Environment::RayResult behind = environment.trace(inner);
    const float least_length =
        at_pane ? 0 : 0.4F / greater(strongest(), 4.0F);  // so that the thinnest sheet shows
    const float length = least_length + liquid.thickness(inner, behind.distance);
    // The liquid also scatters light, of which less is left the more liquid it has come through.
    const float depth = at_pane ? depth_at(point - normal * 1e-4F) : 0;
    const float scattered_share = 1 - expf(-haze * strongest() * length);
    const float sunlit = at_pane ? 0.8F : 0.48F + 0.92F * sunlight(point, normal);
    const Color scattered = times(hue(), transmittance(5 * depth)) * sunlit;
    const Color within = mix(times(behind.color, transmittance(length + depth)), scattered, scattered_share);
    if (at_pane) return within;

    const float grazing = (1 - facing) * (1 - facing);
    const float reflectance = 0.03F + 0.8F * grazing * grazing * (1 - facing);  // after Schlick (1994)
    return mix(within, sky(ray.direction + normal * (2 * facing)), reflectance);
  }
};

/// Each particle as a coloured sphere.
struct ParticleView : ViewBase {
  Palette palette;

  SLOSH_FN Color operator()(int x, int y) const {
    const Ray ray = this->ray(x, y);
    const Environment::RayResult result = environment.trace(ray);
    const SphereFragment fragment = spheres.at(x, y);
    const bool shows = fragment.exists() && distance(fragment, ray) < result.distance;
    return environment.over_near_edges(ray, shows ? shaded(fragment, x, y, ray) : result.color);
  }

 private:
  /// The depths round a sample give the normal of the whole surface, and its ambient occlusion.
  SLOSH_FN Color shaded(const SphereFragment& fragment, int x, int y, const Ray& ray) const {
    const float depth = fragment.depth();
    const float sample_size = depth / (2 * camera.focal_length);
    const float size = spheres.radius / sample_size;
    const int reach = static_cast<int>(clamped(3 * size, 6.0F, 200.0F));
    const float span = static_cast<float>(reach) * sample_size;
    const auto rise = [&](int across, int down) {
      return clamped((depth - spheres.at(x + across, y + down).depth()) / span, -3.0F, 3.0F);
    };
    const float left = rise(-reach, 0), right = rise(reach, 0), above = rise(0, -reach),
                below = rise(0, reach);
    const Vec3f surface_normal =
        unit(camera.right * (left - right) + camera.up * (below - above) - camera.forward * 2);
    const float occlusion = saturated(0.25F * (greater(left + right, 0.0F) + greater(above + below, 0.0F)));
    // Spheres of a sample or two would only flicker.
    const Vec3f normal = unit(mix(surface_normal, fragment.normal(camera), 0.65F * smoothstep(1, 5, size)));
    return environment.shade(palette(fragment.level()), normal, ray.direction) * (1.1F - 0.6F * occlusion);
  }
};

}  // namespace slosh
