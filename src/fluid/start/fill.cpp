#include "fluid/start/fill.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <functional>

#include "fluid/start/file_particles.hpp"
#include "particles/particle_file.hpp"

namespace slosh {
namespace {

constexpr double most_sites = 1e15;
constexpr double most_miss =
    0.02;                       // of a fill's weight; within that, whole layers are worth their calm start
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

/// `counts` sites, `step` apart, that start at the walls which the mould touches.
Sites sites_in(const Mould& mould, const Vec3d& counts, const Vec3d& step) {
  Sites sites{mould.box.min, step, {}, counts.as<std::int64_t>()};
  for (int axis = 0; axis < 3; ++axis) {
    const double rest = mould.box.size()[axis] - counts[axis] * step[axis];
    if (std::abs(rest) >= slack * step[axis]) sites.corner[axis] += mould.anchor[axis] * rest;
  }
  return sites;
}

/// The least stretched lattice whose `miss` of the liquid's volume is within `tolerance`, or else the one
/// that misses least. A layer too few is made up by a row more, which is as calm as a cubic lattice, where a
/// partly filled layer is not.
Sites sites_for_volume(const Mould& mould, const Sites& plain, double spacing, double tolerance,
                       const std::function<double(const Sites&)>& miss) {
  const Vec3d size = mould.box.size() / spacing;
  const double limit = std::max(most_stretch, stretch_of(plain.step / spacing)) + slack;
  std::array axes{0, 1, 2};
  std::ranges::stable_sort(axes, {}, [&](int axis) { return size[axis]; });
  const auto [a, b, c] = axes;
  std::vector<Sites> choices;
  for (const int more_a : {0, -1, 1, -2, 2}) {
    for (const int more_b : {0, -1, 1, -2, 2}) {
      for (const int more_c : {0, 1, -1, 2}) {
        Vec3d counts;
        counts[a] = std::max(std::round(size[a]) + more_a, 1.0);
        counts[b] = std::max(std::round(size[b] * std::sqrt(size[a] / counts[a])) + more_b, 1.0);
        counts[c] = std::max(std::floor(volume_of(size) / counts[a] / counts[b] + slack) + more_c, 1.0);
        Vec3d step{size.x / counts.x, size.y / counts.y, size.z / counts.z};
        if (mould.free_axis >= 0) step[mould.free_axis] /= volume_of(step);
        if (stretch_of(step) <= limit && volume_of(step) >= 1 - slack)
          choices.push_back(sites_in(mould, counts, step * spacing));
      }
    }
  }
  std::ranges::stable_sort(choices, {}, [&](const Sites& sites) { return stretch_of(sites.step / spacing); });

  Sites best = plain;
  double least = miss(plain);
  for (const Sites& sites : choices) {
    if (least <= tolerance) break;
    if (const double missed = miss(sites); missed < least) std::tie(best, least) = std::pair(sites, missed);
  }
  return best;
}

Mould mould_of(const Box& box, const Box& room, double spacing, const Vec3d& gravity) {
  Mould mould{box, {0.5, 0.5, 0.5}, {}};
  for (int axis = 0; axis < 3; ++axis) {
    const bool below = box.min[axis] - room.min[axis] < 0.5 * spacing;
    const bool above = room.max[axis] - box.max[axis] < 0.5 * spacing;
    if (above) std::tie(mould.box.max[axis], mould.anchor[axis]) = std::pair(room.max[axis], 1.0);
    if (below) std::tie(mould.box.min[axis], mould.anchor[axis]) = std::pair(room.min[axis], 0.0);
    mould.is_walled[axis] = below && above;
    if (mould.is_walled[axis]) continue;
    if (mould.free_axis < 0 || std::abs(gravity[axis]) >= std::abs(gravity[mould.free_axis]))
      mould.free_axis = axis;
  }
  return mould;
}

/// A lattice that starts at rest. Half a step lies between it and each wall that it touches; between two
/// walls it is stretched to fit, and another axis makes up the volume. Round liquid has no faces to fit.
Sites fitted_sites(const Mould& mould, bool is_round, double spacing) {
  const Vec3d size = mould.box.size();
  Vec3d step{spacing, spacing, spacing};
  for (int axis = 0; axis < 3; ++axis) {
    if (mould.is_walled[axis]) step[axis] = size[axis] / sites_along(size[axis], spacing);
  }
  if (mould.free_axis >= 0) step[mould.free_axis] /= volume_of(step / spacing);
  for (int axis = 2; mould.free_axis < 0 && axis >= 0 && volume_of(step / spacing) < 1 - slack; --axis)
    step[axis] = size[axis] / std::max(1.0, std::floor(size[axis] / spacing + slack));

  const Sites plain = sites_in(
      mould, {sites_along(size.x, step.x), sites_along(size.y, step.y), sites_along(size.z, step.z)}, step);
  if (is_round) return plain;
  const auto miss = [&](const Sites& sites) {
    return std::abs(sites.count() / volume_of(size / spacing) - 1);
  };
  const Sites fitted = sites_for_volume(mould, plain, spacing, 0.005, miss);
  const bool is_pool = mould.is_walled == std::array{true, true, false};
  return is_pool && miss(fitted) > most_miss ? plain : fitted;  // which is then levelled off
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

/// Where whole layers still give a fill the wrong weight, its top layer is left partly empty. `layers` is its
/// depth in steps.
void level_off(double layers, const Box& room, Fill& fill) {
  Sites& sites = fill.sites;
  if (layers <= 0 || std::abs(static_cast<double>(sites.size().z) - layers) <= most_miss * layers) return;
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

void count_sites(Fill& fill) {
  const double in_shape =
      fill.shape->is_plain_box() ? HUGE_VAL : fill.shape->volume() / volume_of(fill.sites.step);
  const double layers = std::max(static_cast<double>(fill.sites.size().z), 1.0);
  fill.particles = std::round(std::min(fill.sites.count() * (1 - (1 - fill.top_share) / layers), in_shape));
  fill.id_count = std::llround(fill.sites.count());
}

void number_particles(std::vector<Fill>& fills) {
  std::int64_t next_id = 0;
  for (const bool from_file : {true, false}) {  // files first, so that a table's rows count from 0
    for (Fill& fill : fills) {
      if (fill.shape.has_value() == from_file) continue;
      fill.first_id = next_id;
      next_id += fill.id_count;
    }
  }
}

/// The share of `box` that `is_wet`, from that many points of Roberts' sequence.
double wet_share(const Box& box, int points, const std::function<bool(const Vec3d&)>& is_wet) {
  constexpr Vec3d strides{0.8191725133961645, 0.6710436067037893, 0.5497004779019703};
  double wet = 0;
  for (int k = 0; k < points; ++k) {
    Vec3d point = box.min;
    for (int axis = 0; axis < 3; ++axis)
      point[axis] += std::fmod(0.5 + k * strides[axis], 1) * box.size()[axis];
    wet += is_wet(point) ? 1 : 0;
  }
  return wet / points;
}

/// On any lattice that a release has laid. Emitters' ids come after these, and must be new to a stored run.
std::int64_t most_sites_in(const Fill& fill) {
  const Vec3d size = fill.bounds.size();
  const Vec3d& step = fill.sites.step;
  return std::llround(2 * (size.x / step.x + 1) * (size.y / step.y + 1) * (size.z / step.z + 1));
}

}  // namespace

double stretch_of(const Vec3d& step) {
  return std::max({std::abs(std::log(step.x)), std::abs(std::log(step.y)), std::abs(std::log(step.z))});
}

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
      const bool is_round = std::ranges::any_of(fills, [&](const Fill& fill) {
        return fill.shape && fill.shape->kind() == ShapeKind::sphere && overlap(fill.bounds, cluster);
      });
      const Mould mould = mould_of(cluster.clipped(walls), walls, spacing, gravity);
      sites = fitted_sites(mould, is_round, spacing).within(fills[i].bounds);
      const auto is_beside = [&](const Fill& fill) { return overlap(fill.bounds.grown(spacing), cluster); };
      if (!is_round && std::ranges::count_if(fills, is_beside) == 1) fills[i].mould = mould;
      if (gravity.z < 0 && has_free_top(fills[i], fills, walls, spacing)) {
        const double floor = cluster.min.z < walls.min.z + spacing / 2 ? walls.min.z : cluster.min.z;
        level_off((fills[i].bounds.max.z - floor) / sites.step.z - static_cast<double>(sites.first.z), walls,
                  fills[i]);
      }
    }
    if (!fills[i].shape) continue;
    count_sites(fills[i]);
    if (fills[i].particles == 0)
      sections[i].fail({}, "this fill is too small to hold a particle at this spacing");
  }
  number_particles(fills);
  return fills;
}

