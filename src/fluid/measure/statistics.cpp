#include "fluid/measure/statistics.hpp"

#include <sstream>

#include "domains/error.hpp"
#include "particles/owned_rows.hpp"
#include "particles/step_reduction.hpp"

namespace slosh {
namespace {

/// 1 along each axis on which something stands still, and 0 where only differences of velocity matter.
Vec3f walled_axes(const FluidScene& scene) {
  const bool has_fixtures = !scene.solids->solids.empty() || !scene.flow->empty() || scene.tank.no_slip;
  Vec3f walled;
  for (int face = 0; face < face_count; ++face) {
    if (has_fixtures || scene.tank.faces[face] == Face::wall) walled[face / 2] = 1;
  }
  return walled;
}

[[noreturn]] void report_non_finite(const Liquid& liquid, const Progress& progress) {
  OwnedRows owned(liquid.fields);
  const HostArrays particles = owned.positions_and_ids(liquid.scene.origin);
  const HostArray velocities = owned.collect("velocity", liquid.velocity);
  std::ostringstream message;
  message << "the run turned non-finite at t = " << progress.time << " s, step " << progress.steps;
  liquid.domain.comm().together([&] {
    for (std::size_t row = 0; row < particles.rows(); ++row) {
      if (std::isfinite(norm(velocities.as<Vec3f>()[row]))) continue;
      const Vec3d at = particles.named("position").as<Vec3d>()[row];
      message << ": particle " << particles.named("id").as<std::int64_t>()[row] << " at (" << at.x << ", "
              << at.y << ", " << at.z << ")";
      throw SharedError(message.str());
    }
  });
  throw SharedError(message.str());
}

}  // namespace

StepTotals reduce_step(const Liquid& liquid, unsigned requests, Progress& progress) {
  enum Sum { count, compression, sums };
  enum Maximum {
    max_compression,
    speed2,
    carried_speed2,
    extent,
    walled_speed2,
    fastest,
    farthest = fastest + 6,
    maxima = farthest + 6
  };
  constexpr float compression_units = 1 << 24;
  const std::int64_t* tag = liquid.fields[FieldSet::tag];
  const Vec3d* position = liquid.fields[FieldSet::position];
  const Vec3f* velocity = liquid.fields[liquid.velocity];
  const Quad* mean_velocity = liquid.fields[liquid.mean_velocity];
  const float* density = liquid.fields[liquid.density];
  const bool has_ghosts = liquid.halo.needed();
  const bool is_bounded = liquid.scene.tank.exists();
  const Vec3f walled = walled_axes(liquid.scene);

  auto reduced = reduce_exactly<sums, maxima>(
      "step_totals", liquid.fields.size(), KOKKOS_LAMBDA(int row, ExactSums<sums, maxima>& t) {
        if (has_ghosts && !is_owned(tag[row])) return;
        const auto excess = static_cast<std::int64_t>(greater(density[row] - 1, 0.0F) * compression_units);
        t.sums[count] += 1;
        t.sums[compression] = wrapping_sum(t.sums[compression], excess);
        t.raise(max_compression, excess);
        t.raise(speed2, ordered_bits(dot(mean_velocity[row].v, mean_velocity[row].v)));
        t.raise(carried_speed2, ordered_bits(dot(velocity[row], velocity[row])));
        const Vec3f v = velocity[row];
        const Vec3f across{v.x * walled.x, v.y * walled.y, v.z * walled.z};
        t.raise(walled_speed2, ordered_bits(dot(across, across)));
        for (int face = 0; face < face_count; ++face) {
          const float sign = face % 2 == 0 ? -1 : 1;
          t.raise(fastest + face, signed_order(sign * v[face / 2]));
          t.raise(farthest + face, signed_order(sign * static_cast<float>(position[row][face / 2])));
        }
        if (!is_bounded) t.raise(extent, ordered_bits(norm(position[row])));
      });

  StepTotals totals;
  totals.loads = liquid.load_sums.totals();
  totals.requests = reduce_step(liquid.domain.comm(), reduced, requests, progress, totals.loads);
  if (!std::isfinite(from_ordered_bits(reduced.maxima[carried_speed2]))) report_non_finite(liquid, progress);
  const auto particles = static_cast<double>(std::max<std::int64_t>(progress.particles, 1));
  totals.mean_compression = static_cast<double>(reduced.sums[compression]) / compression_units / particles;
  totals.max_compression = static_cast<double>(reduced.maxima[max_compression]) / compression_units;
  totals.top_speed = std::sqrt(from_ordered_bits(reduced.maxima[speed2]));
  totals.extent = is_bounded ? norm(liquid.scene.tank.box.size()) : from_ordered_bits(reduced.maxima[extent]);
  double closing2 = from_ordered_bits(reduced.maxima[walled_speed2]);
  for (int axis = 0; axis < 3 && progress.particles > 0; ++axis) {
    const auto limit = [&](int which, int side) {
      return from_signed_order(reduced.maxima[which + 2 * axis + side]);
    };
    if (walled[axis] == 0) closing2 += std::pow((limit(fastest, 0) + limit(fastest, 1)) / 2, 2);
    totals.bounds.min[axis] = -limit(farthest, 0);
    totals.bounds.max[axis] = limit(farthest, 1);
  }
  totals.bounds = totals.bounds.grown(liquid.scene.spacing);
  totals.closing_speed = std::sqrt(closing2);
  return totals;
}

NamedValues sum_statistics(const Liquid& liquid, const StepTotals& totals, std::int64_t particles,
                           double last_dt) {
  enum Sum { speed2, place, momentum = place + 3, spin = momentum + 3, sums = spin + 3 };
  const std::int64_t* tag = liquid.fields[FieldSet::tag];
  const Vec3d* position = liquid.fields[FieldSet::position];
  const Quad* mean_velocity = liquid.fields[liquid.mean_velocity];
  const double extent = totals.extent + totals.top_speed * last_dt + liquid.scene.support();
  const FixedPoint squares(totals.top_speed * totals.top_speed, particles);
  const FixedPoint lengths(extent, particles);
  const FixedPoint speeds(totals.top_speed, particles);
  const FixedPoint spins(extent * totals.top_speed, particles);

  auto reduced = reduce_exactly<sums, 1>(
      "statistics", liquid.fields.size(), KOKKOS_LAMBDA(int row, ExactSums<sums, 1>& t) {
        if (!is_owned(tag[row])) return;
        const Vec3d v = mean_velocity[row].v.as<double>();
        const Vec3d x = position[row] - v * (last_dt / 2);
        const Vec3d l = cross(x, v);
        t.sums[speed2] += squares.encode(dot(v, v));
        for (int axis = 0; axis < 3; ++axis) {
          t.sums[place + axis] += lengths.encode(x[axis]);
          t.sums[momentum + axis] += speeds.encode(v[axis]);
          t.sums[spin + axis] += spins.encode(l[axis]);
        }
      });
  reduced.combine(liquid.domain.comm());

  const auto vector = [&](const FixedPoint& fixed, int first) {
    return Vec3d{fixed.decode(reduced.sums[first]), fixed.decode(reduced.sums[first + 1]),
                 fixed.decode(reduced.sums[first + 2])};
  };
  const double mass = liquid.scene.particle_mass();
  const Vec3d p = mass * vector(speeds, momentum);
  const Vec3d center = vector(lengths, place) / static_cast<double>(std::max<std::int64_t>(particles, 1));
  const Vec3d l = mass * vector(spins, spin) - cross(center, p);
  // Heights count from the tank's lowest corner.
  const Vec3d lowest = liquid.scene.tank.exists() ? liquid.scene.tank.box.size() : Vec3d{};
  const double datum = dot(greater(liquid.scene.gravity, Vec3d{}), lowest) * static_cast<double>(particles);
  return {{"kinetic_energy", 0.5 * mass * squares.decode(reduced.sums[speed2])},
          {"potential_energy", mass * (datum - dot(liquid.scene.gravity, vector(lengths, place)))},
          {"mean_compression", totals.mean_compression},
          {"max_compression", totals.max_compression},
          {"max_speed", totals.top_speed},
          {"momentum_x", p.x},
          {"momentum_y", p.y},
          {"momentum_z", p.z},
          {"angular_momentum_x", l.x},
          {"angular_momentum_y", l.y},
          {"angular_momentum_z", l.z}};
}

}  // namespace slosh
