#include "render/bricks.hpp"

#include <algorithm>
#include <array>
#include <cstring>

namespace slosh {
namespace {

constexpr int side = VoxelGrid::side;
using Block = std::array<std::uint8_t, VoxelGrid::block_voxels>;

Vec3<int> block_place(const VoxelGrid& grid, int block) {
  return {block % grid.blocks.x, block / grid.blocks.x % grid.blocks.y,
          block / grid.blocks.x / grid.blocks.y};
}

/// Voxels past the end of the grid repeat the last ones, so that a block at a wall can be uniform.
Block bytes_of(const VoxelGrid& grid, int block, const std::uint32_t* counts) {
  const Vec3<int> last =
      lesser(grid.voxels - block_place(grid, block) * side, {side, side, side}) - Vec3<int>{1, 1, 1};
  constexpr float per_count = 255 / (Bricks::top_fraction * VoxelGrid::full_count);
  Block bytes;
  for (int voxel = 0; voxel < VoxelGrid::block_voxels; ++voxel) {
    bytes[voxel] = static_cast<std::uint8_t>(std::min(static_cast<float>(counts[voxel]) * per_count, 255.0F));
  }
  if (last == Vec3<int>{side - 1, side - 1, side - 1}) return bytes;
  for (int voxel = 0; voxel < VoxelGrid::block_voxels; ++voxel) {
    const Vec3<int> from = lesser({voxel % side, voxel / side % side, voxel / side / side}, last);
    bytes[voxel] = bytes[(from.z * side + from.y) * side + from.x];
  }
  return bytes;
}

/// The blocks whose sums this rank holds: each one's number, then its voxels. A full block goes as the
/// complement of its number alone.
std::vector<std::uint8_t> pack(const VoxelGrid& grid, const Counters& sums) {
  std::vector<std::uint8_t> packed;
  for (std::size_t run = 0; run < sums.keys.size(); ++run) {
    const Block bytes = bytes_of(grid, sums.keys[run], &sums.values[run * VoxelGrid::block_voxels]);
    const bool full = std::ranges::min(bytes) == 255;
    const int key = full ? ~sums.keys[run] : sums.keys[run];
    packed.resize(packed.size() + sizeof key);
    std::memcpy(&packed[packed.size() - sizeof key], &key, sizeof key);
    if (!full) packed.insert(packed.end(), bytes.begin(), bytes.end());
  }
  return packed;
}

/// `near` holds a block and the seven after it, with x running fastest.
void append_brick(const std::array<const std::uint8_t*, 8>& near, std::vector<std::uint8_t>& bytes) {
  bytes.resize(bytes.size() + Bricks::voxels);
  std::uint8_t* to = &bytes[bytes.size() - Bricks::voxels];
  for (int z = 0; z <= side; ++z) {
    for (int y = 0; y <= side; ++y, to += Bricks::side) {
      const int block = 4 * (z / side) + 2 * (y / side);
      const int row = (z % side * side + y % side) * side;
      std::copy_n(near[block] + row, side, to);
      to[side] = near[block + 1][row];
    }
  }
}

}  // namespace

VoxelGrid VoxelGrid::covering(const Box& liquid, const Box& walls, double size) {
  constexpr double most_blocks = 1 << 18;
  constexpr double margin = 3;  // voxels: past the reach of a particle
  for (;; size *= 1.1) {
    VoxelGrid grid;
    double blocks = 1;
    for (int axis = 0; axis < 3; ++axis) {
      const double across = std::max(std::round(walls.size()[axis] / size), 1.0);
      const double width = walls.size()[axis] / across;
      const auto index = [&](double at) { return std::floor((at - walls.min[axis]) / width); };
      const double first = std::clamp(index(liquid.min[axis]) - margin, 0.0, across - 1);
      const double end = std::clamp(index(liquid.max[axis]) + 1 + margin, first + 1, across);
      grid.low[axis] = static_cast<float>(walls.min[axis] + first * width);
      grid.high[axis] = static_cast<float>(walls.min[axis] + end * width);
      grid.per_length[axis] = static_cast<float>(1 / width);
      grid.voxels[axis] = static_cast<int>(std::min(end - first, side * most_blocks));
      grid.blocks[axis] = (grid.voxels[axis] + side - 1) / side;
      blocks *= grid.blocks[axis];
    }
    if (blocks < most_blocks) return grid;
  }
}

Bricks merge_bricks(const VoxelGrid& grid, Counters counts, const Communicator& comm) {
  const std::vector<std::uint8_t> packed =
      join_everywhere(comm, pack(grid, sum_by_key(comm, std::move(counts), VoxelGrid::block_voxels)));

  const Block empty{};
  Block full;
  full.fill(255);
  std::vector<const std::uint8_t*> blocks(grid.block_count(), empty.data());
  for (std::size_t next = 0; next < packed.size();) {
    int key = 0;
    std::memcpy(&key, &packed[next], sizeof key);
    next += sizeof key;
    blocks[key < 0 ? ~key : key] = key < 0 ? full.data() : &packed[next];
    if (key >= 0) next += VoxelGrid::block_voxels;
  }

  Bricks bricks{std::vector<int>(blocks.size()), std::vector<std::uint8_t>(2 * Bricks::voxels)};
  std::fill_n(&bricks.bytes[Bricks::liquid * Bricks::voxels], Bricks::voxels, 255);
  for (int block = 0; block < grid.block_count(); ++block) {
    std::array<const std::uint8_t*, 8> near{};
    for (int k = 0; k < 8; ++k) {
      const Vec3<int> at = lesser(block_place(grid, block) + Vec3<int>{k & 1, k >> 1 & 1, k >> 2},
                                  grid.blocks - Vec3<int>{1, 1, 1});
      near[k] = blocks[grid.block(at.x, at.y, at.z)];
    }
    if (std::ranges::count(near, near[0]) == 8 && (near[0] == empty.data() || near[0] == full.data())) {
      bricks.of_block[block] = near[0] == full.data() ? Bricks::liquid : Bricks::air;
    } else {
      bricks.of_block[block] = static_cast<int>(bricks.bytes.size() / Bricks::voxels);
      append_brick(near, bricks.bytes);
    }
  }
  return bricks;
}

}  // namespace slosh
