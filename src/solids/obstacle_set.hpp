#pragma once

#include <deque>
#include <vector>

#include "bodies/bodies.hpp"
#include "domains/device/device.hpp"
#include "solids/obstacle.hpp"
#include "solids/shortlist.hpp"

namespace slosh {

/// Keeps the solids in device memory, in step with their bodies.
class ObstacleSet {
 public:
  /// `reach` and `margin` are those of Obstacles, for solids without a skin.
  ObstacleSet(const SolidsScene& scene, const Bodies& bodies, double reach, double margin);

  /// Begins a step that ends with the solids where `bodies` has them.
  void move_to(const Bodies& bodies);

  /// Has them at rest there.
  void stand_at(const Bodies& bodies) {
    move_to(bodies);
    move_to(bodies);
  }

  const Obstacles& view() const { return view_; }
  const Obstacle& operator[](int solid) const { return obstacles_[solid]; }

  Shortlist shortlist;  ///< for whichever stage looks for the particles near solids

 private:
  struct DeviceMesh {
    Buffer<TreeNode> nodes{"mesh_nodes"};
    Buffer<Triangle> triangles{"mesh_triangles"};
    Buffer<int> patch_numbers{"mesh_cells"}, members{"mesh_members"};
    Buffer<Patch> patches{"mesh_patches"};
  };

  const SolidsScene* scene_;
  std::deque<DeviceMesh> meshes_;
  std::vector<Obstacle> obstacles_;
  Buffer<Obstacle> device_obstacles_{"obstacles"};
  Buffer<std::uint32_t> zone_bits_{"obstacle_zones"};
  Obstacles view_;
};

}  // namespace slosh
