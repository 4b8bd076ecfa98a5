#include "fluid/start/file_particles.hpp"

#include <algorithm>
#include <bit>

#include "domains/hash.hpp"
#include "particles/particle_file.hpp"

namespace slosh {
namespace {

// In spacings. No point within a lattice is farther from its sites than 0.87.
constexpr double same_place = 0.01;
constexpr double own_room = 0.9;
constexpr double search_cell = 2;
constexpr double gauge_cell = 4;

constexpr std::size_t most_in_cell = 102;  // of the gauge: 1.6 times the liquid's 64
constexpr std::size_t most_gauge_cells = 4096;

/// An odd offset keeps a lattice's sites away from the cells' faces.
Vec3d cell_of(const Vec3d& position, double size) {
  const Vec3d place = position / size + Vec3d{0.037, 0.037, 0.037};
  return {std::floor(place.x), std::floor(place.y), std::floor(place.z)};
}

std::uint64_t hash_of(const Vec3d& cell) {
  const auto bits = [](double x) { return std::bit_cast<std::uint64_t>(x + 0.0); };
  return scramble(bits(cell.x) + scramble(bits(cell.y) + scramble(bits(cell.z))));
}

}  // namespace

FileParticles::FileParticles(const FluidScene& scene, const Box& box) : spacing_(scene.spacing), box_(box) {
  const Period period = scene.tank.period();
  const std::vector<Vec3d> shifts = period.shifts();
  const Box wanted = box.clipped(period.cell()).grown(spacing_);
  for (const Fill& fill : scene.fills) {
    if (fill.shape) continue;
    for_each_particle_in(fill.file, [&](const FileParticle& particle) {
      for (const Vec3d& shift : shifts) {
        const Vec3d position = period.wrap(particle.position - scene.origin) + shift;
        if (!wanted.contains(position)) continue;
        by_cell_.emplace_back(hash_of(cell_of(position, search_cell * spacing_)), rows_.size());
        rows_.push_back({fill.first_id + particle.id, position, particle.velocity + fill.velocity, &fill,
                         shift != Vec3d{}});
        reach_ = reach_.joined(Box{position, position}.grown(spacing_));
      }
    });
  }
  std::ranges::sort(by_cell_);
}

template <class Test>
bool FileParticles::any_near(const Vec3d& position, double radius, const Test& test) const {
  const Box ball = Box{position, position}.grown(radius);
  const Box cells{cell_of(ball.min, search_cell * spacing_), cell_of(ball.max, search_cell * spacing_)};
  for (unsigned corner = 0; corner < (cells.min == cells.max ? 1 : 8); ++corner) {
    const std::uint64_t hash = hash_of(corner_of(cells, corner));
    auto entry = std::ranges::lower_bound(by_cell_, std::pair{hash, std::size_t{0}});
    for (; entry != by_cell_.end() && entry->first == hash; ++entry) {
      if (norm(rows_[entry->second].position - position) < radius && test(entry->second)) return true;
    }
  }
  return false;
}

void FileParticles::for_each_kept(const std::function<void(const Row&)>& visit) const {
  for (std::size_t number = 0; number < rows_.size(); ++number) {
    const Row& row = rows_[number];
    if (row.is_image || !box_.contains(row.position)) continue;
    const auto is_earlier = [&](std::size_t other) { return other < number; };
    const auto is_of_earlier_file = [&](std::size_t other) { return rows_[other].fill < row.fill; };
    if (any_near(row.position, same_place * spacing_, is_earlier)) continue;
    if (row.fill != rows_.front().fill && any_near(row.position, own_room * spacing_, is_of_earlier_file))
      continue;
    visit(row);
  }
}

bool FileParticles::fill_up(const Vec3d& position) const {
  return reach_.contains(position) &&
         any_near(position, own_room * spacing_, [](std::size_t) { return true; });
}

void CrowdingGauge::add(const Vec3d& position) {
  const std::uint64_t cell = hash_of(cell_of(position, gauge_cell * spacing_));
  if (places_.size() == most_gauge_cells && !places_.contains(cell)) return;
  std::vector<std::uint64_t>& places = places_[cell];
  const std::uint64_t place = hash_of(cell_of(position, same_place * spacing_));
  if (places.size() <= 2 * most_in_cell && std::ranges::count(places, place) == 0) places.push_back(place);
}

bool CrowdingGauge::is_crowded() const {
  std::size_t all = 0;
  std::size_t crowded = 0;
  for (const auto& [cell, places] : places_) {
    all += places.size();
    if (places.size() > most_in_cell) crowded += places.size();
  }
  return 2 * crowded > all;
}

}  // namespace slosh
