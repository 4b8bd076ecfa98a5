#include "fluid/measure/probing.hpp"

#include "domains/device/exact_sums.hpp"
#include "fluid/measure/loads.hpp"
#include "probes/sampling.hpp"

namespace slosh {
namespace {

enum ProbeSum { of_share, of_pressure, of_velocity, probe_sums = of_velocity + 3 };

/// The units of the sums. They leave room for values 10^7 times the scene's own scales.
struct SumUnits {
  FixedPoint shares, pressures, speeds;

  explicit SumUnits(const FluidScene& scene)
      : shares(1, 1 << 24),
        pressures(scene.density * std::pow(scene.scales.speed, 2), 1 << 24),
        speeds(scene.scales.speed, 1 << 24) {}
};

/// The highest particle of all ranks, relative to the origin.
double highest_particle(const Liquid& liquid, double extent) {
  const std::int64_t* tag = liquid.fields[FieldSet::tag];
  const Vec3d* position = liquid.fields[FieldSet::position];
  auto reduced = reduce_exactly<1, 1>(
      "highest_particle", liquid.fields.size(), KOKKOS_LAMBDA(int row, ExactSums<1, 1>& t) {
        if (is_owned(tag[row])) t.raise(0, ordered_bits(position[row].z + extent));
      });
  reduced.combine(liquid.domain.comm());
  return from_ordered_bits(reduced.maxima[0]) - extent;
}

/// Adds this rank's particles within a kernel radius of each place, moved by `shift`, to that place's sums.
void add_particles(const Liquid& liquid, const Vec3d* places, int count, const Vec3d& shift,
                   std::int64_t* sums) {
  const FluidScene& scene = liquid.scene;
  const std::int64_t* tag = liquid.fields[FieldSet::tag];
  const Vec3d* position = liquid.fields[FieldSet::position];
  const Quad* mean_velocity = liquid.fields[liquid.mean_velocity];
  const float* pressures = liquid.fields[liquid.pressure];
  const Bins bins = liquid.grid.bins();
  const Lattice lattice = liquid.lattice;
  const SumUnits units(scene);
  const KernelKind kernel = scene.solver.kernel;
  const double radius = scene.support();
  const double volume = liquid.calibration.volume;
  const Vec3d weight = liquid.bodies.tank_pose().rotation.inverse()(scene.gravity) * scene.density;
  const double search = 1.1 * radius;  // particles have moved a little since they were sorted
  const Box near_here = liquid.domain.box().clipped(scene.tank.period().cell()).grown(2 * search);

  for_each_index(
      "probes", count, KOKKOS_LAMBDA(int i) {
        const Vec3d place = places[i] + shift;
        if (!near_here.contains(place)) return;
        const Box around = Box{place, place}.grown(search);
        std::int64_t* sum = sums + std::size_t{probe_sums} * i;
        bins.for_each_row(lattice.ticks(around.min), lattice.ticks(around.max), [&](int row) {
          const Vec3d offset = place - position[row];
          if (dot(offset, offset) >= radius * radius || !is_owned(tag[row])) return;
          const double w = volume * weight_at(kernel, dot(offset, offset) / (radius * radius)).w;
          sum[of_share] += units.shares.encode(w);
          // Carried hydrostatically to the place, so that a sensor in a wall reads right from one side alone.
          if (pressures[row] != 0)
            sum[of_pressure] += units.pressures.encode(w * (pressures[row] + dot(weight, offset)));
          for (int axis = 0; axis < 3; ++axis)
            sum[of_velocity + axis] += units.speeds.encode(w * mean_velocity[row].v[axis]);
        });
      });
}

Sample decode(const SumUnits& units, const std::int64_t* sum) {
  constexpr double barely_wet = 0.1;  // readings fade to zero below this share
  const double wet = units.shares.decode(sum[of_share]);
  const double weight = std::max(wet, barely_wet);
  const Vec3d flow{units.speeds.decode(sum[of_velocity]), units.speeds.decode(sum[of_velocity + 1]),
                   units.speeds.decode(sum[of_velocity + 2])};
  return {wet, units.pressures.decode(sum[of_pressure]) / weight, flow / weight};
}

double share_beside_walls(const FluidScene& scene, const Vec3d& at) {
  double free = 1;
  for (int face = 0; face < 4; ++face) {
    const double wall = (face % 2 == 0 ? scene.tank.box.min : scene.tank.box.max)[face / 2];
    if (scene.tank.faces[face] == Face::wall && std::abs(at[face / 2] - wall) < scene.spacing) free /= 2;
  }
  return free;
}

/// A probe that measures the tank or a solid. Loads are along the tank's axes, and places in the scene's.
Vec3d read_host(const Probe& probe, const Liquid& liquid, const StepTotals& totals, const StepPlan& plan) {
  const bool on_tank = probe.solid < 0;
  if (!probe.is_load()) {
    const Pose pose = liquid.bodies.tank_pose() * (on_tank ? Pose{} : liquid.bodies.pose(probe.solid));
    if (probe.kind == ProbeKind::rotation) return pose.rotation.degrees();
    return pose(on_tank ? tank_moment_origin(liquid.scene).center + liquid.scene.origin
                        : liquid.scene.solids->solids[probe.solid].center);
  }
  const auto part = probe.kind == ProbeKind::force ? &Load::force : &Load::torque;
  if (!on_tank)
    return liquid.bodies.without_skin(probe.solid,
                                      load_on(face_count + probe.solid, liquid, totals.loads, plan)).*
           part;
  Vec3d sum;
  for (int face = 0; face < face_count; ++face) {
    if (probe.on == "tank" || probe.on == "tank." + face_names()[face])
      sum += load_on(face, liquid, totals.loads, plan).*part;
  }
  return sum;
}

}  // namespace

void Probing::follow(const Liquid& liquid, const StepTotals& totals, const StepPlan& plan) {
  const std::vector<Probe>& probes = liquid.scene.probes;
  const auto count = static_cast<std::size_t>(std::ranges::count(probes, ProbeKind::pressure, &Probe::kind));
  if (count == 0 || liquid.scene.solver.is_plain()) return;
  const double kept = sensors_.size() == count ? plan.sensor_time / (plan.sensor_time + plan.dt) : 0;
  sensors_.resize(count);
  followed_ = sample(liquid, totals, plan);
  auto column = followed_->begin();
  auto sensor = sensors_.begin();
  for (const Probe& probe : probes) {
    if (probe.kind == ProbeKind::pressure) {
      column->second += kept * (*sensor - column->second);
      *sensor++ = column->second;
    }
    column += std::ssize(probe.columns());
  }
}

NamedValues Probing::read(const Liquid& liquid, const StepTotals& totals, const StepPlan& plan) {
  return followed_ ? *followed_ : sample(liquid, totals, plan);
}

NamedValues Probing::sample(const Liquid& liquid, const StepTotals& totals, const StepPlan& plan) {
  const FluidScene& scene = liquid.scene;
  if (scene.probes.empty()) return {};
  const bool has_levels = std::ranges::count(scene.probes, ProbeKind::level, &Probe::kind) > 0;
  const double top =
      has_levels ? scene.origin.z + highest_particle(liquid, totals.extent) + scene.support() : 0;

  std::vector<SampleLine> lines;
  std::vector<Vec3d> places;
  for (Probe probe : scene.probes) {
    if (probe.solid >= 0) probe.at = liquid.bodies.pose_in_cell(probe.solid)(probe.at);
    const SampleLine& line = lines.emplace_back(sample_line(probe, top, scene.spacing));
    for (int k = 0; k < line.count; ++k)
      places.push_back(line.at - scene.origin + Vec3d{0, 0, k * line.step});
  }
  const auto count = static_cast<int>(places.size());
  places_.assign(places);
  fill_with<std::int64_t>(sums_.reserve(places.size() * probe_sums), count * probe_sums, 0);
  for (const Vec3d& shift : scene.tank.period().shifts())
    add_particles(liquid, places_.data(), count, shift, sums_.data());

  std::vector<std::int64_t> sums = to_host(sums_.data(), places.size() * probe_sums);

  liquid.domain.comm().sum(sums);

  const SumUnits units(scene);
  std::vector<Sample> samples;
  for (std::size_t i = 0; i < places.size(); ++i) samples.push_back(decode(units, &sums[i * probe_sums]));

  NamedValues values;
  std::span<const Sample> rest = samples;
  for (std::size_t p = 0; p < scene.probes.size(); ++p) {
    const Probe& probe = scene.probes[p];
    std::vector<double> readings;
    if (probe.samples_liquid()) {
      readings =
          interpret(probe, lines[p], rest.first(lines[p].count), share_beside_walls(scene, lines[p].at));
    } else {
      const Vec3d reading = read_host(probe, liquid, totals, plan);
      readings = {reading.x, reading.y, reading.z};
    }
    rest = rest.subspan(lines[p].count);
    const std::vector<std::string> columns = probe.columns();
    for (std::size_t c = 0; c < columns.size(); ++c) values.emplace_back(columns[c], readings[c]);
  }
  return values;
}

}  // namespace slosh
