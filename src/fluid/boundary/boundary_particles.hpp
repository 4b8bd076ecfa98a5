#pragma once

#include "fluid/liquid.hpp"

namespace slosh {

/// Walls and solids as fixed particles, as in the published method and in Akinci et al. (2012).
/// Each rank lays those near its box by itself.
class BoundaryParticles {
 public:
  explicit BoundaryParticles(const Lattice& lattice) : grid_(lattice) {}

  /// Lists those near each of the liquid's rows. Call it after each sort.
  void find_neighbors(const Liquid& liquid);
  /// Works out what they add to the constraint of each of the liquid's `points`, for `Liquid::walls`.
  void sum_density(Liquid& liquid);

 private:
  void lay(const Liquid& liquid);

  std::vector<Cut> laid_for_;
  FieldSet fields_;
  Field<Point> points_ = fields_.scratch<Point>();  ///< with their shares of the rest density at no distance
  CellGrid grid_;
  Shortlist near_;  ///< rows of the liquid
  int near_count_ = 0;
  // See NearLists.
  Buffer<int> lengths_{"boundary_lengths"}, members_{"boundary_members"};
  int capacity_ = 0;
  Buffer<Quad> touches_{"boundary_touches"};
  Buffer<float> gradients2_{"boundary_gradients"};
};

}  // namespace slosh
