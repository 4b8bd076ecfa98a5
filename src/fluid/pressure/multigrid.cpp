#include "fluid/pressure/multigrid.hpp"

#include <numbers>

namespace slosh {
namespace {

using Content = Multigrid::Content;
using Stencil = Multigrid::Stencil;

/// Jacobi sweeps on the finest level of cells, and on each of the others.
constexpr std::array<int, 2> sweeps{2, 4};
/// A rank needs its cells right to 2 beyond its box: one as particles have moved since they migrated, and one
/// for slopes. Each sweep reads a cell farther, and so do the stencils; each level up halves the distance.
constexpr std::array<int, 2> cells_beyond{2 + sweeps[0] + 1, 2 + 2 * sweeps[1] + 1};

/// What is summed over a cell's particles. Moments are about its lower corner, in CellPlace's steps.
enum CellSum { of_rows, of_moment, of_air = of_moment + 3, cell_sums };
constexpr float units_per_air_weight = 1024;

/// Adds `terms(row, sums)` to the `Width` sums of each row's cell. Rows that follow each other mostly share
/// a cell, and then share an atomic.
template <int Width, class Terms>
void add_rows(const char* label, int rows, const CellPlace* places, std::int64_t* sums, const Terms& terms) {
  constexpr int stretch = on_gpu ? 4 : 256;
  for_each_index(
      label, (rows + stretch - 1) / stretch, KOKKOS_LAMBDA(int which) {
        const int end = lesser((which + 1) * stretch, rows);
        for (int row = which * stretch; row < end;) {
          const int cell = places[row].cell;
          std::int64_t run[Width] = {};
          for (; row < end && places[row].cell == cell; ++row) {
            if (cell >= 0) terms(row, run);
          }
          for (int k = 0; k < Width; ++k) {
            if (run[k] != 0) Kokkos::atomic_add(&sums[std::int64_t{cell} * Width + k], run[k]);
          }
        }
      });
}

/// Fills each coarser level with the sums of the one before, and completes all across the ranks.
template <int Width>
void sum_levels(CellHierarchy& hierarchy, std::int64_t* sums) {
  const Cells cells = hierarchy.cells();
  const int empty = hierarchy.first_cell(hierarchy.levels());
  for (int level = 0; level + 1 < hierarchy.levels(); ++level) {
    const int first = hierarchy.first_cell(level);
    for_each_index(
        "restrict", (hierarchy.first_cell(level + 1) - first) / 8, KOKKOS_LAMBDA(int i) {
          const int corner = first + i / 8 * Brick::cells + (i & 1) * 2 + (i & 2) * 4 + (i & 4) * 8;
          const int parent = cells.parent(corner);
          if (parent >= empty) return;
          std::int64_t total[Width] = {};
          for (int child = 0; child < 8; ++child) {
            const std::int64_t* part =
                sums + std::int64_t{corner + (child & 1) + (child & 2) * 2 + (child & 4) * 4} * Width;
            for (int k = 0; k < Width; ++k) {
              const bool is_shifted = k >= of_moment && k < of_air && (child >> (k - of_moment) & 1) != 0;
              const std::int64_t shift =
                  is_shifted ? part[of_rows] * (std::int64_t{CellPlace::steps} << level) : 0;
              total[k] = wrapping_sum(total[k], part[k] + shift);
            }
          }
          for (int k = 0; k < Width; ++k) sums[std::int64_t{parent} * Width + k] = total[k];
        });
  }
  hierarchy.add_other_ranks(sums, Width);
}

/// The size of a cell in spacings.
SLOSH_FN Vec3f size_of(const Cells& cells, int cell, const Vec3f& finest) {
  return finest * static_cast<float>(1 << cells.level_of(cell));
}

/// From a cell's centroid to a face, and from there to the centroid beyond it.
struct Span {
  float near, far;

