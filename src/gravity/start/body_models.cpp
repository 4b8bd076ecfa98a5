#include "gravity/start/body_models.hpp"

#include <cmath>
#include <numbers>

#include "domains/hash.hpp"

namespace slosh {
namespace {

constexpr double two_pi = 2 * std::numbers::pi;

/// The share of an endless exponential disk's mass within `x` scale lengths.
double disk_mass_within(double x) { return 1 - (1 + x) * std::exp(-x); }

}  // namespace

/// One body's random numbers.
class BodyModel::Draws {
 public:
  Draws(std::uint64_t seed, std::int64_t index) : state_(scramble(scramble(seed) + index)) {}

  /// In (0, 1).
  double uniform() { return (static_cast<double>(scramble(state_++) >> 12) + 0.5) * 0x1p-52; }
  /// In (-1, 1).
  double centered() { return 2 * uniform() - 1; }

  double normal() {
    const double size = std::sqrt(-2 * std::log(uniform()));
    return size * std::cos(two_pi * uniform());
  }

  Vec3d direction() {
    const double z = centered();
    const double angle = two_pi * uniform();
    return {std::sqrt(1 - z * z) * std::cos(angle), std::sqrt(1 - z * z) * std::sin(angle), z};
  }

 private:
  std::uint64_t state_;
};

BodyModel::BodyModel(const BodyFill& fill, const NbodyScene& scene) : fill_(fill), force_(scene.force) {
  for (const BodyFill& other : scene.fills) {
    if (other.kind == FillKind::plummer && other.center == fill.center) spheres_.push_back(&other);
  }
}

PhasePoint BodyModel::operator()(std::int64_t index) const {
  Draws draws(fill_.seed, index);
  if (fill_.kind == FillKind::plummer) return in_plummer_sphere(draws);
  if (fill_.kind == FillKind::disk) return in_disk(draws);
  return {Vec3d{draws.centered(), draws.centered(), draws.centered()} * fill_.radius, {}};
}

/// The method of Aarseth, Henon and Wielen (1974). The outermost thousandth of the mass, past 39 radii, is
/// left out.
PhasePoint BodyModel::in_plummer_sphere(Draws& draws) const {
  const double root = std::cbrt(0.999 * draws.uniform());
  const double radius = root / std::sqrt(1 - root * root);

  // The speed over the escape speed has a density of q^2 (1 - q^2)^(7/2), which stays below 0.1.
  const auto density = [](double q) { return q * q * std::pow(1 - q * q, 3.5); };
  double q = draws.uniform();
  while (0.1 * draws.uniform() > density(q)) q = draws.uniform();
  const double escape =
      std::sqrt(2 * force_.constant * fill_.mass / (fill_.radius * std::hypot(1.0, radius)));
  return {draws.direction() * (radius * fill_.radius), draws.direction() * (q * escape)};
}

/// The surface density falls exponentially, and the density across the disk as sech^2.
PhasePoint BodyModel::in_disk(Draws& draws) const {
  double radius = HUGE_VAL;
  while (radius > fill_.radius) radius = -fill_.scale() * std::log(draws.uniform() * draws.uniform());
  const double angle = two_pi * draws.uniform();
  const double height = fill_.thickness * std::atanh(draws.centered());

  const Vec3d across = cross(std::abs(fill_.axis.y) < 0.9 ? Vec3d{0, 1, 0} : Vec3d{1, 0, 0}, fill_.axis);
  const Vec3d first = across / norm(across);
  const Vec3d outward = first * std::cos(angle) + cross(fill_.axis, first) * std::sin(angle);
  const Vec3d random{draws.normal(), draws.normal(), draws.normal()};
  return {outward * radius + fill_.axis * height,
          (cross(fill_.axis, outward) + random * fill_.dispersion) * circular_speed(radius)};
}

/// Freeman's (1970) curve for a thin, endless disk, with the pull of the spheres added.
double BodyModel::circular_speed(double radius) const {
  const double scale = fill_.scale();
  const double y = radius / (2 * scale);
  const double bessels =
      std::cyl_bessel_i(0, y) * std::cyl_bessel_k(0, y) - std::cyl_bessel_i(1, y) * std::cyl_bessel_k(1, y);
  double pull = 2 * fill_.mass / disk_mass_within(BodyFill::disk_scales) / scale * y * y * bessels;
  for (const BodyFill* sphere : spheres_) {
    const double core = sphere->count > 1 ? sphere->radius : 0;
    pull += sphere->mass * radius * radius / std::pow(std::hypot(radius, core, force_.softening), 3);
  }
  return std::sqrt(force_.constant * pull);
}

}  // namespace slosh
