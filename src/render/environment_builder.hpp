#pragma once

#include <deque>

#include "bodies/solid.hpp"
#include "geometry/mesh.hpp"
#include "render/camera.hpp"
#include "render/coloring.hpp"
#include "render/environment.hpp"
#include "render/point_cloud.hpp"

namespace slosh {

/// Sets up the `Environment` of each picture, and keeps the memory that it points into.
class EnvironmentBuilder {
 public:
  explicit EnvironmentBuilder(const SceneInfo& scene_info)
      : solids_(scene_info.solids), box_(scene_info.box()) {
    if (!solids_) return;
    for (const Solid& solid : solids_->solids) {
      const Mesh* mesh = solid.shape.mesh();
      trees_.push_back(mesh == nullptr
                           ? TriangleTree{}
                           : TriangleTree{nodes_.emplace_back("mesh_nodes").assign(mesh->nodes()),
                                          triangles_.emplace_back("mesh").assign(mesh->triangles())});
    }
  }

  double unit() const { return norm(box_.size()) / 2; }
  /// Given the pose of the tank.
  RenderFrame frame(const Pose& tank) const { return {Pose{{}, -box_.center()} * tank.inverse(), unit()}; }

  /// `poses` take each solid from where the scene places it to the tank's frame.
  Environment build(const Camera& camera, std::span<const Pose> poses) {
    Environment environment;
    environment.has_tank = solids_ != nullptr;
    environment.half_size = (box_.size() / (2 * unit())).as<float>();
    environment.edge_radius =
        0.7F * camera.pixel_size() * greater(static_cast<float>(camera.height) / 720, 1.0F);
    environment.tile = static_cast<float>(round_step(greater(box_.size().x, box_.size().y), 32) / unit());
    // High up, over the viewer's left shoulder.
    environment.sun =
        slosh::unit(Vec3f{0, 0, 1} - camera.right * 0.55F - cross({0, 0, 1}, camera.right) * 0.25F);

    std::vector<SolidInstance> instances;
    for (std::size_t k = 0; k < trees_.size(); ++k)
      instances.push_back(instance(solids_->solids[k], trees_[k], poses[k]));
    environment.instances = instances_.assign(instances);
    environment.instance_count = static_cast<int>(instances.size());
    return environment;
  }

  /// Casts soft shadows of the particles and solids. `dimming` is what the liquid takes from the sunlight in
  /// a unit of length. Collective.
  void light_floor(Environment& environment, const PointCloud& cloud, const Color& extinction,
                   const Communicator& comm) {
    if (!environment.has_tank) return;
    constexpr int softness = 4;  // texels
    const Vec3f half = environment.half_size;
    const Vec3f slant = environment.sun / environment.sun.z;
    const float texel = greater(cloud.spacing, 2.4F / 256);
    const Vec3f margin = Vec3f{texel, texel, 0} * (softness + 2);
    const Vec3f low = lesser(-half, -half - slant * (2 * half.z)) - margin;
    const Vec3f high = greater(half, half - slant * (2 * half.z)) + margin;
    FloorLight light{low.x, low.y, 1 / texel, static_cast<int>((high.x - low.x) / texel) + 2,
                     static_cast<int>((high.y - low.y) / texel) + 2};
    const int count = light.width * light.depth;

    constexpr int parts = 64;  // of a texel, each way
    std::uint64_t* shadow = shadow_.clear(count, 0);
    for_each_index(
        "cast_shadows", cloud.count, KOKKOS_LAMBDA(int i) {
          const Vec3f point = cloud.points[i] - slant * (cloud.points[i].z + half.z);
          const Vec3f place = (point - low) * light.per_length;
          if (!(place.x > 0 && place.y > 0 && place.x < light.width - 1 && place.y < light.depth - 1)) return;
          const Vec3<int> fine = Vec3f{place.x * parts, place.y * parts, 0}.as<int>();
          const std::uint64_t x = fine.x % parts, y = fine.y % parts;
          std::uint64_t* at = shadow + fine.y / parts * light.width + fine.x / parts;
          Kokkos::atomic_add(at, (parts - x) * (parts - y));
          Kokkos::atomic_add(at + 1, x * (parts - y));
          Kokkos::atomic_add(at + light.width, (parts - x) * y);
          Kokkos::atomic_add(at + light.width + 1, x * y);
        });
    shadow_.blend(comm, Blend::sum);

    const float per_count = cloud.spacing * cloud.spacing * cloud.spacing / (texel * texel * parts * parts);
    Color* texels = light_.reserve(2 * count);
    const Environment unlit = environment;
    for_each_pixel(
        "light_floor", count, KOKKOS_LAMBDA(int k) {
          const Color loss = extinction * (per_count * static_cast<float>(shadow[k]));
          const Vec3f point = Vec3<int>{k % light.width, k / light.width, 0}.as<float>() * texel;
          Hit hit;
          const SolidInstance* instance =
              unlit.first_instance(Ray(point + Vec3f{low.x, low.y, 1e-4F - half.z}, unlit.sun), hit);
          const Color sunlight = instance != nullptr && !instance->container
                                     ? Color{}
                                     : Color{expf(-loss.x), expf(-loss.y), expf(-loss.z)};
          texels[k] = Color{0.5F, 0.55F, 0.63F} + times(Color{0.5F, 0.45F, 0.37F}, sunlight);
        });
    blur(texels, texels + count, light.width, light.depth, softness);
    light.texels = texels;
    environment.floor_light = light;
  }

 private:
  SolidInstance instance(const Solid& solid, const TriangleTree& tree, Pose pose) const {
    // What floats is drawn whole, wherever it is. All else is cut off at the tank.
    if (solid.body) pose.shift -= solids_->basin.periods_in(pose(solid.center) - box_.center());
    const double tolerance = 1e-4 * unit();
    Box shown = solid.shape.kind() == ShapeKind::plane ? box_ : pose(solid.shape.bounds()).grown(tolerance);
    if (!solid.body) shown = shown.clipped(box_.grown(tolerance));
    shown.max = greater(shown.min, shown.max);
    const RenderFrame to_render = frame({});
    return {solid.shape.primitive(),
            tree,
            (to_render.from_scene * pose * solid.shape.pose()).inverse(),
            unit(),
            to_render(shown.min),
            to_render(shown.max),
            solid.container,
            color_of(solid.body             ? 0xff7a30
                     : solid.container      ? 0xf0f7ff
                     : solid.motion.moves() ? 0xf2c14e
                                            : 0xcfc6b8)};
  }

  std::shared_ptr<const SolidsScene> solids_;
  Box box_;
  std::deque<Buffer<TreeNode>> nodes_;
  std::deque<Buffer<Triangle>> triangles_;
  std::vector<TriangleTree> trees_;
  Buffer<SolidInstance> instances_{"solid_instances"};
  CompositeBuffer shadow_{"floor_shadow"};
  Buffer<Color> light_{"floor_light"};
};

}  // namespace slosh
