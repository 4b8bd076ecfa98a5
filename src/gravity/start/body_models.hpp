#pragma once

#include <cstdint>
#include <vector>

#include "gravity/nbody_scene.hpp"

namespace slosh {

struct PhasePoint {
  Vec3d position, velocity;
};

/// Draws the bodies of a seeded fill, about the origin. Each follows from the seed and its index alone.
class BodyModel {
 public:
  /// A disk also orbits those Plummer spheres of `scene` that share its centre.
  BodyModel(const BodyFill& fill, const NbodyScene& scene);

  PhasePoint operator()(std::int64_t index) const;

 private:
  class Draws;

  PhasePoint in_plummer_sphere(Draws& draws) const;
  PhasePoint in_disk(Draws& draws) const;
  double circular_speed(double radius) const;

  const BodyFill& fill_;
  ForceSettings force_;
  std::vector<const BodyFill*> spheres_;
};

}  // namespace slosh
