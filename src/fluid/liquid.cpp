#include "fluid/liquid.hpp"

namespace slosh {

Liquid::Liquid(const FluidScene& settings, const Communicator& comm, std::span<const Vec3d> sample)
    : scene(settings),
      calibration(calibrate(scene.solver)),
      lattice(scene.support()),
      domain(comm, sample),
      halo(comm, scene.tank.period(), 1.00001 * scene.support()),  // a little over, as ticks are rounded
      grid(lattice),
      list(scene.solver.neighbors()) {}

Walls Liquid::walls() const {
  Walls walls(scene, calibration, lattice);
  walls.near = fields[near_faces];
  walls.accumulator = load_sums.view();
  walls.boundary = boundary_touches;
  walls.solid_normals = solid_normals.data();
  walls.contacts = contacts.data();
  walls.position = sums_tank_loads ? fields[FieldSet::position] : nullptr;
  return walls;
}

}  // namespace slosh
