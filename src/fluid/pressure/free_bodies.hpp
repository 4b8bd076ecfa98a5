#pragma once

// Free bodies' part in the pressure solve. With J the force and torque of a pressure field, they add
// J^T (mobility) J to its matrix, so that however light a body is, it and the liquid move as one.

#include "fluid/liquid.hpp"

namespace slosh {

class FreeBodies {
 public:
  explicit FreeBodies(const FluidScene& scene);

  /// Gives every contact the velocity of its solid in the coming step, with free bodies under the loads of
  /// the step before. `time` is that step's start.
  void look_ahead(Liquid& liquid, double time, const StepPlan& plan);

  /// Whether a free body is wet from one side alone, so that its load sets the level of a sealed liquid's
  /// pressure. `working` has a row for each particle. Collective.
  bool has_piston(const Liquid& liquid, Point* working);

  /// This rank's part of J z, as integers, for pressures of about `scale`. It is empty without free bodies.
  std::vector<std::int64_t> sum_pushes(const Liquid& liquid, const Point* z, double scale);
  /// Given those sums over all ranks, adds the bodies' terms to z A z and z A d.
  void add_products(std::span<const std::int64_t> pushes, double scale, double& z_a_z, double& z_a_d);
  /// As the pressure goes `step` along the direction z + `kept` d: moves the contacts, and mends `residual`.
  void descend(Liquid& liquid, double kept, double step, float* residual);

 private:
  /// J of some pressure: N, and N m.
  struct Wrench {
    Vec3d force, torque;
  };

  bool any_;
  double kick_time_ = 0;
  double weight_ = 0;  ///< of the bodies' term in the matrix
  double area_ = 0;    ///< m^2, of a spacing squared
  std::vector<double> levers_;
  std::vector<SolidMove> moves_;
  std::vector<Wrench> of_z_, of_d_;
  Accumulator sums_;
  Buffer<SolidMove> device_moves_{"solid_moves"};
  Buffer<Twist> changes_{"body_changes"};
};

}  // namespace slosh
