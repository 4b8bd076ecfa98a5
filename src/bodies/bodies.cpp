#include "bodies/bodies.hpp"

#include <algorithm>
#include <utility>

#include "domains/error.hpp"

namespace slosh {
namespace {

/// Something that goes from one pose to another in `dt`, whatever is in its way.
Mover driven(const Pose& from, const Pose& to, const Vec3d& center, double dt) {
  return {from,
          from(center),
          (to(center) - from(center)) / dt,
          (to.rotation * from.rotation.inverse()).turn() / dt,
          {},
          {}};
}

/// The iterations converge only if a body has more inertia than the film that presses on it, so a lighter one
/// is made up to that. This adds no weight, and vanishes with the spacing.
Matrix made_up(const Matrix& own, const Matrix& film) {
  const Matrix ratio = own.inverse() * film;
  const double most = std::pow((ratio * ratio * ratio * ratio).trace(), 0.25);  // near its largest eigenvalue
  return most > 1 ? own + film * (1 - 1 / most) : own;
}

}  // namespace

Bodies::Bodies(const SolidsScene& scene)
    : scene_(&scene), collisions_(scene), tank_pose_(scene.tank_motion.at(0)) {
  for (const Solid& solid : scene.solids) {
    State& state = states_.emplace_back();
    state.pose = tank_pose_ * solid.motion.at(0);
    if (solid.body) state.twist = {solid.body->velocity, solid.body->spin};
  }
}

void Bodies::begin_step(double time, double dt, double kick_time, const Vec3d& gravity) {
  dt_ = dt;
  kick_time_ = kick_time;
  const Pose next_tank = scene_->tank_motion.at(time + dt);
  starts_.clear();
  for (std::size_t index = 0; index < states_.size(); ++index) {
    const Solid& solid = scene_->solids[index];
    State& state = states_[index];
    if (solid.body) {
      starts_.push_back(
          {state.pose, state.pose(solid.center), state.twist.velocity, state.twist.spin, {}, {}});
      add_weight(index, gravity, kick_time);
    } else {
      const Pose next = next_tank * solid.motion.at(time + dt);
      starts_.push_back(driven(std::exchange(state.pose, next), next, solid.center, dt));
    }
  }
  starts_.push_back(driven(std::exchange(tank_pose_, next_tank), next_tank, scene_->basin.box.center(), dt));
  kicked_ = starts_;
  for (std::size_t index = 0; index < states_.size(); ++index) kicked_[index] = kicked(index);
  move_free_bodies();
}

void Bodies::add_weight(std::size_t solid, const Vec3d& gravity, double kick_time) {
  const std::optional<FreeBody>& body = scene_->solids[solid].body;
  if (!body) return;
  State& state = states_[solid];
  state.skin = body->skin.liquid(state.load.film_mass, state.pose.rotation.inverse()(gravity));
  state.impulse += gravity * ((body->mass + state.skin.mass) * kick_time);
  state.impulse_moment += cross(state.pose.rotation(state.skin.moment), gravity) * kick_time;
}

Mover Bodies::kicked(std::size_t solid) const {
  Mover mover = starts_[solid];
  const std::optional<FreeBody>& body = scene_->solids[solid].body;
  if (!body) return mover;
  const State& state = states_[solid];
  const Rotation& tank = tank_pose_.rotation;
  const Matrix film =
      state.load.film_mass + Matrix::scalar(state.load.film_grip * state.load.film_mass.trace());
  mover.mobility = made_up(Matrix::scalar(body->mass + state.skin.mass), film.turned(tank)).inverse();
  const Matrix inertia = (body->inertia + state.skin.inertia).turned(mover.pose.rotation);
  mover.turn_mobility = made_up(inertia, state.load.film_inertia.turned(tank)).inverse();
  mover.turn_mobility = body->free_turns * mover.turn_mobility * body->free_turns;
  mover.velocity += mover.mobility * (state.impulse + tank(state.load.force) * kick_time_);
  mover.spin += mover.turn_mobility * (state.impulse_moment + tank(state.load.torque) * kick_time_);
  return mover;
}

Twist Bodies::apply_load(int solid, const Load& load) {
  states_[solid].load = load;
  const Mover after = kicked(solid);
  const Mover before = std::exchange(kicked_[solid], after);
  const Rotation to_tank = tank_pose_.rotation.inverse();
  return {to_tank(after.velocity - before.velocity), to_tank(after.spin - before.spin)};
}

void Bodies::end_step() { move_free_bodies(); }

void Bodies::settle_load(int solid, const Load& load) {
  State& state = states_[solid];
  state.impulse = tank_pose_.rotation(load.force - state.load.force) * kick_time_;
  state.impulse_moment = tank_pose_.rotation(load.torque - state.load.torque) * kick_time_;
  state.load = {{}, {}, load.film_mass, load.film_inertia};
}

Load Bodies::without_skin(int solid, Load load) const {
  const Vec3d gravity = tank_pose_.rotation.inverse()(scene_->basin.gravity);
  load.force += gravity * states_[solid].skin.mass;
  load.torque += cross(pose(solid).rotation(states_[solid].skin.moment), gravity);
  return load;
}

std::vector<SolidMove> Bodies::look_ahead(double time, double dt, double kick_time, const Vec3d& gravity) {
  std::vector<SolidMove> moves(states_.size());
  for (int solid = 0; solid < std::ssize(states_); ++solid) {
    moves[solid].move = pose(solid).inverse();
    State& state = states_[solid];
    if (scene_->solids[solid].body) {
      state.impulse = state.expected_force * kick_time +
                      std::exchange(state.owed_impulse, state.expected_force * -kick_time);
      state.impulse_moment = state.expected_torque * kick_time +
                             std::exchange(state.owed_moment, state.expected_torque * -kick_time);
      add_weight(solid, gravity, kick_time);
    }
  }

  const std::vector<State> states = states_;
  const Pose tank = tank_pose_;
  begin_step(time, dt, 0, gravity);
  const Rotation to_tank = tank.rotation.inverse();
  for (int solid = 0; solid < std::ssize(states_); ++solid) {
    moves[solid] = {pose(solid) * moves[solid].move, kicked_[solid].mobility.turned(to_tank),
                    kicked_[solid].turn_mobility.turned(to_tank)};
  }
  states_ = states;
  tank_pose_ = tank;
  return moves;
}

void Bodies::add_impulse(int solid, const Vec3d& impulse, const Vec3d& moment) {
  states_[solid].owed_impulse -= tank_pose_.rotation(impulse);
  states_[solid].owed_moment -= tank_pose_.rotation(moment);
  states_[solid].impulse += tank_pose_.rotation(impulse);
  states_[solid].impulse_moment += tank_pose_.rotation(moment);
}

void Bodies::expect_load(int solid, const Load& load, double kick_time) {
  State& state = states_[solid];
  // What the solve did not foresee is paid in full, but only a part of it is expected again. That is as
  // accurate for a smooth load, and a blow is not given twice.
  constexpr double passing = 0.5;
  state.owed_impulse += tank_pose_.rotation(load.force) * kick_time;
  state.owed_moment += tank_pose_.rotation(load.torque) * kick_time;
  state.expected_force = tank_pose_.rotation(load.force) - state.owed_impulse * (passing / kick_time);
  state.expected_torque = tank_pose_.rotation(load.torque) - state.owed_moment * (passing / kick_time);
  state.load = {{}, {}, load.film_mass, load.film_inertia, load.film_grip};
}

void Bodies::move_free_bodies() {
  std::vector<Mover> movers = kicked_;
  collisions_.resolve(movers, dt_);

  for (std::size_t index = 0; index < states_.size(); ++index) {
    const Solid& solid = scene_->solids[index];
    if (!solid.body) continue;
    const Mover& mover = movers[index];
    // The angular momentum stays as the body turns. Its spin halfway through makes the turn second-order.
    const Matrix& inertia = solid.body->inertia;
    const Vec3d momentum = inertia.turned(mover.pose.rotation) * mover.spin;
    const auto turned_by = [&](const Vec3d& turn) {
      return (Rotation::about(turn) * mover.pose.rotation).normalized();
    };
    const auto spin_at = [&](const Rotation& rotation) {
      return solid.body->free_turns * (inertia.turned(rotation).inverse() * momentum);
    };
    const Rotation rotation = turned_by(dt_ * spin_at(turned_by(dt_ / 2 * mover.spin)));
    states_[index].pose = {rotation, mover.center + dt_ * mover.velocity - rotation(solid.center)};
    states_[index].twist = {mover.velocity, spin_at(rotation)};
  }
}

Pose Bodies::pose_in_cell(int solid) const {
  const Basin& basin = scene_->basin;
  if (!scene_->solids[solid].body) return pose(solid);
  return Pose{{}, -basin.periods_in(pose(solid)(scene_->solids[solid].center) - basin.box.center())} *
         pose(solid);
}

double Bodies::top_speed(double time, double horizon, const Box& region) const {
  if (!scene_->anything_moves()) return 0;
  const Box& tank = scene_->basin.box;
  const Mover frame =
      driven(scene_->tank_motion.at(time), scene_->tank_motion.at(time + horizon), tank.center(), horizon);
  double top = 0;

  for (std::size_t index = 0; index < states_.size(); ++index) {
    const Solid& solid = scene_->solids[index];
    const State& state = states_[index];
    const Pose now = solid.body ? pose(static_cast<int>(index)) : solid.motion.at(time);
    Mover mover = driven(now, solid.motion.at(time + horizon), solid.center, horizon);
    if (solid.body) {
      mover.velocity =
          tank_pose_.rotation.inverse()(state.twist.velocity - frame.velocity_at(state.pose(solid.center)));
      mover.spin = tank_pose_.rotation.inverse()(state.twist.spin - frame.spin);
    }
    Box part = tank;
    if (solid.shape.kind() != ShapeKind::plane) {
      part = now(solid.shape.bounds()).grown(scene_->basin.spacing);
      if (part.shifted(-scene_->basin.periods_in(part.center() - tank.center())).clipped(tank).empty())
        continue;
    }
    double speed = 0;
    for (unsigned k = 0; k < 8; ++k) {
      Vec3d corner = corner_of(part, k);
      // Of a plane, only its surface moves the liquid, and a ball's spin moves none.
      if (solid.shape.kind() == ShapeKind::plane) {
        const Facing facing = solid.nearest(now.inverse()(corner));
        corner -= now.rotation(facing.normal) * facing.distance;
      }
      if (solid.shape.kind() == ShapeKind::sphere) corner = part.center();
      speed = std::max(speed, norm(mover.velocity_at(corner)));
    }
    // It counts from a few steps before it could arrive.
    Box near = part.grown(3 * speed * horizon + scene_->basin.spacing).clipped(region);
    for (int axis = 0; axis < 3; ++axis) {
      if (scene_->basin.periodic[axis]) std::tie(near.min[axis], near.max[axis]) = std::pair(0.0, 1.0);
    }
    if (!near.empty()) top = std::max(top, speed);
  }
  return top;
}

template <class Self, class Visit>
void Bodies::each_number(Self& self, const Visit& visit) {
  const auto vectors = [&](auto&... all) { ((visit(all.x), visit(all.y), visit(all.z)), ...); };
  const auto pose = [&](auto& p) {
    visit(p.rotation.w);
    vectors(p.rotation.v, p.shift);
  };
  pose(self.tank_pose_);
  for (auto& state : self.states_) {
    pose(state.pose);
    vectors(state.twist.velocity, state.twist.spin, state.impulse, state.impulse_moment);
    for (auto* m : {&state.load.film_mass, &state.load.film_inertia}) vectors(m->x, m->y, m->z);
  }
}

std::vector<double> Bodies::save() const {
  std::vector<double> numbers;
  each_number(*this, [&](double number) { numbers.push_back(number); });
  return numbers;
}

std::vector<double> Bodies::expected_loads() const {
  std::vector<double> numbers;
  for (const State& state : states_) {
    for (const Vec3d& v :
         {state.expected_force, state.expected_torque, state.owed_impulse, state.owed_moment})
      numbers.insert(numbers.end(), {v.x, v.y, v.z});
    numbers.push_back(state.load.film_grip);
  }
  return numbers;
}

void Bodies::restore_expected_loads(const std::vector<double>& numbers) {
  std::size_t next = 0;
  for (State& state : states_) {
    for (Vec3d* v :
         {&state.expected_force, &state.expected_torque, &state.owed_impulse, &state.owed_moment}) {
      for (int axis = 0; axis < 3; ++axis) (*v)[axis] = numbers.at(next++);
    }
    state.load.film_grip = numbers.at(next++);
  }
}

void Bodies::restore(const std::vector<double>& numbers) {
  if (numbers.size() != save().size()) throw InputError("the checkpoint holds other solids than the scene");
  auto next = numbers.begin();
  each_number(*this, [&](double& number) { number = *next++; });
}

}  // namespace slosh
