#include "fluid/boundary/walls.hpp"

namespace slosh {

MomentOrigin tank_moment_origin(const FluidScene& scene) {
  if (!scene.tank.exists()) return {};
  const Box& box = scene.tank.box;
  const Vec3d center = scene.solids->tank_motion.moves() ? scene.solids->tank_motion.pivot() : box.center();
  return {center - scene.origin, norm(center - box.center()) + norm(box.size())};
}

Walls::Walls(const FluidScene& scene, const Calibration& calibration, const Lattice& lattice)
    : room(Box::everything()),
      near_distance(1.5 * scene.support()),
      plane{},
      margin(wall_margin * ticks_per_radius),
      height(calibration.wall_height),
      reach(calibration.wall_reach),
      shadow(static_cast<float>(1.05 * scene.spacing * lattice.ticks_per_metre())),
      moment_origin(tank_moment_origin(scene)) {
  const Box tank = scene.tank.box.shifted(-scene.origin);
  const Box inner = tank.grown(-margin / lattice.ticks_per_metre());
  for (int face = 0; face < face_count; ++face) {
    if (scene.tank.faces[face] != Face::wall) continue;
    const auto side = face % 2 == 0 ? &Box::min : &Box::max;
    plane[face] = static_cast<std::uint32_t>(lattice.ticks((tank.*side)[face / 2]));
    (room.*side)[face / 2] = (inner.*side)[face / 2];
  }
}

}  // namespace slosh
