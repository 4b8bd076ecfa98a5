#pragma once

// The coarse part of the pressure solve: geometric multigrid on cells, for the equation of laplacian.hpp.
//
// A cell knows only how much liquid it holds, where that is centred, and how much of it faces the air. Its
// finite-volume stencil follows from those. The cycle smooths only on the way up (a sawtooth), so the way
// down is nothing but sums. They are integers, and cross the ranks in one exchange for all levels.

#include "domains/fixed_point.hpp"
#include "fluid/pressure/cell_hierarchy.hpp"
#include "particles/records.hpp"

namespace slosh {

class Multigrid {
 public:
  /// The liquid on which it works, a value for each row.
  struct Liquid {
    const float* bulk;        ///< zero leaves the row out
    const float* air_weight;  ///< see Laplacian
    float compliance;         ///< likewise
    double extent;            ///< m; no coordinate of a row that takes part is larger, on any rank
  };

  /// Lengths are in m.
  Multigrid(const Communicator& comm, const Period& period, double spacing, double cell_width);

  /// Once for each arrangement of the particles. Collective.
  void prepare(const Domain& domain, const FieldSet& fields, const Liquid& liquid);

  /// Sets each `solution[row].w` to the smooth part of what answers `residual`, whose sums must fit `fixed`.
  /// Collective.
  void cycle(int rows, const float* residual, const FixedPoint& fixed, Point* solution);

  /// A cell's liquid, in spacings.
  struct Content {
    Vec3f centroid;  ///< from the cell's lower corner
    float volume = 0;
  };
  /// A cell's row of the coarse equation.
  struct Stencil {
    int beside[6];
    float conductance[6];
    float inverse_diagonal;
  };

 private:
  CellHierarchy hierarchy_;
  double spacing_;
  Buffer<CellPlace> places_{"cell_places"};
  Buffer<std::int64_t> sums_{"cell_sums"};
  Buffer<Content> contents_{"cell_contents"};
  Buffer<Stencil> stencils_{"cell_stencils"};
  Buffer<float> values_{"cell_values"};
  Buffer<Quad> planes_{"cell_planes"};
};

}  // namespace slosh
