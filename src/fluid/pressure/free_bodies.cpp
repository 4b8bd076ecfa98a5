#include "fluid/pressure/free_bodies.hpp"

#include "fluid/pressure/neighborhood.hpp"

namespace slosh {
namespace {

constexpr int per_body = 6;
constexpr float units_per_scale = 1 << 16;

void set_velocities(const Liquid& liquid, const SolidMove* moves, double dt) {
  PackContacts* packs = liquid.contacts.data();
  const Vec3d* position = liquid.fields[FieldSet::position];
  const Vec3f* velocity = liquid.fields[liquid.velocity];
  const Obstacles obstacles = liquid.obstacles.view();
  const Vec3d origin = liquid.scene.origin;
  for_each_index(
      "contact_velocities", liquid.contact_count, KOKKOS_LAMBDA(int slot) {
        packs[slot].for_each([&](PackContacts::Plane& plane, int which, int row) {
          const int solid = plane.surface[which] - face_count;
          if (solid < 0) return;
          const Vec3d point =
              position[row] - obstacles.periods_from(obstacles.all[solid], position[row]) + origin;
          const Vec3d chord = (moves[solid].move(point) - point) / dt;
          // Liquid that slides along a turning wall meets it, on average, half turned.
          const Vec3d normal = lane_of(plane.normal, which).as<double>();
          const Vec3d sliding = velocity[row].as<double>() - chord;
          set_lane(plane.velocity, which,
                   chord + normal * dot(normal, cross(moves[solid].move.rotation.v, sliding)));
        });
      });
}

/// Calls `visit(plane, which, row, solid, area)` for each contact with a free body in a pack.
template <class Visit>
SLOSH_FN void for_each_free_face(PackContacts& pack, const Obstacles& obstacles, const Visit& visit) {
  pack.for_each([&](PackContacts::Plane& plane, int which, int row) {
    const int solid = plane.surface[which] - face_count;
    if (solid >= 0 && obstacles.all[solid].floats) visit(plane, which, row, solid, lane(plane.area, which));
  });
}

void add_pushes(const Liquid& liquid, const Point* z, float per_pascal, const AccumulatorView& sums) {
  PackContacts* packs = liquid.contacts.data();
  const Vec3d* position = liquid.fields[FieldSet::position];
  const SolidPushes pushes = liquid.solid_pushes();
  for_each_index(
      "push_bodies", liquid.contact_count, KOKKOS_LAMBDA(int slot) {
        for_each_free_face(packs[slot], pushes.obstacles,
                           [&](PackContacts::Plane& plane, int which, int row, int solid, float area) {
                             const Vec3f force =
                                 lane_of(plane.normal, which) * (-area * z[row].w * per_pascal);
                             sums.add(row, per_body * solid, force);
                             sums.add(row, per_body * solid + 3,
                                      cross(pushes.arm(face_count + solid, position[row]), force));
                           });
      });
}

void speed_up(const Liquid& liquid, const Twist* changes, double pascals_per_speed, float* residual) {
  PackContacts* packs = liquid.contacts.data();
  const Vec3d* position = liquid.fields[FieldSet::position];
  const SolidPushes pushes = liquid.solid_pushes();
  for_each_index(
      "speed_up_contacts", liquid.contact_count, KOKKOS_LAMBDA(int slot) {
        for_each_free_face(packs[slot], pushes.obstacles,
                           [&](PackContacts::Plane& plane, int which, int row, int solid, float area) {
                             const double closing =
                                 pushes.speed_up(plane, which, position[row], changes[solid]);
                             residual[row] += static_cast<float>(pascals_per_speed * area * closing);
                           });
      });
}

}  // namespace

FreeBodies::FreeBodies(const FluidScene& scene) : any_(scene.solids->anything_floats()) {}

void FreeBodies::look_ahead(Liquid& liquid, double time, const StepPlan& plan) {
  if (!liquid.has_solids() || !liquid.scene.solids->anything_moves()) return;
  kick_time_ = plan.kick_time;
  weight_ = liquid.scene.density / liquid.scene.spacing;
  moves_ = liquid.bodies.look_ahead(time, plan.next_dt, plan.kick_time, liquid.scene.gravity);
  set_velocities(liquid, device_moves_.assign(moves_), plan.next_dt);
  of_d_.assign(moves_.size(), {});
}

std::vector<std::int64_t> FreeBodies::sum_pushes(const Liquid& liquid, const Point* z, double scale) {
  if (!any_) return {};
  sums_.open(per_body * static_cast<int>(moves_.size()));
  add_pushes(liquid, z, static_cast<float>(units_per_scale / scale), sums_.view());
  levers_.clear();
  for (int solid = 0; solid < std::ssize(moves_); ++solid)
    levers_.push_back(liquid.obstacles[solid].moment_origin.lever);
  area_ = std::pow(liquid.scene.spacing, 2);
  return sums_.totals();
}

bool FreeBodies::has_piston(const Liquid& liquid, Point* working) {
  constexpr double least_area = 4;  // spacings^2
  if (!any_) return false;
  fill_with(working, liquid.fields.size(), Point{{}, 1});
  std::vector<std::int64_t> pushes = sum_pushes(liquid, working, 1);
  liquid.domain.comm().sum(pushes);
  for (int solid = 0; solid < std::ssize(moves_); ++solid) {
    const double net_area = norm(vector_at(pushes, 1UL * per_body * solid)) / units_per_scale;
    const double wetted =
        liquid.bodies.film_mass(solid).trace() / (film_layers * liquid.scene.particle_mass());
    if (net_area > std::max(least_area, 0.5 * wetted)) return true;
  }
  return false;
}

void FreeBodies::add_products(std::span<const std::int64_t> pushes, double scale, double& z_a_z,
                              double& z_a_d) {
  if (!any_) return;
  of_z_.clear();
  for (std::size_t solid = 0; solid < moves_.size(); ++solid) {
    const auto vector = [&](std::size_t slot) {
      return vector_at(pushes, per_body * solid + slot) * (area_ * scale / units_per_scale);
    };
    const Wrench& own = of_z_.emplace_back(Wrench{vector(0), vector(3) * levers_[solid]});
    const Vec3d velocity = moves_[solid].mobility * own.force;
    const Vec3d spin = moves_[solid].turn_mobility * own.torque;
    z_a_z += weight_ * (dot(velocity, own.force) + dot(spin, own.torque));
    z_a_d += weight_ * (dot(velocity, of_d_[solid].force) + dot(spin, of_d_[solid].torque));
  }
}

void FreeBodies::descend(Liquid& liquid, double kept, double step, float* residual) {
  if (!any_) return;
  std::vector<Twist> changes(moves_.size());
  for (int solid = 0; solid < std::ssize(moves_); ++solid) {
    if (!liquid.obstacles[solid].floats) continue;
    Wrench& along = of_d_[solid];
    along = {of_z_[solid].force + along.force * kept, of_z_[solid].torque + along.torque * kept};
    const Vec3d impulse = along.force * (step * kick_time_);
    const Vec3d moment = along.torque * (step * kick_time_);
    changes[solid] = {moves_[solid].mobility * impulse, moves_[solid].turn_mobility * moment};
    liquid.bodies.add_impulse(solid, impulse, moment);
  }
  speed_up(liquid, changes_.assign(changes), liquid.scene.density * liquid.scene.spacing / kick_time_,
           residual);
}

}  // namespace slosh
