#include "flow/open_boundaries.hpp"

namespace slosh {
namespace {

std::vector<Nozzle> nozzles_of(const OpenBoundaryScene& scene) {
  std::vector<Nozzle> nozzles(scene.emitters.size());
  std::ranges::transform(scene.emitters, nozzles.begin(), &Emitter::nozzle);
  return nozzles;
}

}  // namespace

OpenBoundaries::OpenBoundaries(const OpenBoundaryScene& scene, const Vec3d& origin, std::int64_t first_id)
    : scene_(&scene),
      origin_(origin),
      first_id_(first_id),
      nozzles_(nozzles_of(scene)),
      drains_(scene.drains),
      absorbers_(scene.absorbers) {}

void OpenBoundaries::emit(FieldSet& fields, const Box& box, double time, double dt) const {
  struct NewParticle {
    std::int64_t id;
    Vec3d position, velocity;
  };
  std::vector<NewParticle> emitted;
  std::int64_t id = first_id_ + scene_->particles_by(time);
  for (const Emitter& emitter : scene_->emitters) {
    const Vec3d velocity = emitter.nozzle.velocity;
    for (std::int64_t layer = emitter.layers_by(time); layer < emitter.layers_by(time + dt); ++layer) {
      const Vec3d shift = velocity * (time + dt - emitter.birth_time(layer)) - origin_;
      for (const Vec3d& site : emitter.sites) {
        if (box.contains(site + shift)) emitted.push_back({id, site + shift, velocity});
        ++id;
      }
    }
  }
  if (emitted.empty()) return;

  HostArrays arrays = fields.blank_arrays(emitted.size());
  const auto column = [&](const char* name) -> HostArray& {
    return *std::ranges::find(arrays, name, &HostArray::name);
  };
  std::ranges::transform(emitted, column("id").as<std::int64_t>().begin(), &NewParticle::id);
  std::ranges::transform(emitted, column("position").as<Vec3d>().begin(), &NewParticle::position);
  std::ranges::transform(emitted, column("velocity").as<Vec3f>().begin(),
                         [](const NewParticle& b) { return b.velocity.as<float>(); });
  fields.append(arrays);
}

void OpenBoundaries::prevent_backflow(const FieldSet& fields, Point* points, const Lattice& lattice,
                                      const Period& period, double time) const {
  if (scene_->emitters.empty()) return;
  const Vec3d* position = fields[FieldSet::position];
  const Vec3d origin = origin_;
  const IndexedZones<Nozzle>::View nozzles = nozzles_.view();
  for_each_index(
      "prevent_backflow", fields.size(), KOKKOS_LAMBDA(int row) {
        const Vec3d point = period.wrap(position[row]) + origin;
        nozzles.for_each_near(point, [&](const Nozzle& nozzle) {
          if (!nozzle.contains(point, time)) return;
          // Only the way along the nozzle is held.
          const Vec3f along = (nozzle.velocity / norm(nozzle.velocity)).as<float>();
          const Vec3f moved = lattice.ticks_from(position[row], points[row].at).as<float>();
          points[row].at -= (along * lesser(dot(moved, along), 0.0F)).as<std::int32_t>().as<std::uint32_t>();
        });
      });
}

Inflow OpenBoundaries::mark_inflow(const FieldSet& fields, Field<Vec3f> velocity, const Period& period,
                                   double time) {
  const auto is_active = [&](const Emitter& emitter) { return emitter.nozzle.window.contains(time); };
  if (std::ranges::none_of(scene_->emitters, is_active)) return {};
  const int rows = fields.size();
  Vec3f* velocities = fields[velocity];
  float* inflow = inflow_.reserve(rows + FieldSet::padding);
  const Vec3d* position = fields[FieldSet::position];
  const Vec3d origin = origin_;
  const IndexedZones<Nozzle>::View nozzles = nozzles_.view();
  for_each_index(
      "mark_inflow", rows + FieldSet::padding, KOKKOS_LAMBDA(int row) {
        inflow[row] = 0;
        if (row >= rows) return;
        const Vec3d point = period.wrap(position[row]) + origin;
        nozzles.for_each_near(point, [&](const Nozzle& nozzle) {
          if (!nozzle.contains(point, time)) return;
          const double along = dot(point - nozzle.entrance, nozzle.velocity) / norm(nozzle.velocity);
          inflow[row] = along < nozzle.length / 2 ? Inflow::born : Inflow::held;
          velocities[row] = nozzle.velocity.as<float>();
        });
      });
  return {inflow};
}

void OpenBoundaries::apply(FieldSet& fields, Field<Vec3f> velocity, double time, double dt, const Vec3d& kick,
                           const AccumulatorView& accumulator, int lost) const {
  if (scene_->empty()) return;
  std::int64_t* tag = fields[FieldSet::tag];
  const Vec3d* position = fields[FieldSet::position];
  Vec3f* velocities = fields[velocity];
  const Vec3d origin = origin_;
  const IndexedZones<Nozzle>::View nozzles = nozzles_.view();
  const IndexedZones<Drain>::View drains = drains_.view();
  const IndexedZones<Absorber>::View absorbers = absorbers_.view();

  for_each_index(
      "open_boundaries", fields.size(), KOKKOS_LAMBDA(int row) {
        if (!is_owned(tag[row])) return;
        const Vec3d point = position[row] + origin;
        double rate = 0;
        absorbers.for_each_near(point, [&](const Absorber& absorber) { rate += absorber.rate_at(point); });
        if (rate > 0) velocities[row] = velocities[row] / static_cast<float>(1 + rate * dt);
        nozzles.for_each_near(point, [&](const Nozzle& nozzle) {
          if (nozzle.contains(point, time)) velocities[row] = (nozzle.velocity - kick).as<float>();
        });
        drains.for_each_near(point, [&](const Drain& drain) {
          if (drain.contains(point, time)) tag[row] |= gone_flag;
        });
        if (!is_owned(tag[row])) accumulator.add(row, lost, 1);
      });
}

}  // namespace slosh
