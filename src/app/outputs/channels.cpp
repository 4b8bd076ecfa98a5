#include "app/outputs/channels.hpp"

#include <fmt/core.h>

#include <bit>

#include "bodies/solid.hpp"
#include "domains/hash.hpp"
#include "geometry/tessellate.hpp"

namespace slosh {
namespace {

using catalyst::Channel;

/// Surfaces, with the number of the one that each point belongs to.
Channel surfaces_channel(const std::string& name, const std::vector<Surface>& surfaces) {
  std::size_t count = 0;
  for (const Surface& surface : surfaces) count += surface.vertices.size();
  Channel channel{
      name, {HostArray::of<Vec3d>("position", count), HostArray::of<std::int64_t>("solid", count)}, {}};
  channel.triangles.emplace();
  std::int64_t next = 0;
  for (std::size_t k = 0; k < surfaces.size(); ++k) {
    for (const Surface::Face& face : surfaces[k].faces) {
      for (const unsigned corner : face) channel.triangles->push_back(next + corner);
    }
    for (const Vec3d& vertex : surfaces[k].vertices) {
      channel.points[0].as<Vec3d>()[next] = vertex;
      channel.points[1].as<std::int64_t>()[next++] = static_cast<std::int64_t>(k);
    }
  }
  return channel;
}

Surface placed(const Shape& shape, const Pose& in_tank, const Pose& tank_pose, const Box& tank) {
  Surface surface = tessellate(shape, in_tank.inverse()(tank));
  for (Vec3d& vertex : surface.vertices) vertex = tank_pose(in_tank(vertex));
  return surface;
}

/// About half a million particles at most, and the same ones from step to step.
Channel sample_of(const HostArrays& particles, std::int64_t total) {
  const std::uint64_t one_in = std::bit_ceil(static_cast<std::uint64_t>(total) / 500000 + 1);
  const std::span<const std::int64_t> ids = particles.named("id").as<std::int64_t>();
  Channel sample{"sample", {}, {}};
  for (const HostArray& array : particles) {
    std::vector<std::byte>& bytes = sample.points.emplace_back(HostArray{array.name, array.type, {}}).bytes;
    for (std::size_t row = 0; row < ids.size(); ++row) {
      if ((scramble(ids[row]) & (one_in - 1)) != 0) continue;
      const auto kept = std::span(array.bytes).subspan(row * array.type.bytes(), array.type.bytes());
      bytes.insert(bytes.end(), kept.begin(), kept.end());
    }
  }
  return sample;
}

}  // namespace

Channels::Channels(const Case& input, bool with_sample, bool is_root)
    : solids_(is_root ? input.scene.solids : nullptr), with_sample_(with_sample) {}

std::vector<Channel> Channels::now(Simulation& simulation) const {
  std::vector<Surface> solids, tank;
  if (solids_) {
    const std::vector<Pose> poses = simulation.poses();
    const Box& box = solids_->basin.box;
    tank.push_back(placed(Shape::box(box), {}, poses[0], box));
    for (const Solid& solid : solids_->solids) {
      solids.push_back(placed(solid.shape, poses[1 + solids.size()], poses[0], box));
    }
  }
  std::vector<Channel> channels{surfaces_channel("solids", solids), surfaces_channel("tank", tank)};
  HostArrays particles = simulation.particles(simulation.field_names());
  if (with_sample_) channels.push_back(sample_of(particles, simulation.particle_count()));
  channels.push_back({"particles", std::move(particles), {}});
  return channels;
}

std::vector<std::string> script_arguments(const Case& input, const std::filesystem::path& folder) {
  const OutputSettings& output = input.output;
  const double interval = output.frame_interval > 0      ? output.frame_interval
                          : output.snapshot_interval > 0 ? output.snapshot_interval
                                                         : input.scene.duration / 100;
  const auto [low, high] = input.scene_info().swept_box();
  return {"--folder=" + absolute(folder).string(), fmt::format("--interval={}", interval),
          fmt::format("--spacing={}", input.forecast.spacing),
          fmt::format("--rest_density={}", input.forecast.rest_density),
          fmt::format("--bounds={},{},{},{},{},{}", low.x, high.x, low.y, high.y, low.z, high.z)};
}

}  // namespace slosh
