// The step of plain PBF, written out from docs/method.md in double precision, over all pairs and in SI units.

#include <gtest/gtest.h>

#include <array>
#include <random>

#include "fluid/calibration.hpp"
#include "fluid/trial.hpp"
#ifdef SLOSH_EXPECTED_LANES
#include "particles/simd.hpp"
#endif

namespace slosh {
namespace {

constexpr double d = 0.02;
constexpr double h = 2.2 * d;
constexpr double dt = 0.004;
constexpr int iteration_count = 5;

class Reference {
 public:
  Reference(const std::vector<Particle>& start, const FluidScene& scene)
      : particles(start),
        tank_size_(scene.tank.box.size()),
        n_(start.size()),
        speed_(scene.scales.speed),
        omega_(calibrate(scene.solver).jacobi_weight) {
    for (const Particle& particle : start) carried_.push_back(particle.velocity);
    double sum = 0;
    for (const Particle& site : lattice_of({7, 7, 7}, d)) sum += w(site.position - Vec3d{3.5, 3.5, 3.5} * d);
    volume_ = 1 / sum;
    double behind = 0;
    double slope = 0;
    for (const Particle& site : lattice_of({7, 7, 7}, d)) {
      const Vec3d r = site.position - Vec3d{3.5, 3.5, 3.5} * d;
      second_moment_ += w(r) * dot(r, r);

      diagonal_ += dot(gradient(r), gradient(r));
      behind += r.z > d / 2 ? w(r) : 0;
      slope -= r.z > d / 2 ? gradient(r).z : 0;
    }
    wall_reach_ = d / 2 + 2 * behind / slope;
    wall_height_ = behind / std::pow(wall_reach_ - d / 2, 4);
  }

  void step(double kick_time) {
    std::vector<Vec3d> before;
    for (std::size_t i = 0; i < n_; ++i) {
      before.push_back(x(i));
      x(i) += (carried_[i] + Vec3d{0, 0, -9.81} * kick_time) * dt;
    }
    neighbors_.assign(n_, {});
    for (std::size_t i = 0; i < n_ * n_; ++i) {
      if (i / n_ != i % n_ && norm(x(i / n_) - x(i % n_)) < h) neighbors_[i / n_].push_back(i % n_);
    }
    const std::vector<double> lambda = solve();
    for (std::size_t i = 0; i < n_; ++i) particles[i].velocity = (x(i) - before[i]) / dt;
    smooth(lambda, kick_time);
  }

  std::vector<Particle> particles;

 private:
  Vec3d& x(std::size_t i) { return particles[i].position; }
  double w(const Vec3d& r) const {
    return volume_ * std::pow(std::max(1 - norm(r) / h, 0.0), 4) * (1 + 4 * norm(r) / h);
  }
  Vec3d gradient(const Vec3d& r) const {
    return r * (-20 * volume_ * std::pow(std::max(1 - norm(r) / h, 0.0), 3) / (h * h));
  }

  struct Wall {
    Vec3d offset;  ///< from it to the particle
    Vec3d gradient;
  };

  /// With the particle that far from each of the six.
  double share_at(const std::array<double, 6>& distances) const {
    const auto share = [&](int face) {
      return wall_height_ * std::pow(std::max(wall_reach_ - distances[face], 0.0), 4);
    };
    return 1 - (1 - share(0) - share(1)) * (1 - share(2) - share(3)) * (1 - share(4) - share(5));
  }
  std::array<double, 6> distances(const Vec3d& p) const {
    return {p.x, tank_size_.x - p.x, p.y, tank_size_.y - p.y, p.z, tank_size_.z - p.z};
  }
  double wall_share(const Vec3d& p) const { return share_at(distances(p)); }
  std::array<Wall, 6> walls(const Vec3d& p) const {
    std::array<Wall, 6> walls;
    for (int face = 0; face < 6; ++face) {
      const double inwards = face % 2 == 0 ? 1 : -1;
      std::array<double, 6> nearer = distances(p);
      std::array<double, 6> farther = nearer;
      walls[face].offset[face / 2] = inwards * nearer[face];
      nearer[face] -= 1e-7;
      farther[face] += 1e-7;
      walls[face].gradient[face / 2] = inwards * (share_at(farther) - share_at(nearer)) / 2e-7;
    }
    return walls;
  }
  Vec3d wall_gradient(const Vec3d& p) const {
    Vec3d sum;
    for (const Wall& wall : walls(p)) sum += wall.gradient;
    return sum;
  }
  double relative_density(std::size_t i) {
    double sum = volume_ + wall_share(x(i));
    for (const std::size_t j : neighbors_[i]) sum += w(x(i) - x(j));
    return sum;
  }

