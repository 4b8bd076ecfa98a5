#include "fluid/calibration.hpp"

#include <algorithm>
#include <vector>

#include "fluid/smoothing.hpp"

namespace slosh {
namespace {

struct Site {
  Vec3d offset;
  Weight<double> weight;
};

std::vector<Site> lattice_around_a_particle(const SolverSettings& solver) {
  const auto reach = static_cast<int>(solver.support);
  std::vector<Site> sites;
  for (int z = -reach; z <= reach; ++z) {
    for (int y = -reach; y <= reach; ++y) {
      for (int x = -reach; x <= reach; ++x) {
        const Vec3d offset = Vec3<int>{x, y, z}.as<double>() / solver.support;
        sites.push_back({offset, weight_at(solver.kernel, dot(offset, offset))});
      }
    }
  }
  return sites;
}

/// The strongest response of the density to a plane wave of multipliers along an axis or a diagonal.
double strongest_response(const std::vector<Site>& sites, double support) {
  constexpr int wave_numbers = 64;
  double strongest = 0;
  for (const Vec3d& direction : {Vec3d{1, 0, 0}, Vec3d{1, 1, 0}, Vec3d{1, 1, 1}}) {
    for (int k = 1; k < wave_numbers; ++k) {
      double gradient = 0;
      for (const auto& [offset, weight] : sites) {
        const double along = dot(offset, direction) / norm(direction);
        gradient += weight.g * along * std::sin(3.2 * k / wave_numbers * support * along);
      }
      strongest = std::max(strongest, gradient * gradient);
    }
  }
  return strongest;
}

}  // namespace

Calibration calibrate(const SolverSettings& solver) {
  const std::vector<Site> sites = lattice_around_a_particle(solver);
  const auto sum = [&](const auto& term) {
    double total = 0;
    for (const auto& [x, weight] : sites) total += term(x, weight.w, weight.g);
    return total;
  };
  const double volume = 1 / sum([](Vec3d, double w, double) { return w; });
  const double squared_gradients = sum([](Vec3d x, double, double g) { return g * g * dot(x, x); });
  const double behind_wall = volume * sum([](Vec3d x, double w, double) { return x.z > 0 ? w : 0; });
  // Twice the gradient, since a mirror image moves too.
  const double wall_slope = 2 * volume * sum([](Vec3d x, double, double g) { return x.z > 0 ? g * x.z : 0; });
  const double depth = 4 * behind_wall / wall_slope;

  Calibration calibration;
  calibration.volume = static_cast<float>(volume);
  calibration.second_moment =
      static_cast<float>(sum([](Vec3d x, double w, double) { return w * dot(x, x); }));
  calibration.virial =
      static_cast<float>(volume * sum([](Vec3d x, double, double g) { return g * dot(x, x) / 3; }));
  calibration.diagonal = static_cast<float>(volume * volume * squared_gradients);
  calibration.gradient_weights =
      static_cast<float>(sum([](Vec3d x, double, double g) { return x == Vec3d{} ? 0 : g; }));
  calibration.surface_density = static_cast<float>(1 - behind_wall);
  calibration.surface_slope = static_cast<float>(wall_slope);
  calibration.surface_lack = static_cast<float>(
      volume * sum([](Vec3d x, double, double g) { return x.z > 0 ? g * dot(x, x) / 3 : 0; }) /
      calibration.virial);
  calibration.jacobi_weight =
      static_cast<float>(0.85 * squared_gradients / strongest_response(sites, solver.support));
  calibration.wall_height = static_cast<float>(behind_wall / std::pow(depth, 4));
  calibration.wall_reach = static_cast<float>(0.5 / solver.support + depth);
  const double wall_curvature = 3 * wall_slope / depth;
  calibration.stable_increment = static_cast<float>(1 / wall_curvature);
  return calibration;
}

}  // namespace slosh
