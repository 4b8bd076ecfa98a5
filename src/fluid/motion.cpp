#include "fluid/motion.hpp"
#include "fluid/free_fall.hpp"

namespace slosh {
namespace {

/// The box outside which particles have left through an open face.
Box exit_box(const FluidScene& scene) {
  const Box tank = scene.tank.box.shifted(-scene.origin);
  Box box = Box::everything();
  for (int axis = 0; axis < 3; ++axis) {
    if (scene.tank.faces[2UL * axis] == Face::open) box.min[axis] = tank.min[axis];
    if (scene.tank.faces[2UL * axis + 1] == Face::open) box.max[axis] = tank.max[axis];
  }
  return box;
}

}  // namespace

void predict_positions(Liquid& liquid, const StepPlan& plan) {
  std::int64_t* tag = liquid.fields[FieldSet::tag];
  Vec3d* position = liquid.fields[FieldSet::position];
  Vec3f* velocity = liquid.fields[liquid.velocity];
  const double dt = plan.dt;
  const FreeFall fall(liquid.scene, plan);
  const double ticks_per_metre = liquid.lattice.ticks_per_metre();
  const Walls walls = liquid.walls();
  const Period period = liquid.scene.tank.period();
  const Box exits = exit_box(liquid.scene);

  for_each_index(
      "predict", liquid.fields.size(), KOKKOS_LAMBDA(int row) {
        if (!is_owned(tag[row])) {
          tag[row] |= gone_flag;
          return;
        }
        Vec3d v = fall.velocity(velocity[row]);
        Vec3d p = position[row] + v * dt;
        if (!walls.room.contains(p)) {
          if (!(norm(p) < HUGE_VAL)) return;  // it stays, for the totals to report
          const Vec3d back = greater(walls.room.min, lesser(walls.room.max, p)) - p;
          for (int axis = 0; axis < 3 && walls.position != nullptr; ++axis) {
            Vec3f ticks;
            ticks[axis] = static_cast<float>(back[axis] * ticks_per_metre);
            walls.record_row(row, 2 * axis + (back[axis] < 0 ? 1 : 0), ticks);
          }
          p += back;
          v += back / dt;
        }
        if (!exits.contains(p)) {
          tag[row] |= gone_flag;
          if (walls.accumulator.is_open()) walls.accumulator.add(row, LoadSlots::lost, 1);
        }
        position[row] = period.wrap(p);
        velocity[row] = v.as<float>();
      });
}

void drop_ghosts(Liquid& liquid) {
  std::int64_t* tag = liquid.fields[FieldSet::tag];
  Vec3d* position = liquid.fields[FieldSet::position];
  const Period period = liquid.scene.tank.period();
  for_each_index(
      "drop_ghosts", liquid.fields.size(), KOKKOS_LAMBDA(int row) {
        position[row] = period.wrap(position[row]);
        if (!is_owned(tag[row])) tag[row] |= gone_flag;
      });
}

void sort_into_cells(Liquid& liquid) {
  FieldSet& fields = liquid.fields;
  liquid.grid.sort(fields);
  liquid.halo.renumber_rows(liquid.grid.moved_to());
  liquid.tiles.update(liquid.halo, fields.size());

  const int rows = fields.size();
  const std::int64_t* tag = fields[FieldSet::tag];
  const Vec3d* position = fields[FieldSet::position];
  Point* points = fields[liquid.points];
  std::int32_t* near_faces = fields[liquid.near_faces];
  const Lattice lattice = liquid.lattice;
  const Walls walls = liquid.walls();
  const bool has_ghosts = liquid.halo.needed();
  for_each_index(
      "make_points", rows + lanes - 1, KOKKOS_LAMBDA(int row) {
        const bool feels_walls = row < rows && (!has_ghosts || is_owned(tag[row]));
        near_faces[row] = feels_walls ? walls.faces_near(position[row]) : 0;
        points[row] = row < rows ? Point{lattice.ticks(position[row]).as<std::uint32_t>()} : Point{};
      });
}

void kick_by_gravity(Liquid& liquid, const StepPlan& plan) {
  Vec3f* velocity = liquid.fields[liquid.velocity];
  const Vec3f kick = (liquid.scene.gravity * plan.kick_time).as<float>();
  for_each_index(
      "kick_by_gravity", liquid.fields.size(), KOKKOS_LAMBDA(int row) { velocity[row] += kick; });
}

void accept_shifts(Liquid& liquid) {
  const Point* points = liquid.fields[liquid.points];
  Vec3d* position = liquid.fields[FieldSet::position];
  const Vec3f* velocity = liquid.fields[liquid.velocity];
  Quad* mean_velocity = liquid.fields[liquid.mean_velocity];
  Vec3f* shift = liquid.fields[liquid.shift];
  const Lattice lattice = liquid.lattice;
  const double metres_per_tick = 1 / lattice.ticks_per_metre();
  const double per_spacing = 1 / liquid.scene.spacing;
  const Box room = liquid.walls().room;
  for_each_index(
      "accept_shifts", liquid.fields.size(), KOKKOS_LAMBDA(int row) {
        const Vec3d correction = correction_of(lattice, position[row], points[row], metres_per_tick);
        position[row] = greater(room.min, lesser(room.max, position[row] + correction));
        shift[row] = (correction * per_spacing).as<float>();
        mean_velocity[row] = {velocity[row]};
      });
  liquid.share(mean_velocity);
}

void restore_velocities(Liquid& liquid) {
  Vec3f* velocity = liquid.fields[liquid.velocity];
  const Quad* mean_velocity = liquid.fields[liquid.mean_velocity];
  Vec3f* shift = liquid.fields[liquid.shift];
  for_each_index(
      "restore_velocities", liquid.fields.size(), KOKKOS_LAMBDA(int row) {
        velocity[row] = mean_velocity[row].v;
        shift[row] = {};
      });
}

void update_velocities(Liquid& liquid, const StepPlan& plan) {
  const Point* points = liquid.fields[liquid.points];
  Vec3d* position = liquid.fields[FieldSet::position];
  const Vec3f* velocity = liquid.fields[liquid.velocity];
  Quad* mean_velocity = liquid.fields[liquid.mean_velocity];
  const Lattice lattice = liquid.lattice;
  const double metres_per_tick = 1 / lattice.ticks_per_metre();
  const double per_second = 1 / plan.dt;
  const Box room = liquid.walls().room;

  for_each_index(
      "update_velocities", liquid.fields.size(), KOKKOS_LAMBDA(int row) {
        // The correction is added to the velocity, rather than the velocity taken from the two positions, so
        // that ticks do not round away a small acceleration.
        const Vec3d predicted = position[row];
        const Vec3d correction = correction_of(lattice, predicted, points[row], metres_per_tick);
        position[row] = greater(room.min, lesser(room.max, predicted + correction));
        mean_velocity[row] = {velocity[row] + (correction * per_second).as<float>()};
      });
}

}  // namespace slosh
