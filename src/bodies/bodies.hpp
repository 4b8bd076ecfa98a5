#pragma once

#include <vector>

#include "bodies/collisions.hpp"

namespace slosh {

/// What the liquid has done to a solid so far in a step, along the tank's axes.
struct Load {
  Vec3d force;   ///< N
  Vec3d torque;  ///< N m, about the solid's centre
  /// The inertia of the film of liquid that presses on it: kg, and kg m^2.
  Matrix film_mass, film_inertia;
  double film_grip = 0;  ///< the share of the film that friction takes along; `film_inertia` has it already
};

/// A velocity and a spin, or a change of them.
struct Twist {
  Vec3d velocity, spin;
};

/// A solid's coming step, in the tank's frame. What the scene drives has no mobility.
struct SolidMove {
  Pose move;             ///< takes each of its points to where that will be
  Matrix mobility;       ///< 1/kg
  Matrix turn_mobility;  ///< 1/(kg m^2)
};

/// Where the tank and the solids are, as time goes on. Every rank moves them all, with the same bits.
///
/// Free bodies take part in the liquid's iterations: after `begin_step` they `apply_load` to the load of
/// each, and `end_step` fixes where they are. A load that came a step late would throw a light body to and
/// fro.
class Bodies {
 public:
  /// At t = 0. `scene` must outlive this.
  explicit Bodies(const SolidsScene& scene);

  /// Goes from `time` to `time + dt`, as if there were no liquid. Forces act for `kick_time`, from the middle
  /// of the last step to the middle of this one.
  void begin_step(double time, double dt, double kick_time, const Vec3d& gravity);
  /// Gives the change of a free body's motion since the last call, along the tank's axes.
  Twist apply_load(int solid, const Load& load);
  void end_step();
  /// The step's whole load. What the body has not yet given way to acts in the next step.
  void settle_load(int solid, const Load& load);

  /// Gives free bodies the impulse of gravity and of their expected loads over `kick_time`, and tells what
  /// the step from `time` to `time + dt` will then do to each solid.
  std::vector<SolidMove> look_ahead(double time, double dt, double kick_time, const Vec3d& gravity);
  /// N s and N m s more for that step, along the tank's axes.
  void add_impulse(int solid, const Vec3d& impulse, const Vec3d& moment);
  /// The load as it has turned out over `kick_time`. The next `look_ahead` starts from it, and makes up the
  /// difference.
  void expect_load(int solid, const Load& load, double kick_time);

  /// What the liquid's `load` on a solid is without the buoyancy of a free body's skin.
  Load without_skin(int solid, Load load) const;

  /// That of the body's last Load.
  const Matrix& film_mass(int solid) const { return states_[solid].load.film_mass; }

  /// From the scene's placing of the solid to the tank's frame.
  Pose pose(int solid) const { return tank_pose_.inverse() * states_[solid].pose; }
  /// The same, but of a free body's periodic image that lies in the tank.
  Pose pose_in_cell(int solid) const;
  /// From the tank's frame to the scene's.
  const Pose& tank_pose() const { return tank_pose_; }
  /// m/s, relative to the tank: the most that any solid will reach in the `horizon` after `time`, among those
  /// that may then touch `region`.
  double top_speed(double time, double horizon, const Box& region) const;

  /// Between steps.
  std::vector<double> save() const;
  void restore(const std::vector<double>& numbers);
  std::vector<double> expected_loads() const;
  void restore_expected_loads(const std::vector<double>& numbers);

 private:
  /// In the scene's coordinates. Only free bodies use more than the pose.
  struct State {
    Pose pose;
    Twist twist;
    Vec3d impulse, impulse_moment;  ///< known at the step's start
    Load load;                      ///< that it has given way to
    Vec3d expected_force, expected_torque;
    Vec3d owed_impulse,
        owed_moment;  ///< what the liquid's loads have come to, less what the body has been given
    SkinLiquid skin;  ///< that it carries in this step
  };

  /// Gives a free body the impulse of its weight, and of the liquid in its skin.
  void add_weight(std::size_t solid, const Vec3d& gravity, double kick_time);
  /// A free body's step under all impulses so far, before collisions.
  Mover kicked(std::size_t solid) const;
  /// Lets the movers collide, and takes the free bodies to where that leads.
  void move_free_bodies();
  template <class Self, class Visit>
  static void each_number(Self& self, const Visit& visit);

  const SolidsScene* scene_;
  Collisions collisions_;
  Pose tank_pose_;
  std::vector<State> states_;

  double dt_ = 0;
  double kick_time_ = 0;
  std::vector<Mover> starts_;  ///< the solids and then the tank, as the step finds them
  std::vector<Mover> kicked_;  ///< the same, under all impulses so far
};

}  // namespace slosh
