#include "fluid/pressure/pressure_solver.hpp"

#include "domains/device/exact_sums.hpp"
#include "fluid/pressure/compartments.hpp"

namespace slosh {
namespace {

constexpr int most_iterations = 40;
constexpr double most_growth = 1024;  ///< of the largest residual, during a solve

/// What the solve must know of all ranks before it starts.
struct Extent {
  std::int64_t rows = 0;
  bool meets_air = false;
  double mean_residual = 0, largest_residual = 0;  ///< Pa
  double lowest_pressure = 0;                      ///< Pa
  double coordinate = 0;                           ///< m; the largest of any row in the bulk
};

Extent measure_extent(const Liquid& liquid, const PressureEquation& equation, double full_residual) {
  constexpr float units_per_air_weight = 256;
  constexpr float least_air =
      8;  // the weight of four particles at a flat surface; less is a flaw of their order
  enum Sum { rows, residuals, air, sums };
  enum Maximum { largest_residual, lowest_pressure, coordinate, maxima };

  const std::int64_t* tag = liquid.fields[FieldSet::tag];
  const Vec3d* position = liquid.fields[FieldSet::position];
  const float* pressure = liquid.fields[liquid.pressure];
  const float* residual = equation.residual;
  const float* bulk = equation.bulk;
  const float* air_weight = equation.air_weight;
  const FixedPoint fixed(full_residual, 1 << 20);

  auto reduced = reduce_exactly<sums, maxima>(
      "pressure_extent", liquid.fields.size(), KOKKOS_LAMBDA(int row, ExactSums<sums, maxima>& t) {
        if (!is_owned(tag[row])) return;
        t.sums[rows] += 1;
        t.sums[residuals] = wrapping_sum(t.sums[residuals], fixed.encode(residual[row]));
        t.sums[air] += static_cast<std::int32_t>(air_weight[row] * units_per_air_weight);
        t.raise(largest_residual, ordered_bits(residual[row]));
        t.raise(lowest_pressure, signed_order(-pressure[row]));
        if (bulk[row] == 0) return;
        for (int axis = 0; axis < 3; ++axis) t.raise(coordinate, ordered_bits(position[row][axis]));
      });
  reduced.combine(liquid.domain.comm());
  return {reduced.sums[rows],
          static_cast<float>(reduced.sums[air]) > least_air * units_per_air_weight,
          fixed.decode(reduced.sums[residuals]) /
              static_cast<double>(std::max<std::int64_t>(reduced.sums[rows], 1)),
          from_ordered_bits(reduced.maxima[largest_residual]),
          -from_signed_order(reduced.maxima[lowest_pressure]),
          from_ordered_bits(reduced.maxima[coordinate])};
}

struct EveryRow {
  SLOSH_FN bool operator()(int /*row*/) const { return true; }
};

/// The vectors of the iteration, a value for each row. z is the newest guess, and d the last direction.
struct Vectors {
  float* residual;
  float* a_z;  ///< A z
  float* d;
  float* a_d;  ///< A d
};

struct Products {
  double z_r, z_a_z, z_a_d;
};

/// The inner products of `z` over all ranks, where `scale` is the largest residual. `more` is
/// summed in the same reduction.
Products inner_products(const Liquid& liquid, const Point* z, const Vectors& vectors, bool has_direction,
                        double scale, std::vector<std::int64_t>& more) {
  // Their terms span many orders of magnitude, so each takes two integers: whole units, and 2^-28ths.
  constexpr float fine = 1 << 28;
  const auto per_unit = static_cast<float>(1 / scale);
  const std::int64_t* tag = liquid.fields[FieldSet::tag];
  const bool has_ghosts = liquid.halo.needed();
  auto reduced = reduce_exactly<6, 1>(
      "inner_products", liquid.fields.size(), KOKKOS_LAMBDA(int row, ExactSums<6, 1>& t) {
        if (has_ghosts && !is_owned(tag[row])) return;
        const float own = z[row].w * per_unit * 0x1p16F;
        const float others[] = {vectors.residual[row], vectors.a_z[row],
                                has_direction ? vectors.a_d[row] : 0};
        for (int k = 0; k < 3; ++k) {
          const float term = own * (others[k] * per_unit);
          const float whole = truncf(term);
          t.sums[k] = wrapping_sum(t.sums[k], static_cast<std::int64_t>(whole));
          t.sums[3 + k] = wrapping_sum(t.sums[3 + k], static_cast<std::int64_t>((term - whole) * fine));
        }
      });
  more.insert(more.end(), std::begin(reduced.sums), std::end(reduced.sums));
  liquid.domain.comm().sum(more);
  const auto product = [&](int k) {
    const std::int64_t* sums = &more[more.size() - 6];
    return (static_cast<double>(sums[k]) + static_cast<double>(sums[3 + k]) / fine) * scale * scale * 0x1p-16;
  };
  return {product(0), product(1), product(2)};
}

/// Makes z + `kept` d the new direction, and goes `step` along it.
void descend(Liquid& liquid, const Point* z, const Vectors& vectors, float kept, float step) {
  float* pressure = liquid.fields[liquid.pressure];
  for_each_pack(
      "descend", liquid.all_tiles(), KOKKOS_LAMBDA(int first) {
        const Real d = load(z, first).w + (kept == 0 ? Real{} : kept * load(vectors.d, first));
        const Real a_d = load(vectors.a_z, first) + (kept == 0 ? Real{} : kept * load(vectors.a_d, first));
        store(vectors.d, first, d);
        store(vectors.a_d, first, a_d);
        store(pressure, first, load(pressure, first) + step * d);
        store(vectors.residual, first, load(vectors.residual, first) - step * a_d);
      });
}

}  // namespace

PressureSolver::PressureSolver(const FluidScene& scene, const Communicator& comm)
    : multigrid_(comm, scene.tank.period(), scene.spacing, scene.support()) {}

void PressureSolver::precondition(Liquid& liquid, const Laplacian& matrix, const FixedPoint& fixed,
                                  Point* z) {
  constexpr float jacobi_weight = 0.9F;  // the spectrum ends at about 1.25
  Point* smooth = liquid.fields[liquid.points];
  multigrid_.cycle(liquid.fields.size(), matrix.rows.residual, fixed, smooth);
  liquid.share_w(smooth);
  liquid.compute_and_share_w([&](const Tiles& tiles) { matrix.sweep(tiles, jacobi_weight, smooth, z); }, z);
}

int PressureSolver::solve(Liquid& liquid, const Laplacian& matrix, const Kick& kick,
                          const Tolerance& tolerance, const Workspace& workspace, FreeBodies& bodies) {
  const double full_residual = kick.full_residual();
  const Extent extent = measure_extent(liquid, matrix.rows, full_residual);
  // A run that has turned non-finite is reported at the end of the step.
  if (!(extent.largest_residual > 1e-14 * full_residual && extent.largest_residual < HUGE_VAL)) return 0;
  if (!extent.meets_air && !bodies.has_piston(liquid, workspace.points)) {
    fix_level(liquid.fields.size(), matrix.rows.residual, liquid.fields[liquid.pressure],
              static_cast<float>(extent.mean_residual), static_cast<float>(extent.lowest_pressure),
              EveryRow{});
  }
  multigrid_.prepare(liquid.domain, liquid.fields,
                     {matrix.rows.bulk, matrix.rows.air_weight, matrix.compliance, extent.coordinate});

  const std::size_t rows = liquid.fields.size() + FieldSet::padding;
  const Vectors vectors{matrix.rows.residual, workspace.three_columns, workspace.three_columns + rows,
                        workspace.three_columns + 2 * rows};
  Point* z = workspace.points;
  queue_copy<DeviceMemory, DeviceMemory>(z, liquid.fields[liquid.points], liquid.fields.size());
  const FixedPoint fixed(most_growth * extent.largest_residual, extent.rows);

  const double slight_gain = std::pow(tolerance.speed * kick.pascals, 2) * static_cast<double>(extent.rows);

  double d_a_d = 0;
  double gained = 0;  // the square of the change so far, in the matrix's norm
  int iterations = 0;
  while (iterations < most_iterations) {
    precondition(liquid, matrix, fixed, z);
    matrix.multiply(liquid.all_tiles(), z, vectors.a_z);
    std::vector<std::int64_t> pushes = bodies.sum_pushes(liquid, z, extent.largest_residual);
    Products products = inner_products(liquid, z, vectors, iterations > 0, extent.largest_residual, pushes);
    bodies.add_products(pushes, extent.largest_residual, products.z_a_z, products.z_a_d);

    const double kept = iterations > 0 ? -products.z_a_d / d_a_d : 0;
    d_a_d = products.z_a_z + kept * products.z_a_d;
    if (!(d_a_d > 0)) break;
    const double step = products.z_r / d_a_d;
    descend(liquid, z, vectors, static_cast<float>(kept), static_cast<float>(step));
    bodies.descend(liquid, kept, step, vectors.residual);

    ++iterations;
    const double gain = step * products.z_r;
    gained += gain;

    if (gain <= std::min(tolerance.share * tolerance.share * gained, slight_gain)) break;
  }

  return iterations;
}

}  // namespace slosh