  std::vector<double> solve() {
    std::vector<double> lambda(n_), increment(n_), diagonal(n_, 0.02 * diagonal_);
    const double wall_curvature = 12 * wall_height_ * std::pow(wall_reach_ - d / 2, 2);
    const double largest = std::max(1 / wall_curvature, 4 * std::pow(speed_ * dt, 2) / iteration_count);
    for (std::size_t i = 0; i < n_; ++i) {
      Vec3d own = wall_gradient(x(i));
      for (const std::size_t j : neighbors_[i]) {
        own += gradient(x(i) - x(j));
        diagonal[i] += std::pow(norm(gradient(x(i) - x(j))), 2);
      }
      diagonal[i] += dot(own, own);
      // What walls that face each other cancel.
      for (const Wall& wall : walls(x(i))) diagonal[i] += dot(wall.gradient, wall.gradient);
      diagonal[i] -= std::pow(norm(wall_gradient(x(i))), 2);
    }
    for (int k = 1; k <= iteration_count; ++k) {
      for (std::size_t i = 0; i < n_; ++i) {
        const double jacobi = (1 - relative_density(i)) / diagonal[i];
        const double wanted = ((2 * k - 3) * increment[i] + (8 * k - 4) * omega_ * jacobi) / (2 * k + 1);
        increment[i] = std::min(std::clamp(wanted, -largest, largest), -lambda[i]);
        lambda[i] += increment[i];
      }
      std::vector<Vec3d> moves(n_);
      for (std::size_t i = 0; i < n_; ++i) {
        moves[i] = wall_gradient(x(i)) * increment[i];
        for (const std::size_t j : neighbors_[i])
          moves[i] += gradient(x(i) - x(j)) * (increment[i] + increment[j]);
      }
      for (std::size_t i = 0; i < n_; ++i) x(i) += moves[i];
    }
    return lambda;
  }

  void smooth(const std::vector<double>& lambda, double kick_time) {
    const double viscosity = 0.01 * h * h * speed_ / (30 * 0.16 * d);
    for (std::size_t i = 0; i < n_; ++i) {
      double virial = 0;
      for (const Wall& wall : walls(x(i))) virial -= dot(wall.gradient, wall.offset);
      Vec3d roughness;
      for (const std::size_t j : neighbors_[i]) {
        const Vec3d r = x(i) - x(j);
        roughness += (particles[j].velocity - particles[i].velocity) * w(r);
        virial -= dot(gradient(r), r);
      }
      particles[i].density = 1000 * relative_density(i);
      particles[i].pressure = -1000 * lambda[i] * virial / (3 * 0.994 * dt * kick_time);
      carried_[i] = particles[i].velocity + roughness * (6 * viscosity * dt / second_moment_);
    }
  }

  Vec3d tank_size_;
  std::size_t n_;
  double speed_, omega_;
  double volume_ = 1, second_moment_ = 0, diagonal_ = 0, wall_reach_ = 0, wall_height_ = 0;
  std::vector<Vec3d> carried_;
  std::vector<std::vector<std::size_t>> neighbors_;
};

/// By the layers across the tank. With one, each particle feels two walls that face each other.
class PlainStep : public testing::TestWithParam<int> {};
INSTANTIATE_TEST_SUITE_P(Widths, PlainStep, testing::Values(8, 1));

TEST_P(PlainStep, AgreesWithAReference) {
#ifdef SLOSH_EXPECTED_LANES
  if (lanes != SLOSH_EXPECTED_LANES) GTEST_SKIP() << "this build's processor lacks that SIMD width";
#endif
  std::mt19937 random(1);
  const auto noise = [&] { return std::uniform_real_distribution(-1.0, 1.0)(random); };
  std::vector<Particle> start = lattice_of({10, GetParam(), 9}, d);
  for (Particle& particle : start) {
    particle.position += Vec3d{noise(), noise(), noise()} * (0.1 * d);
    particle.velocity = Vec3d{noise(), noise(), noise() - 1} * 0.2;
  }
  Trial trial(
      fmt::format("tank = {{min = [0, 0, 0], max = [0.2, {}, 0.4]}}\nfluid.spacing = 0.02", GetParam() * d),
      start,
      {"solver.stress_correction=false", fmt::format("solver.time_step={}", dt),
       fmt::format("solver.iterations={}", iteration_count)});
  Reference reference(start, trial.scene);

  // The second step shows the kicks that the first one left in the velocities.
  for (const double kick_time : {dt / 2, dt}) {
    reference.step(kick_time);
    double highest_pressure = 0;
    for (const auto& [id, particle] : trial.take_steps(1).particles()) {
      const Particle& expected = reference.particles[id];
      // The tolerances allow for the 14 bits of the reciprocal square root, where moves are near 0.1 d.
      ASSERT_LT(norm(particle.position - expected.position), 2e-4 * d) << id;
      ASSERT_LT(norm(particle.velocity - expected.velocity), 1e-3) << id;
      ASSERT_NEAR(particle.density, expected.density, 0.15) << id;
      ASSERT_NEAR(particle.pressure, expected.pressure, 30 + 1e-3 * expected.pressure) << id;
      highest_pressure = std::max(highest_pressure, expected.pressure);
    }
    EXPECT_GT(highest_pressure, 3000);
  }
}

}  // namespace
}  // namespace slosh
