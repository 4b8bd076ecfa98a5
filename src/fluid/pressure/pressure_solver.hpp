#pragma once

// Solves for a step's change of pressure, by flexible conjugate gradients (Notay 2000). Each iteration takes
// a multigrid cycle and a Jacobi sweep as its direction, and one reduction, in integers.

#include "fluid/pressure/free_bodies.hpp"
#include "fluid/pressure/laplacian.hpp"
#include "fluid/pressure/multigrid.hpp"

namespace slosh {

class PressureSolver {
 public:
  /// Memory that the solve may use, for the fields' rows and their padding.
  struct Workspace {
    Point* points;
    float* three_columns;
  };

  /// The solve ends once an iteration has added less than both.
  struct Tolerance {
    double share;  ///< of the change of pressure, in the matrix's norm
    double speed;  ///< m/s, rms, to the liquid's velocity
  };

  PressureSolver(const FluidScene& scene, const Communicator& comm);

  /// Adds the solution to `liquid.pressure`, and gives the count of iterations. It uses up the residual, and
  /// the `w` of `liquid.points`. Collective.
  int solve(Liquid& liquid, const Laplacian& matrix, const Kick& kick, const Tolerance& tolerance,
            const Workspace& workspace, FreeBodies& bodies);

 private:
  /// Sets the `w` of `z`, ghosts included, to an approximate solution for the residual.
  void precondition(Liquid& liquid, const Laplacian& matrix, const FixedPoint& fixed, Point* z);

  Multigrid multigrid_;
};

}  // namespace slosh
