#pragma once

#include <cstdint>
#include <vector>

#include "domains/messages/compositing.hpp"
#include "render/ray.hpp"

namespace slosh {

/// Voxels over the liquid, in cubic blocks. Values lie at the voxels' centres.
struct VoxelGrid {
  static constexpr int side = 8;  ///< voxels along a block
  static constexpr int block_voxels = side * side * side;
  /// What a voxel counts when it is full of liquid at rest.
  static constexpr float full_count = 1 << 24;

  Vec3f low, high;   ///< the grid's corners
  Vec3f per_length;  ///< voxels
  Vec3<int> voxels, blocks;

  /// Voxels of about `size` that cover `liquid`, or larger ones if those would be too many. The faces of
  /// `walls` lie between voxels, and end the grid.
  static VoxelGrid covering(const Box& liquid, const Box& walls, double size);

  SLOSH_FN int block_count() const { return blocks.x * blocks.y * blocks.z; }
  SLOSH_FN int block(int x, int y, int z) const { return (z * blocks.y + y) * blocks.x + x; }
  /// A particle that has slipped a little past a wall still counts.
  SLOSH_FN bool takes(const Vec3f& place) const {
    const Vec3f beyond = greater(-place, place - voxels.as<float>());
    return beyond.x < 2 && beyond.y < 2 && beyond.z < 2;
  }
  /// In voxels from the first one's centre.
  SLOSH_FN Vec3f place(const Vec3f& point) const {
    return times(point - low, per_length) - Vec3f{0.5F, 0.5F, 0.5F};
  }
};

/// How full of liquid each voxel is, stored only near the surface: the size follows the picture's, however
/// many particles there are. A brick holds a block and the first layer of the next ones, so that
/// interpolation reads one brick.
struct Bricks {
  static constexpr int side = VoxelGrid::side + 1;
  static constexpr int voxels = side * side * side;
  static constexpr int air = 0, liquid = 1;  ///< the two bricks that all uniform blocks share
  /// The liquid fraction of the byte 255. It is under 1, so that the noise within the liquid is cut off.
  static constexpr float top_fraction = 0.85F;

  std::vector<int> of_block;
  std::vector<std::uint8_t> bytes;
};

/// Joins the ranks' counts, keyed by block, and gives all ranks the result. Collective.
Bricks merge_bricks(const VoxelGrid& grid, Counters counts, const Communicator& comm);

}  // namespace slosh
