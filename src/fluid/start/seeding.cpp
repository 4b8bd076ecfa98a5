#include "fluid/start/seeding.hpp"

#include <algorithm>

#include "domains/hash.hpp"
#include "fluid/start/file_particles.hpp"
#include "fluid/start/tank_contents.hpp"
#include "particles/particle_file.hpp"

namespace slosh {
namespace {

/// Decides which sites of one fill get a particle: those in its shape that no file and no earlier
/// fill has taken.
class SiteFilter {
 public:
  SiteFilter(const FluidScene& scene, const Fill& fill, const FileParticles* files)
      : scene_(scene), fill_(fill), files_(files) {
    for (const Fill* other = scene.fills.data(); other != &fill; ++other) {
      if (other->shape && !other->bounds.grown(scene.spacing).clipped(fill.bounds).empty())
        earlier_.push_back(other);
    }
  }

  bool takes(const Index3& cell) const {
    const Vec3d point = fill_.sites.position(cell);
    const auto has_taken = [&](const Fill* other) {
      const bool same_lattice =
          other->sites.corner == fill_.sites.corner && other->sites.step == fill_.sites.step;
      return same_lattice ? other->holds(cell)
                          : other->shape->distance(point) < 0.5 * scene_.spacing && !other->is_dry_at(point);
    };
    return fill_.holds(cell) && std::ranges::none_of(earlier_, has_taken) &&
           (files_ == nullptr || !files_->fill_up(fill_.sites.position(cell, scene_.origin)));
  }

  /// Whether all of `block` is sure to fare alike, with this filter and among the solids.
  bool is_uniform(const Sites& block) const {
    const Box box = block.bounds();
    const double margin = fill_.jitter + 0.1 * scene_.spacing;
    const auto is_near = [&](const Fill* other) {
      return overlap(other->bounds, box.grown(2 * scene_.spacing));
    };
    return std::ranges::none_of(earlier_, is_near) && !files_->may_fill_up(box.shifted(-scene_.origin)) &&
           !fill_.may_vary(block, margin) && !scene_.solids->may_cross(box.grown(margin));
  }

 private:
  const FluidScene& scene_;
  const Fill& fill_;
  const FileParticles* files_;  ///< null for a sample, which may overlook them
  std::vector<const Fill*> earlier_;
};

/// Between -1 and 1 along each axis.
Vec3d noise_of(std::int64_t id) {
  const auto along = [id](int axis) {
    return static_cast<double>(scramble(scramble(id) + axis)) * 0x1p-63 - 1;
  };
  return {along(0), along(1), along(2)};
}

struct Seeds {
  std::vector<std::int64_t> ids;
  std::vector<Vec3d> positions;
  std::vector<Vec3f> velocities;

  /// Room that stays unused costs nothing, while growing would copy everything twice over.
  void reserve(std::size_t count) {
    ids.reserve(count);
    positions.reserve(count);
    velocities.reserve(count);
  }

  void add(std::int64_t id, const Vec3d& position, const Vec3d& velocity) {
    ids.push_back(id);
    positions.push_back(position);
    velocities.push_back(velocity.as<float>());
  }
};

/// Halves the fill's sites into blocks until no surface crosses them, and calls `visit(block, is_uniform)`
/// for those that may hold particles. So the tests of single sites go with the surfaces' area.
template <class Visit>
void for_each_block(const FluidScene& scene, const SiteFilter& filter, const Sites& sites,
                    const Visit& visit) {
  constexpr double few = 8;
  for (std::vector<Sites> pending{sites}; !pending.empty();) {
    const Sites block = pending.back();
    pending.pop_back();
    if (block.count() == 0) continue;
    if (filter.is_uniform(block)) {
      if (filter.takes(block.first) && place_among_solids(scene, block.position(block.first, scene.origin)))
        visit(block, true);
    } else if (block.count() <= few) {
      visit(block, false);
    } else {
      const Index3 size = block.size();
      const int wider = size.x > size.y ? 0 : 1;
      const int axis = size[wider] > size.z ? wider : 2;
      const std::int64_t middle = block.first[axis] + size[axis] / 2;
      pending.emplace_back(block).first[axis] = middle;
      pending.emplace_back(block).end[axis] = middle;
    }
  }
}

Sites sites_near(const FluidScene& scene, const Fill& fill, const Box& box) {
  return fill.sites.within(box.shifted(scene.origin).grown(scene.spacing));
}

/// Adds the particles of a fill with a shape that lie in `box`.
void sow(const FluidScene& scene, const Fill& fill, const Box& box, const FileParticles& files,
         Seeds& seeds) {
  const SiteFilter filter(scene, fill, &files);
  for_each_block(scene, filter, sites_near(scene, fill, box), [&](const Sites& block, bool is_uniform) {
    for (Index3 cell = block.first; cell.z < block.end.z; ++cell.z) {
      for (cell.y = block.first.y; cell.y < block.end.y; ++cell.y) {
        for (cell.x = block.first.x; cell.x < block.end.x; ++cell.x) {
          Vec3d position = fill.sites.position(cell, scene.origin);
          if (!box.contains(position) || !(is_uniform || filter.takes(cell))) continue;
          const std::int64_t id = fill.first_id + fill.sites.number(cell);
          if (fill.jitter > 0) position += noise_of(id) * fill.jitter;
          const std::optional<Vec3d> place = is_uniform ? position : place_among_solids(scene, position);
          // A site that lies on a sheet may have been moved to its dry side.
          if (place && (is_uniform || !fill.is_dry_at(*place + scene.origin)))
            seeds.add(id, *place, fill.velocity);
        }
      }
    }
  });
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
          sample.push_back(scene.tank.period().wrap(particle.position - scene.origin));
        }
      });
      continue;
    }
    const SiteFilter filter(scene, fill, nullptr);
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
  double expected = 0;
  for (const Fill& fill : scene.fills) {
    if (fill.shape) expected += std::min(1.02 * fill.particles, sites_near(scene, fill, box).count());
  }
  Seeds seeds;
  seeds.reserve(static_cast<std::size_t>(expected));
  const FileParticles files(scene, box);
  files.for_each_kept([&](const FileParticles::Row& row) {
    if (const auto place = place_among_solids(scene, row.position)) seeds.add(row.id, *place, row.velocity);
  });
  for (const Fill& fill : scene.fills) {
    if (fill.shape) sow(scene, fill, box, files, seeds);
  }

  HostArrays arrays;
  arrays.push_back(HostArray::from("id", std::move(seeds.ids)));
  arrays.push_back(HostArray::from("position", std::move(seeds.positions)));
  arrays.push_back(HostArray::from("velocity", std::move(seeds.velocities)));
  return arrays;
}

}  // namespace slosh
