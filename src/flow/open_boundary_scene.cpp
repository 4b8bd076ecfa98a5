#include "flow/open_boundary_scene.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace slosh {
namespace {

using std::numbers::pi;

constexpr std::size_t most_of_a_kind = 1000;
constexpr double widest_emitter = 1000;  ///< spacings of radius
constexpr double nozzle_spacings = 3;    ///< a kernel's reach, and a layer's birth, fit into it

/// The points of a square lattice in a disc, with as nearly `wanted` of them as symmetry allows.
std::vector<Vec3d> disc_lattice(double wanted) {
  std::vector<Vec3d> best;
  for (const double offset : {0.0, 0.5}) {
    std::vector<Vec3d> points;
    const int half = static_cast<int>(std::sqrt(wanted / pi)) + 2;
    for (int i = -half; i <= half; ++i) {
      for (int j = -half; j <= half; ++j) points.push_back({i + offset, j + offset, 0});
    }
    const auto square = [](const Vec3d& p) { return dot(p, p); };
    std::ranges::stable_sort(points, {}, square);
    const auto miss = [&](std::size_t count) { return std::abs(static_cast<double>(count) - wanted); };
    const double ring = square(points[static_cast<std::size_t>(wanted)]);
    const auto first = std::ranges::lower_bound(points, ring, {}, square);
    const auto last = std::ranges::upper_bound(points, ring, {}, square);
    const bool fewer = first != points.begin() && miss(first - points.begin()) < miss(last - points.begin());
    points.erase(fewer ? first : last, points.end());
    if (best.empty() || miss(points.size()) < miss(best.size())) best = points;
  }
  return best;
}

TimeWindow read_hours(const Section& section) {
  TimeWindow window{section.number("start", not_negative, 0)};
  if (section.has("stop")) window.stop = section.number("stop", {window.start, HUGE_VAL, true});
  return window;
}

bool has_room(const SolidsScene& solids, const Vec3d& point) {
  const Basin& basin = solids.basin;
  const double room =
      std::min(-Shape::box(basin.box).distance(point), solids.nearest(point, basin.spacing).distance);
  return room > 0.01 * basin.spacing;
}

Emitter read_emitter(const Section& section, const SolidsScene& solids) {
  const double spacing = solids.basin.spacing;
  Emitter emitter;
  Nozzle& nozzle = emitter.nozzle;
  const Vec3d center = section.vector("center");
  nozzle.radius = section.number("radius", {0, widest_emitter * spacing, true});
  if (nozzle.radius < spacing / 2) {
    section.fail("radius",
                 fmt::format("must be at least half the spacing, {:g} m, to give a jet", spacing / 2));
  }
  nozzle.velocity = section.vector("velocity");
  const double speed = norm(nozzle.velocity);
  if (speed == 0) section.fail("velocity", "must not be zero");
  nozzle.window = read_hours(section);

  // The lattice is stretched to fill the opening, and the layers then lie as densely as the liquid at rest.
  const double area = pi * nozzle.radius * nozzle.radius;
  const std::vector<Vec3d> lattice = disc_lattice(area / (spacing * spacing));
  const double site_area = area / static_cast<double>(lattice.size());
  emitter.interval = spacing * spacing * spacing / (site_area * speed);
  const Vec3d direction = nozzle.velocity / speed;
  const Rotation facing = Rotation::z_onto(direction);
  for (const Vec3d& point : lattice) emitter.sites.push_back(center + facing(point * std::sqrt(site_area)));

  const auto fits = [&](double downstream) {
    return std::ranges::all_of(
        emitter.sites, [&](const Vec3d& site) { return has_room(solids, site + direction * downstream); });
  };
  if (!fits(spacing / 2)) {
    section.fail("center",
                 "the opening must lie within the tank and outside the solids, and face away from a wall "
                 "that it is on");
  }
  // The nozzle ends at the opening if there is room behind it, and never starts within half a spacing of a
  // wall.
  nozzle.length = nozzle_spacings * spacing;
  double begin = spacing / 2;
  while (begin > -nozzle.length + spacing / 4 && fits(begin - spacing / 2) && fits(begin - 0.95 * spacing))
    begin -= spacing / 2;
  nozzle.entrance = center + direction * begin;
  nozzle.bounds = Box{nozzle.entrance, nozzle.entrance}.grown(std::hypot(nozzle.length, nozzle.radius));
  for (Vec3d& site : emitter.sites) site += direction * begin;
  return emitter;
}

Drain read_drain(const Section& section, const SolidsScene& solids) {
  section.choice("shape", {"box", "sphere", "cylinder", "plane"});
  const Shape shape = read_shape(section);
  require_in_tank(section, shape, solids.basin.box);
  return {shape.primitive(), shape.pose().inverse(), read_hours(section),
          shape.bounds().clipped(solids.basin.box)};
}

Absorber read_absorber(const Section& section, const SolidsScene& solids) {
  const Basin& basin = solids.basin;
  Absorber absorber;
  absorber.bounds = Box{section.vector("min"), section.vector("max")}.clipped(basin.box);
  if (absorber.bounds.empty())
    section.fail("max", "must be above min along x, y and z, and the zone must reach into the tank");

  // By default waves run from the middle of the tank towards the zone.
  Vec3d outwards;
  for (int axis = 0; axis < 3; ++axis) {
    const double offset = (absorber.bounds.center() - basin.box.center())[axis];
    const bool is_vertical = std::abs(basin.gravity[axis]) > 0.9 * norm(basin.gravity);
    if (is_vertical || std::abs(offset) <= norm(outwards)) continue;
    outwards = {};
    outwards[axis] = offset;
  }
  const Vec3d direction = section.vector(
      "direction", norm(outwards) > 0 ? std::optional(outwards / norm(outwards)) : std::nullopt);
  if (norm(direction) == 0) section.fail("direction", "must not be zero");
  const Vec3d unit = direction / norm(direction);
  const double length = dot(absorber.bounds.size(), greater(unit, -unit));
  absorber.entrance = absorber.bounds.center() - unit * (length / 2);
  absorber.progress = unit / length;
  // Enough to leave about 2% of a wave as long as the zone, on its way in and out.
  absorber.rate = section.number("rate", not_negative, 3.5 * std::sqrt(norm(basin.gravity) / length));
  return absorber;
}

template <class Read>
auto read_all(const Section& root, const char* key, const SolidsScene& solids, const Read& read) {
  const std::vector<Section> sections = root.sections(key);
  if (sections.size() > most_of_a_kind) root.fail(key, fmt::format("at most {} are allowed", most_of_a_kind));
  std::vector<decltype(read(root, solids))> all;
  all.reserve(sections.size());
  for (const Section& section : sections) all.push_back(read(section, solids));
  return all;
}

}  // namespace

std::int64_t OpenBoundaryScene::particles_by(double time) const {
  std::int64_t count = 0;
  for (const Emitter& emitter : emitters) {
    count += emitter.layers_by(time) * std::ssize(emitter.sites);
  }
  return count;
}

double OpenBoundaryScene::top_speed() const {
  double top = 0;
  for (const Emitter& emitter : emitters) top = std::max(top, norm(emitter.nozzle.velocity));
  return top;
}

OpenBoundaryScene read_open_boundaries(const Section& root, const SolidsScene& solids) {
  return {read_all(root, "emitter", solids, read_emitter), read_all(root, "drain", solids, read_drain),
          read_all(root, "absorber", solids, read_absorber)};
}

}  // namespace slosh
