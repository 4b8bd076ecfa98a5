#include "fluid/start/fill.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "fluid/start/file_particles.hpp"
#include "particles/particle_file.hpp"

namespace slosh {
namespace {

constexpr double most_sites = 1e15;
constexpr double slack = 1e-6;  // in steps; a face that rounding puts just short of a site still takes it in

double volume_of(const Vec3d& size) { return size.x * size.y * size.z; }

/// The fewest sites along an axis are one, so that a sheet thinner than the spacing holds a layer.
double sites_along(double length, double step) {
  return std::max(1.0, std::floor(length / step + 0.5 + slack));
}

Sites sites_from_corner(const Box& box, double spacing) {
  Sites sites{box.min, {spacing, spacing, spacing}, {}, {}};
  for (int axis = 0; axis < 3; ++axis) sites.end[axis] = std::llround(sites_along(box.size()[axis], spacing));
  return sites;
}

/// A lattice for the liquid in `box` that starts at rest. Half a step lies between it and each wall that it
/// touches; between two walls it is stretched to fit, and another axis makes up the volume.
Sites fitted_sites(const Box& box, const Box& room, double spacing, const Vec3d& gravity) {
  const auto touches = [&](int axis, bool upper) {
    return (upper ? room.max[axis] - box.max[axis] : box.min[axis] - room.min[axis]) < 0.5 * spacing;
  };
  Sites sites = sites_from_corner(box, spacing);
  int free_axis = -1;
  for (int axis = 0; axis < 3; ++axis) {
    if (touches(axis, false) && touches(axis, true)) {
      sites.step[axis] = room.size()[axis] / sites_along(room.size()[axis], spacing);
    } else if (free_axis < 0 || std::abs(gravity[axis]) >= std::abs(gravity[free_axis])) {
      free_axis = axis;
    }
  }
  const double excess = volume_of(sites.step / spacing);
  if (free_axis >= 0) sites.step[free_axis] /= excess;
  for (int axis = 2; free_axis < 0 && axis >= 0 && volume_of(sites.step / spacing) < 1 - slack; --axis) {
    sites.step[axis] = room.size()[axis] / std::max(1.0, std::floor(room.size()[axis] / spacing + slack));
  }

  for (int axis = 0; axis < 3; ++axis) {
    const double step = sites.step[axis];
    const double low = touches(axis, false) ? room.min[axis] : box.min[axis];
    const double high = touches(axis, true) ? room.max[axis] : box.max[axis];
    const double count = sites_along(high - low, step);
    const double rest = high - low - count * step;
    sites.end[axis] = std::llround(count);
    sites.corner[axis] = low + (touches(axis, false) || std::abs(rest) < slack * step ? 0
                                : touches(axis, true)                                 ? rest
                                                                                      : rest / 2);
  }
  return sites;
}

/// For each of `bounds`, those of it and of all that it touches, directly or through others.
std::vector<Box> cluster_bounds(const std::vector<Box>& bounds, double gap) {
  std::vector<Box> clusters(bounds.size());
  std::vector<bool> taken(bounds.size());
  for (std::size_t start = 0; start < bounds.size(); ++start) {
    if (taken[start]) continue;
    taken[start] = true;
    std::vector<std::size_t> members{start};
    Box cluster = bounds[start];
    for (std::size_t next = 0; next < members.size(); ++next) {
      for (std::size_t other = 0; other < bounds.size(); ++other) {
        if (taken[other] || bounds[members[next]].grown(gap).clipped(bounds[other]).empty()) continue;
        taken[other] = true;
        members.push_back(other);
        cluster = cluster.joined(bounds[other]);
      }
    }
    for (const std::size_t member : members) clusters[member] = cluster;
  }
  return clusters;
}

void read_shape_fill(const Section& section, const Tank& tank, double spacing, Fill& fill) {
  fill.shape = read_shape(section, spacing);
  if (tank.exists()) require_in_tank(section, *fill.shape, tank.box, spacing);
  fill.bounds = fill.shape->bounds().clipped(tank.box);
  if (!(volume_of(fill.bounds.size() / spacing) < most_sites)) {
    section.fail({}, fmt::format("this fill would hold over {:g} particles at this spacing", most_sites));
  }
  fill.top_speed = norm(fill.velocity);
}

void read_file_fill(const Section& section, const Tank& tank, double spacing, Fill& fill) {
  CrowdingGauge gauge(spacing);
  fill.bounds = Box::nothing();
  const Box allowed = tank.exists() ? tank.box.grown(1e-9 * norm(tank.box.size())) : tank.box;
  fill.file = scan_particle_file(section, [&](const FileParticle& particle) {
    if (!allowed.contains(particle.position)) {
      section.fail(
          "file", fmt::format("the particle {} at ({:g}, {:g}, {:g}) lies outside the tank", particle.place(),
                              particle.position.x, particle.position.y, particle.position.z));
    }
    fill.particles += 1;
    fill.id_count = std::max(fill.id_count, particle.id + 1);
    fill.bounds = fill.bounds.joined({particle.position, particle.position});
    fill.top_speed = std::max(fill.top_speed, norm(particle.velocity + fill.velocity));
    gauge.add(particle.position);
  });
  if (gauge.is_crowded()) {
    section.fail("file",
                 fmt::format("these particles lie far closer than fluid.spacing, {:g} m, and would fly "
                             "apart; the file may be of a finer run, in other units, or hold several times",
                             spacing));
  }
}

double spacing_for_count(const Section& section, double volume) {
  return std::cbrt(volume / static_cast<double>(section.integer("count", {1, most_sites})));
}

/// The spacing that a fill asks for, by that key or by a count, if it does.
std::optional<double> own_spacing(const Section& section, const Fill& fill, const Tank& tank,
                                  double spacing) {
  constexpr double closest = 0.25;  // spacings
  if (section.has("spacing")) return section.number("spacing", {closest * spacing, 1e3 * spacing});
  if (!section.has("count")) return {};
  const double volume = std::min(fill.shape->volume(), volume_of(fill.bounds.size()));
  const bool is_closed = tank.exists() && std::ranges::count(tank.faces, Face::open) == 0;
  const double room =
      std::min(volume / std::pow(closest, 3), is_closed ? volume_of(tank.box.size()) : HUGE_VAL);
  const double own = spacing_for_count(section, volume);
  if (volume * std::pow(spacing / own, 3) > 1.1 * room) {
    section.fail(
        "count",
        fmt::format("the shape holds about {:.0f} particles at fluid.spacing = {:g} m, and at most "
                    "{:.0f} can be crowded into it. Leave fluid.spacing out, and it follows from the count",
                    volume / std::pow(spacing, 3), spacing, room / std::pow(spacing, 3)));
  }
  return own;
}

/// Whole layers would give a shallow fill the wrong weight, so its top layer is left partly empty.
/// `layers` is its depth in steps.
void level_off(double layers, const Box& room, Fill& fill) {
  constexpr double tolerance = 0.02;  // of the weight
  constexpr double deep = 12;         // layers; from there on a calm start is worth more
  Sites& sites = fill.sites;
  if (layers <= 0 || layers > deep ||
      std::abs(static_cast<double>(sites.size().z) - layers) <= tolerance * layers)
    return;
  const std::int64_t end = sites.first.z + std::llround(std::ceil(layers - slack));
  if (sites.corner.z + static_cast<double>(end) * sites.step.z > room.max.z) return;
  sites.end.z = end;
  fill.top_share = std::min(layers + 1 - std::ceil(layers - slack), 1.0);
}

/// Whether a fill has a surface of its own, which neither another fill nor the ceiling lies on.
bool has_free_top(const Fill& fill, const std::vector<Fill>& fills, const Box& room, double spacing) {
  Box above = fill.bounds.grown(-slack * spacing);
  above.min.z = fill.bounds.max.z + slack * spacing;
  above.max.z = fill.bounds.max.z + spacing / 2;
  return fill.shape->kind() != ShapeKind::sphere && above.max.z <= room.max.z &&
         std::ranges::none_of(fills, [&](const Fill& other) {
           return other.bounds.min.z > fill.bounds.max.z - spacing && overlap(other.bounds, above) &&
                  &other != &fill;
         });
}

void count_sites(const Section& section, Fill& fill) {
  const double in_shape =
      fill.shape->is_plain_box() ? HUGE_VAL : fill.shape->volume() / volume_of(fill.sites.step);
  const double layers = std::max(static_cast<double>(fill.sites.size().z), 1.0);
  fill.particles = std::round(std::min(fill.sites.count() * (1 - (1 - fill.top_share) / layers), in_shape));
  fill.id_count = std::llround(fill.sites.count());
  if (fill.particles == 0) section.fail({}, "this fill is too small to hold a particle at this spacing");
}

}  // namespace

Sites Sites::within(const Box& box) const {
  Sites part = *this;
  for (int axis = 0; axis < 3; ++axis) {
    const auto cell = [&](double x) {
      return std::clamp((x - corner[axis]) / step[axis] - 0.5, static_cast<double>(first[axis] - 1),
                        static_cast<double>(end[axis]));
    };
    part.first[axis] =
        std::max<std::int64_t>(first[axis], std::llround(std::ceil(cell(box.min[axis]) - slack)));
    part.end[axis] =
        std::min<std::int64_t>(end[axis], std::llround(std::floor(cell(box.max[axis]) + slack)) + 1);
  }
  return part;
}

bool Fill::is_dry_at(const Vec3d& point) const {
  return std::ranges::any_of(dry, [&](const Dry& side) { return side.region->contains(point); });
}

bool Fill::holds(const Index3& cell) const {
  for (int axis = 0; axis < 3; ++axis) {
    if (cell[axis] < sites.first[axis] || cell[axis] >= sites.end[axis]) return false;
  }
  const Vec3d site = sites.position(cell);
  Vec3d in_liquid = site;
  if (top_share < 1 && cell.z == sites.end.z - 1) {
    // Roberts' sequence spreads any share evenly over a lattice.
    const double rank = dot(cell.as<double>(), {0.7548776662466927, 0.5698402909980532, 0}) + 0.5;
    if (rank - std::floor(rank) >= top_share) return false;
    in_liquid.z = bounds.max.z - top_share * sites.step.z / 2;
  }
  return (shape->is_plain_box() || shape->contains(in_liquid)) && !is_dry_at(site);
}

bool Fill::may_vary(const Sites& block, double margin) const {
  return (top_share < 1 && block.end.z == sites.end.z) ||
         (!shape->is_plain_box() && shape->may_cross(block.bounds())) ||
         std::ranges::any_of(
             dry, [&](const Dry& side) { return side.region->may_cross(block.bounds().grown(margin)); });
}

std::vector<Fill> read_fills(const Section& fluid, const Tank& tank, const Box& room, double spacing,
                             const Vec3d& gravity) {
  constexpr std::size_t most_fills = 1000;
  const std::vector<Section> sections = fluid.sections("fill");
  if (sections.size() > most_fills)
    fluid.fail("fill", fmt::format("at most {} fills; use a file", most_fills));

  std::vector<Fill> fills(sections.size());
  std::vector<Box> shared(fills.size(), Box::nothing());  // the bounds of those on the liquid's own spacing
  for (std::size_t i = 0; i < fills.size(); ++i) {
    fills[i].velocity = sections[i].vector("velocity", Vec3d{});
    if (!sections[i].has("shape") && sections[i].has("file")) {
      read_file_fill(sections[i], tank, spacing, fills[i]);
      continue;
    }
    read_shape_fill(sections[i], tank, spacing, fills[i]);
    const auto own = own_spacing(sections[i], fills[i], tank, spacing);
    if (own && std::abs(*own / spacing - 1) > slack) {
      fills[i].sites = sites_from_corner(fills[i].bounds, *own);
      fills[i].crowding = std::max(std::pow(spacing / *own, 3), 1.0);
    } else {
      shared[i] = fills[i].bounds;
    }
  }

  const std::vector<Box> clusters = cluster_bounds(shared, spacing);
  for (std::size_t i = 0; i < fills.size(); ++i) {
    if (!shared[i].empty()) {
      const Box& cluster = clusters[i];
      const bool in_room = !cluster.clipped(room).empty();
      const Box& walls = in_room ? room : tank.box;
      Sites& sites = fills[i].sites;
      sites = fitted_sites(cluster.clipped(walls), walls, spacing, gravity).within(fills[i].bounds);
      if (gravity.z < 0 && has_free_top(fills[i], fills, walls, spacing)) {
        const double floor = cluster.min.z < walls.min.z + spacing / 2 ? walls.min.z : cluster.min.z;
        level_off((fills[i].bounds.max.z - floor) / sites.step.z - static_cast<double>(sites.first.z), walls,
                  fills[i]);
      }
    }
    if (fills[i].shape) count_sites(sections[i], fills[i]);
  }

  std::int64_t next_id = 0;
  for (const bool from_file : {true, false}) {  // files first, so that a table's rows count from 0
    for (Fill& fill : fills) {
      if (fill.shape.has_value() == from_file) continue;
      fill.first_id = next_id;
      next_id += fill.id_count;
    }
  }
  return fills;
}

std::optional<double> spacing_by_count(const Section& fluid) {
  for (const Section& section : fluid.sections("fill")) {
    if (!section.has("count")) continue;
    const double volume = read_shape(section).volume();
    if (std::isfinite(volume)) return spacing_for_count(section, volume);
  }
  return {};
}

FillSummary summarize(const std::vector<Fill>& fills) {
  FillSummary summary;
  for (const Fill& fill : fills) {
    summary.particles += fill.particles;
    summary.crowding += fill.particles * (fill.crowding - 1);
    summary.ids += fill.id_count;
    summary.bounds = summary.bounds.joined(fill.bounds);
    summary.top_speed = std::max(summary.top_speed, fill.top_speed);
  }
  summary.crowding = 1 + summary.crowding / std::max(summary.particles, 1.0);
  return summary;
}

}  // namespace slosh
