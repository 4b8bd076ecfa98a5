#include "fluid/seeding.hpp"

#include <algorithm>

#include "domains/hash.hpp"
#include "fluid/furnishing.hpp"
#include "particles/particle_file.hpp"

namespace slosh {
namespace {

/// Decides which sites of one fill get a particle: those in its shape that no earlier fill has taken.
class SiteFilter {
 public:
  SiteFilter(const FluidScene& scene, const Fill& fill) : scene_(scene), fill_(fill) {
    for (const Fill* other = scene.fills.data(); other != &fill; ++other) {
      if (other->shape && !other->bounds.grown(scene.spacing).clipped(fill.bounds).empty())
        earlier_.push_back(other);
    }
  }

  bool takes(const Index3& cell) const {
    const Vec3d point = fill_.sites.position(cell);
    return holds(fill_, cell, point) && std::ranges::none_of(earlier_, [&](const Fill* other) {
             const bool same_lattice =
                 other->sites.corner == fill_.sites.corner && other->sites.step == fill_.sites.step;
             return same_lattice ? holds(*other, cell, point)
                                 : other->shape->distance(point) < 0.5 * scene_.spacing;
           });
  }

 private:
  static bool holds(const Fill& fill, const Index3& cell, const Vec3d& point) {
    for (int axis = 0; axis < 3; ++axis) {
      if (cell[axis] < fill.sites.first[axis] || cell[axis] >= fill.sites.end[axis]) return false;
    }
    return fill.shape->is_plain_box() || fill.shape->contains(point);
  }

  const FluidScene& scene_;
  const Fill& fill_;
  std::vector<const Fill*> earlier_;
};

/// Between -1 and 1 along each axis.
Vec3d noise_of(std::int64_t id) {
  const auto along = [id](int axis) {
    return static_cast<double>(scramble(scramble(id) + axis)) * 0x1p-63 - 1;
  };
  return {along(0), along(1), along(2)};
}

Vec3d file_position(const FluidScene& scene, const FileParticle& particle) {
  return scene.tank.period().wrap(particle.position - scene.origin);
}

}  // namespace

std::vector<Vec3d> sample_particles(const FluidScene& scene, const Communicator& comm, int count) {
  std::vector<Vec3d> sample;
  if (comm.size() == 1) return sample;
  const std::int64_t stride = std::llround(summarize(scene.fills).particles / comm.size() / count) + 1;
  for (const Fill& fill : scene.fills) {
    if (!fill.shape) {
      for_each_particle_in(fill.file, [&](const FileParticle& particle) {
        if (scramble(particle.id) % (stride * comm.size()) == static_cast<std::uint64_t>(comm.rank())) {
          sample.push_back(file_position(scene, particle));
        }
      });
      continue;
    }
    const SiteFilter filter(scene, fill);
    for (std::int64_t run = comm.rank(); run * stride < fill.id_count; run += comm.size()) {
      const std::int64_t site = run * stride + static_cast<std::int64_t>(scramble(run) % stride);
      const Index3 cell = fill.sites.cell(site);
      const Vec3d position = fill.sites.position(cell, scene.origin);
      if (filter.takes(cell) && place_among_solids(scene, position)) sample.push_back(position);
    }
  }
  return sample;
}

HostArrays seed_particles(const FluidScene& scene, const Box& box) {
  std::vector<std::int64_t> ids;
  std::vector<Vec3d> positions;
  std::vector<Vec3f> velocities;
  const auto add = [&](std::int64_t id, const Vec3d& position, const Vec3d& velocity) {
    const std::optional<Vec3d> place = place_among_solids(scene, position);
    if (!place) return;
    ids.push_back(id);
    positions.push_back(*place);
    velocities.push_back(velocity.as<float>());
  };

  for (const Fill& fill : scene.fills) {
    if (!fill.shape) {
      for_each_particle_in(fill.file, [&](const FileParticle& particle) {
        const Vec3d position = file_position(scene, particle);
        if (box.contains(position))
          add(fill.first_id + particle.id, position, particle.velocity + fill.velocity);
      });
      continue;
    }
    const SiteFilter filter(scene, fill);
    const Sites near = fill.sites.within(box.shifted(scene.origin).grown(scene.spacing));
    for (Index3 cell = near.first; cell.z < near.end.z; ++cell.z) {
      for (cell.y = near.first.y; cell.y < near.end.y; ++cell.y) {
        for (cell.x = near.first.x; cell.x < near.end.x; ++cell.x) {
          const Vec3d position = fill.sites.position(cell, scene.origin);
          if (!box.contains(position) || !filter.takes(cell)) continue;
          const std::int64_t id = fill.first_id + fill.sites.number(cell);
          add(id, fill.jitter > 0 ? position + noise_of(id) * fill.jitter : position, fill.velocity);
        }
      }
    }
  }

  HostArrays arrays;
  arrays.push_back(HostArray::from("id", std::move(ids)));
  arrays.push_back(HostArray::from("position", std::move(positions)));
  arrays.push_back(HostArray::from("velocity", std::move(velocities)));
  return arrays;
}

}  // namespace slosh
