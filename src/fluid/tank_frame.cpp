#include "fluid/tank_frame.hpp"

namespace slosh {

namespace {

/// How the tank's own points move at t = 0, along its axes.
struct StartingMotion {
  static constexpr double moment = 1e-6;  ///< s
  Pose move;

  StartingMotion(const Motion& tank, const Vec3d& origin)
      : move((tank.at(0) * Pose{{}, origin}).inverse() * tank.at(moment) * Pose{{}, origin}) {}
  SLOSH_FN Vec3d velocity_at(const Vec3d& point) const { return (move(point) - point) * (1 / moment); }
};

}  // namespace

void enter_tank_frame(Liquid& liquid) {
  if (!liquid.scene.solids->tank_motion.moves()) return;
  const StartingMotion start(liquid.scene.solids->tank_motion, liquid.scene.origin);
  const Vec3d* position = liquid.fields[FieldSet::position];
  Vec3f* velocity = liquid.fields[liquid.velocity];
  for_each_index(
      "enter_tank_frame", liquid.fields.size(),
      KOKKOS_LAMBDA(int row) { velocity[row] -= start.velocity_at(position[row]).as<float>(); });
}

void follow_tank(Liquid& liquid, double time, const StepPlan& plan) {
  const auto frame_at = [&](double when) {
    return liquid.scene.solids->tank_motion.at(when) * Pose{{}, liquid.scene.origin};
  };
  const double dt = plan.dt;
  const double last_dt = 2 * plan.kick_time - dt;
  const bool is_first = time == 0;
  const StartingMotion start(liquid.scene.solids->tank_motion, liquid.scene.origin);
  const Pose now = frame_at(time);
  const Pose from_last = now.inverse() * frame_at(time - last_dt);
  const Pose to_next = frame_at(time + dt).inverse() * now;
  const Vec3d kick = now.rotation.inverse()(liquid.scene.gravity) * plan.kick_time;
  const Vec3d plain_kick = liquid.scene.gravity * plan.kick_time;  // which the prediction adds
  const Vec3d* position = liquid.fields[FieldSet::position];
  Vec3f* velocity = liquid.fields[liquid.velocity];

  for_each_index(
      "follow_tank", liquid.fields.size(), KOKKOS_LAMBDA(int row) {
        const Vec3d x = position[row];
        const Vec3d relative = velocity[row].as<double>();
        const Vec3d absolute =
            is_first ? relative + start.velocity_at(x) : (x - from_last(x - relative * last_dt)) / last_dt;
        velocity[row] = ((to_next(x + (absolute + kick) * dt) - x) / dt - plain_kick).as<float>();
      });
}

void leave_tank_frame(HostArrays& particles, const Motion& tank, double time, double last_dt) {
  if (!tank.moves()) return;
  const Pose now = tank.at(time);
  const Pose last = tank.at(time - last_dt);
  const std::span<Vec3d> positions = std::ranges::find(particles, "position", &HostArray::name)->as<Vec3d>();
  const auto found = std::ranges::find(particles, "velocity", &HostArray::name);
  if (found != particles.end() && time == 0) {
    const StartingMotion start(tank, {});
    const std::span<Vec3f> velocities = found->as<Vec3f>();
    for (std::size_t row = 0; row < positions.size(); ++row)
      velocities[row] += start.velocity_at(positions[row]).as<float>();
  } else if (found != particles.end() && last_dt > 0) {
    const std::span<Vec3f> velocities = found->as<Vec3f>();
    for (std::size_t row = 0; row < positions.size(); ++row) {
      const Vec3d earlier = positions[row] - velocities[row].as<double>() * last_dt;
      velocities[row] = ((now(positions[row]) - last(earlier)) / last_dt).as<float>();
    }
  }
  for (Vec3d& position : positions) position = now(position);
}

}  // namespace slosh