  SLOSH_FN Span(const Content& own, const Content& other, int face, const Vec3f& size) {
    constexpr float least = 0.5F;  // spacings: half a particle
    const int axis = face / 2;
    near = greater(face % 2 == 0 ? own.centroid[axis] : size[axis] - own.centroid[axis], least);
    far = greater(face % 2 == 0 ? size[axis] - other.centroid[axis] : other.centroid[axis], least);
  }
};

void make_stencils(const CellHierarchy& hierarchy, const Vec3f& finest, float compliance,
                   const std::int64_t* sums, Content* contents, Stencil* stencils) {
  const Cells cells = hierarchy.cells();
  for_each_index(
      "cell_contents", hierarchy.cell_count(), KOKKOS_LAMBDA(int cell) {
        const std::int64_t* sum = sums + std::int64_t{cell} * cell_sums;
        Content content{{}, static_cast<float>(sum[of_rows])};
        for (int axis = 0; axis < 3 && sum[of_rows] > 0; ++axis) {
          content.centroid[axis] = (static_cast<float>(sum[of_moment + axis]) / content.volume + 0.5F) *
                                   (finest[axis] / CellPlace::steps);
        }
        contents[cell] = content;
      });

  for_each_index(
      "cell_stencils", hierarchy.cell_count(), KOKKOS_LAMBDA(int cell) {
        const Content own = contents[cell];
        Stencil& stencil = stencils[cell];
        stencil.inverse_diagonal = 0;
        if (own.volume == 0) return;
        const Vec3f size = size_of(cells, cell, finest);
        // The air lies half the liquid's thickness away; or, for a small patch, as far as that is wide.
        const float area =
            static_cast<float>(sums[std::int64_t{cell} * cell_sums + of_air]) / (2 * units_per_air_weight);
        float diagonal =
            compliance * own.volume + 2 * greater(area * area / own.volume, lesser(area, sqrtf(area)));
        for (int face = 0; face < 6; ++face) {
          const int beside = cells.beside(cell, face);
          const Content other = contents[beside];
          const Span span(own, other, face, size);
          // Each cell's liquid is taken for a prism on the face, and the two halves conduct in series.
          const float resistance2 = span.near * span.near * other.volume + span.far * span.far * own.volume;
          stencil.beside[face] = beside;
          stencil.conductance[face] = beside == cell ? 0 : 0.5F * own.volume * other.volume / resistance2;
          diagonal += stencil.conductance[face];
        }
        stencil.inverse_diagonal = 1 / diagonal;
      });
}

/// Jacobi weights that together damp the upper three quarters of the spectrum, which ends at 2: the inverse
/// roots of Chebyshev's polynomial there.
float jacobi_weight(int sweep, int sweep_count) {
  constexpr double lowest = 0.5;
  return static_cast<float>(
      1 / (1 + lowest / 2 + (1 - lowest / 2) * std::cos(std::numbers::pi * (sweep + 0.5) / sweep_count)));
}

/// The working arrays of a cycle. A plane is a cell's value at its lower corner, and its slope per spacing.
struct Cycle {
  Cells cells;
  Vec3f finest;
  const Content* contents;
  const Stencil* stencils;
  const std::int64_t* sums;
  float per_unit;
  Quad* planes;
};

void interpolate(const Cycle& cycle, int first, int end, float* values) {
  for_each_index(
      "interpolate", end - first, KOKKOS_LAMBDA(int i) {
        const int cell = first + i;
        values[cell] = 0;
        if (cycle.contents[cell].volume == 0) return;
        const Quad plane = cycle.planes[cycle.cells.parent(cell)];
        const Vec3f size = size_of(cycle.cells, cell, cycle.finest);
        Vec3f at = cycle.contents[cell].centroid;
        for (int axis = 0; axis < 3; ++axis)
          at[axis] += Cells::coordinate(cell, axis) % 2 == 0 ? 0 : size[axis];
        values[cell] = plane.w + dot(plane.v, at);
      });
}

void sweep(const Cycle& cycle, int first, int end, float weight, const float* before, float* after) {
  for_each_index(
      "sweep_cells", end - first, KOKKOS_LAMBDA(int i) {
        const int cell = first + i;
        const Stencil& stencil = cycle.stencils[cell];
        after[cell] = 0;
        if (stencil.inverse_diagonal == 0) return;
        float sum = static_cast<float>(cycle.sums[cell]) * cycle.per_unit;
        for (int face = 0; face < 6; ++face) sum += stencil.conductance[face] * before[stencil.beside[face]];
        after[cell] = before[cell] + weight * (sum * stencil.inverse_diagonal - before[cell]);
      });
}

void fit_planes(const Cycle& cycle, int first, int end, const float* values) {
  for_each_index(
      "fit_planes", end - first, KOKKOS_LAMBDA(int i) {
        const int cell = first + i;
        const Content own = cycle.contents[cell];
        cycle.planes[cell] = {};
        if (own.volume == 0) return;
        const Stencil& stencil = cycle.stencils[cell];
        const Vec3f size = size_of(cycle.cells, cell, cycle.finest);
        Vec3f slope;
        for (int axis = 0; axis < 3; ++axis) {
          float rise = 0;
          float run = 1e-6F;
          for (int face = 2 * axis; face < 2 * axis + 2; ++face) {
            const Span span(own, cycle.contents[stencil.beside[face]], face, size);
            const float step = values[stencil.beside[face]] - values[cell];
            rise += stencil.conductance[face] * (face % 2 == 0 ? -step : step);
            run += stencil.conductance[face] * (span.near + span.far);
          }
          slope[axis] = rise / run;
        }
        cycle.planes[cell] = {slope, values[cell] - dot(slope, own.centroid)};
      });
}

void add_contents(int rows, const CellPlace* places, const float* air_weight, std::int64_t* sums) {
  add_rows<cell_sums>(
      "sum_contents", rows, places, sums, KOKKOS_LAMBDA(int row, std::int64_t* run) {
        run[of_rows] += 1;
        for (int axis = 0; axis < 3; ++axis) run[of_moment + axis] += places[row].within[axis];
        run[of_air] += static_cast<std::int32_t>(air_weight[row] * units_per_air_weight);
      });
}

void add_residuals(int rows, const CellPlace* places, const float* residual, const FixedPoint& fixed,
                   std::int64_t* sums) {
  add_rows<1>(
      "sum_residuals", rows, places, sums,
      KOKKOS_LAMBDA(int row, std::int64_t* run) { *run = wrapping_sum(*run, fixed.encode(residual[row])); });
}

void interpolate_to_rows(int rows, const CellPlace* places, const Cycle& cycle, Point* solution) {
  for_each_index(
      "interpolate_to_rows", rows, KOKKOS_LAMBDA(int row) {
        const CellPlace place = places[row];
        const Quad plane = place.cell >= 0 ? cycle.planes[place.cell] : Quad{};
        const Vec3f share = place.share();
        const Vec3f size = cycle.finest;
        solution[row].w = plane.w + dot(plane.v, {share.x * size.x, share.y * size.y, share.z * size.z});
      });
}

}  // namespace

Multigrid::Multigrid(const Communicator& comm, const Period& period, double spacing, double cell_width)
    : hierarchy_(comm, period, cell_width, cells_beyond), spacing_(spacing) {}

void Multigrid::prepare(const Domain& domain, const FieldSet& fields, const Liquid& liquid) {
  hierarchy_.build(domain, fields, liquid.bulk, liquid.extent, places_.reserve(fields.size()));
  const int cells = hierarchy_.cell_count();
  fill_with<std::int64_t>(sums_.reserve(std::size_t{cell_sums} * cells), cell_sums * cells, 0);
  add_contents(fields.size(), places_.data(), liquid.air_weight, sums_.data());
  sum_levels<cell_sums>(hierarchy_, sums_.data());
  make_stencils(hierarchy_, (hierarchy_.finest_size() / spacing_).as<float>(), liquid.compliance,
                sums_.data(), contents_.reserve(cells), stencils_.reserve(cells));

  const int empty = cells - Brick::cells;
  values_.reserve(2UL * cells);
  fill_with(values_.data() + empty, Brick::cells, 0.0F);
  fill_with(values_.data() + cells + empty, Brick::cells, 0.0F);
  fill_with(planes_.reserve(cells) + empty, Brick::cells, Quad{});
}

void Multigrid::cycle(int rows, const float* residual, const FixedPoint& fixed, Point* solution) {
  const int cells = hierarchy_.cell_count();
  fill_with<std::int64_t>(sums_.data(), cells, 0);
  add_residuals(rows, places_.data(), residual, fixed, sums_.data());
  sum_levels<1>(hierarchy_, sums_.data());

  const Cycle cycle{hierarchy_.cells(), (hierarchy_.finest_size() / spacing_).as<float>(),
                    contents_.data(),   stencils_.data(),
                    sums_.data(),       static_cast<float>(fixed.decode(1)),
                    planes_.data()};

  for (int level = hierarchy_.levels() - 1; level >= 0; --level) {
    const int first = hierarchy_.first_cell(level);
    const int end = hierarchy_.first_cell(level + 1);
    const int sweep_count = sweeps[level == 0 ? 0 : 1];
    float* values = values_.data();
    float* next = values + cells;
    interpolate(cycle, first, end, values);
    for (int k = 0; k < sweep_count; ++k) {
      sweep(cycle, first, end, jacobi_weight(k, sweep_count), values, next);
      std::swap(values, next);
    }
    fit_planes(cycle, first, end, values);
  }
  interpolate_to_rows(rows, places_.data(), cycle, solution);
}

}  // namespace slosh
