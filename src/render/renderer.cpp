#include "render/renderer.hpp"

#include <array>

#include "render/environment_builder.hpp"
#include "render/glow.hpp"
#include "render/labels.hpp"
#include "render/pixel_sampler.hpp"
#include "render/views.hpp"
#include "render/volume_builder.hpp"

namespace slosh {

struct Renderer::Impl {
  Picture picture;
  SceneInfo scene_info;
  Communicator comm;
  Box swept_box = scene_info.swept_box();
  EnvironmentBuilder environments{scene_info};
  PixelSampler sampler{picture.width, picture.height, comm};
  VolumeBuilder volumes{};
  Glow glow{};
  CompositeBuffer spheres{"spheres"};
  Buffer<Vec3d> positions{"picture_positions"};
  Buffer<Vec3f> points{"picture_points"};
  Buffer<float> levels{"picture_levels"};

  PointCloud place(std::span<const Vec3d> in_scene, const RenderFrame& frame) {
    const auto count = static_cast<int>(in_scene.size());
    Vec3f* to = points.reserve(count);
    constexpr int batch = 1 << 18;  // spares the device a second copy of all positions
    for (int first = 0; first < count; first += batch) {
      const int rows = lesser(count - first, batch);
      const Vec3d* from = positions.assign(in_scene.subspan(first, rows));
      for_each_index(
          "place_points", rows, KOKKOS_LAMBDA(int i) { to[first + i] = frame(from[i]); });
    }
    return {count, to, nullptr, static_cast<float>(scene_info.forecast.spacing / frame.unit)};
  }

  ColorScale color(PointCloud& cloud, const HostArrays& particles) {
    std::vector<float> values = measure(picture.color, particles, scene_info.forecast.rest_density);
    const ColorScale scale = choose_scale(picture, values, comm);
    const double per_value = 1 / (scale.max - scale.min);
    for (float& value : values) value = saturated(static_cast<float>((value - scale.min) * per_value));
    cloud.levels = levels.assign(values);
    return scale;
  }

  /// Of all ranks' particles, as far as they are within `limits`.
  Box bounds(const PointCloud& cloud, const Box& limits) const {
    using Range = Kokkos::MinMax<float>;
    std::array<double, 6> reach{};
    for (int axis = 0; axis < 3; ++axis) {
      Range::value_type range{};
      Kokkos::parallel_reduce(
          "picture_bounds", indices(cloud.count),
          KOKKOS_LAMBDA(int i, Range::value_type& so_far) {
            so_far.min_val = lesser(cloud.points[i][axis], so_far.min_val);
            so_far.max_val = greater(cloud.points[i][axis], so_far.max_val);
          },
          Range(range));
      reach[axis] = cloud.count > 0 ? -range.min_val : -far_away;
      reach[3 + axis] = cloud.count > 0 ? range.max_val : -far_away;
    }
    comm.max(reach);
    return Box{{-reach[0], -reach[1], -reach[2]}, {reach[3], reach[4], reach[5]}}.clipped(limits);
  }

  Image draw_volume(const PointCloud& cloud, const Camera& camera, Environment environment) {
    // Without a tank, what flies far out of view must not coarsen the voxels.
    const Vec3d half = environment.has_tank ? environment.half_size.as<double>()
                                            : Vec3d{3, 3, 3} / lesser(picture.zoom, 1.0);
    const Box walls{-half, half};
    const double voxel = greater(cloud.spacing, camera.pixel_size());
    const Volume liquid = volumes.build(cloud, VoxelGrid::covering(bounds(cloud, walls), walls, voxel), comm);
    const Color absorption = (picture.absorption * environments.unit()).as<float>();
    environments.light_floor(environment, cloud, absorption + Color{1, 0.7F, 0.45F} * absorption.x, comm);
    constexpr float spray_fraction = 0.85F * Volume::surface;  // clearly outside the surface that rays find
    const auto is_spray = KOKKOS_LAMBDA(const Vec3f& point)->bool {
      return !liquid.grid.takes(liquid.grid.place(point)) || liquid.liquid_fraction(point) < spray_fraction;
    };
    const SphereBuffer spray =
        rasterize_spheres(spheres, cloud, 0.4F * cloud.spacing, is_spray, camera, comm);
    return sampler.sample(
        VolumeView{{camera, environment, spray}, liquid, absorption, static_cast<float>(picture.haze)});
  }

  Image draw_particles(const PointCloud& cloud, const Camera& camera, Environment environment,
                       const Palette& palette) {
    // Spheres of a liquid overlap a little. Bodies have no size, and get one that leaves them room.
    const auto total = static_cast<float>(comm.sum(cloud.count));
    const float radius = cloud.spacing > 0 ? 0.62F * cloud.spacing : 0.08F / cbrtf(total + 100);
    environments.light_floor(environment, cloud, Color{40, 40, 40}, comm);
    const SphereBuffer all = rasterize_spheres(
        spheres, cloud, radius, KOKKOS_LAMBDA(const Vec3f&)->bool { return true; }, camera, comm);
    return sampler.sample(ParticleView{{camera, environment, all}, palette});
  }
};

Renderer::Renderer(const Picture& picture, const SceneInfo& scene_info, const Communicator& comm)
    : impl_(new Impl{picture, scene_info, comm}) {}

Renderer::~Renderer() = default;

Image Renderer::draw(const FrameData& frame_data) {
  Impl& impl = *impl_;
  const Picture& picture = impl.picture;
  const std::span<const Pose> poses = frame_data.poses;
  const RenderFrame frame = impl.environments.frame(poses.empty() ? Pose{} : poses.front());
  const Camera camera = aim_camera(picture, impl.swept_box, frame);
  const Environment environment = impl.environments.build(camera, poses.subspan(poses.empty() ? 0 : 1));
  PointCloud cloud = impl.place(frame_data.particles.named("position").as<Vec3d>(), frame);

  ColorScale scale;
  Image image;
  if (picture.view == View::volume) {
    image = impl.draw_volume(cloud, camera, environment);
  } else {
    scale = impl.color(cloud, frame_data.particles);
    image = picture.view == View::glow
                ? impl.sampler.resolve(impl.glow.draw(cloud, camera, scale.palette, impl.comm))
                : impl.draw_particles(cloud, camera, environment, scale.palette);
  }
  if (picture.labels && impl.comm.is_root()) {
    add_labels(image, picture, scale, frame_data.time, impl.scene_info.forecast.spacing > 0);
  }
  return image;
}

}  // namespace slosh