void refit_cut_fills(std::vector<Fill>& fills, const SolidsScene& solids, double spacing) {
  constexpr double tolerance = 0.01;  // of the weight
  double sites_left = 1e5;  // that may be tried one by one; what a cut misses shrinks with their number
  for (Fill& fill : fills) {
    if (!fill.mould || fill.top_share < 1 || fill.sites.count() > sites_left) continue;
    const Box& box = fill.mould->box;
    const Box within = box.clipped(fill.bounds).grown(-0.01 * spacing);
    if (within.empty() || !(fill.shape->may_cross(within) || solids.may_cross(within))) continue;
    sites_left -= fill.sites.count();

    const auto is_filled = [&](const Vec3d& point) {
      return (fill.shape->is_plain_box() || fill.shape->contains(point)) && !fill.is_dry_at(point);
    };
    // A skin keeps sites out, but is no reason for less liquid.
    const auto is_wet = [&](const Vec3d& point) {
      return is_filled(point) && solids.is_in_every_hold(point) && !solids.is_in_other_solid(point, -1);
    };
    const auto points = static_cast<int>(std::min(32 * fill.sites.count(), 32768.0));
    const double wanted = wet_share(box, points, is_wet) * volume_of(box.size() / spacing);
    const auto miss = [&](const Sites& lattice) {
      const Sites sites = lattice.within(fill.bounds);
      double count = 0;
      for (std::int64_t site = 0; site < std::llround(sites.count()); ++site) {
        const Vec3d point = sites.position(sites.cell(site));
        count += is_filled(point) && solids.has_room_at(point) ? 1 : 0;
      }
      return std::abs(count - wanted);
    };
    fill.sites =
        sites_for_volume(*fill.mould, fill.sites, spacing, tolerance * wanted, miss).within(fill.bounds);
    count_sites(fill);
  }
  number_particles(fills);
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
    summary.ids += fill.shape ? most_sites_in(fill) : fill.id_count;
    summary.bounds = summary.bounds.joined(fill.bounds);
    summary.top_speed = std::max(summary.top_speed, fill.top_speed);
  }
  summary.crowding = 1 + summary.crowding / std::max(summary.particles, 1.0);
  return summary;
}

}  // namespace slosh
