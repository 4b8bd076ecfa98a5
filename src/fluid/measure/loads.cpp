#include "fluid/measure/loads.hpp"

#include "fluid/measure/wetted_area.hpp"

namespace slosh {
namespace {

SLOSH_FN void add_symmetric(const AccumulatorView& accumulator, int row, int slot, const Matrix3<float>& m) {
  const float lower[] = {m.x.x, m.y.x, m.y.y, m.z.x, m.z.y, m.z.z};
  for (const float entry : lower)
    accumulator.add(row, slot++, static_cast<std::int64_t>(entry * LoadSlots::units_per_particle));
}

Matrix read_symmetric(const std::int64_t* sums) {
  const Vec3<std::int64_t> x{sums[0], sums[1], sums[3]};
  const Vec3<std::int64_t> y{sums[1], sums[2], sums[4]};
  const Vec3<std::int64_t> z{sums[3], sums[4], sums[5]};
  return Matrix{x.as<double>(), y.as<double>(), z.as<double>()} * (1 / LoadSlots::units_per_particle);
}

/// See Load. The default liquid's friction acts on a body a step late, which a light one could not bear.
double film_grip(const FluidScene& scene, const StepPlan& plan) {
  if (scene.solver.is_plain() || !scene.tank.no_slip) return 0;
  return 3 * scene.viscosity * plan.kick_time / std::pow(scene.spacing, 2);
}

}  // namespace

void sum_wetting(const Liquid& liquid, const StepPlan& plan) {
  // Blows and the drag in gaps turn a body too, and nothing else keeps a light ball from spinning up.
  const float least_grip = liquid.scene.solver.is_plain() ? 0 : 0.3F;
  const float grip = least_grip + static_cast<float>(film_grip(liquid.scene, plan));
  PackContacts* packs = liquid.contacts.data();
  const Vec3d* position = liquid.fields[FieldSet::position];
  const SolidPushes pushes = liquid.solid_pushes();
  const auto spacings_per_tick = static_cast<float>(liquid.scene.solver.support * radii_per_tick);
  for_each_index(
      "sum_wetting", liquid.contact_count, KOKKOS_LAMBDA(int slot) {
        packs[slot].for_each([&](PackContacts::Plane& plane, int which, int row) {
          // 1 in the first layer of particles, and 0 in the second.
          const float wet =
              lane(plane.weight, which) * (1.5F - lane(plane.distance, which) * spacings_per_tick);
          const int surface = plane.surface[which];
          if (wet <= 0 || surface < face_count) return;
          const Vec3f normal = lane_of(plane.normal, which);
          const Vec3f arm = pushes.arm(surface, position[row]);
          using Moment = Matrix3<float>;
          add_symmetric(pushes.accumulator, row, LoadSlots::of(surface) + LoadSlots::wetting,
                        Moment::outer(normal) * wet);
          add_symmetric(pushes.accumulator, row, LoadSlots::of(surface) + LoadSlots::wetting_moment,
                        (Moment::outer(cross(arm, normal)) +
                         (Moment::scalar(dot(arm, arm)) - Moment::outer(arm)) * grip) *
                            wet);
        });
      });
}

namespace {

/// `changes` holds one for each solid.
void move_contacts(const Liquid& liquid, const Twist* changes, double dt) {
  PackContacts* packs = liquid.contacts.data();
  const Vec3d* position = liquid.fields[FieldSet::position];
  const SolidPushes pushes = liquid.solid_pushes();
  for_each_index(
      "move_contacts", liquid.contact_count, KOKKOS_LAMBDA(int slot) {
        packs[slot].for_each([&](PackContacts::Plane& plane, int which, int row) {
          const int solid = plane.surface[which] - face_count;
          if (solid < 0 || !pushes.obstacles.all[solid].floats) return;
          const double closing = pushes.speed_up(plane, which, position[row], changes[solid]);
          lane(plane.distance, which) -= static_cast<float>(closing * dt * pushes.ticks_per_metre);
        });
      });
}

}  // namespace

void sum_contact_loads(Liquid& liquid) {
  if (!liquid.has_solids() || !liquid.load_sums.view().is_open()) return;
  PackContacts* packs = liquid.contacts.data();
  const Vec3d* position = liquid.fields[FieldSet::position];
  const SolidPushes pushes = liquid.solid_pushes();
  for_each_index(
      "sum_contact_loads", liquid.contact_count, KOKKOS_LAMBDA(int slot) {
        packs[slot].for_each([&](PackContacts::Plane& plane, int which, int row) {
          const Vec3f pushed = lane_of(plane.pushed, which);
          if (pushed == Vec3f{}) return;
          LoadSlots::add_push(pushes.accumulator, row, plane.surface[which], pushed,
                              pushes.arm(plane.surface[which], position[row]));
          set_lane(plane.pushed, which, {});
        });
      });
}

Load load_on(int surface, const Liquid& liquid, const std::vector<std::int64_t>& totals,
             const StepPlan& plan) {
  if (totals.empty()) return {};
  const std::int64_t* sums = &totals[LoadSlots::of(surface)];
  const auto vector = [&](int entry) { return vector_at(totals, LoadSlots::of(surface) + entry); };
  const double mass = liquid.scene.particle_mass();
  const double lever = surface < face_count ? tank_moment_origin(liquid.scene).lever
                                            : liquid.obstacles[surface - face_count].moment_origin.lever;
  // The opposite of the momentum that the liquid took from the surface in the step.
  const double newtons =
      -mass / (LoadSlots::units_per_tick * liquid.lattice.ticks_per_metre() * plan.dt * plan.kick_time);
  Load load{vector(LoadSlots::push) * newtons, vector(LoadSlots::moment) * (newtons * lever),
            read_symmetric(sums + LoadSlots::wetting) * (film_layers * mass),
            read_symmetric(sums + LoadSlots::wetting_moment) * (film_layers * mass * lever * lever),
            film_grip(liquid.scene, plan)};
  if (liquid.scene.solver.is_plain()) return load;
  if (surface >= face_count) close_wetted_area(load, surface - face_count, liquid, totals);
  close_momentum(load, surface, liquid, totals, newtons);
  return load;
}

void Floating::apply_load(Liquid& liquid, const StepPlan& plan, int iteration) {
  if (iteration == 0) sum_wetting(liquid, plan);
  sum_contact_loads(liquid);
  std::vector<std::int64_t> totals = liquid.load_sums.totals();
  liquid.domain.comm().sum(totals);

  std::vector<Twist> changes(liquid.obstacles.view().count);
  for_each_free_load(liquid, totals, plan, [&](int solid, const Load& load) {
    changes[solid] = liquid.bodies.apply_load(solid, load);
  });
  move_contacts(liquid, changes_.assign(changes), plan.dt);
}

void Floating::end_step(Liquid& liquid) {
  liquid.bodies.end_step();
  liquid.obstacles.move_to(liquid.bodies);
}

}  // namespace slosh
