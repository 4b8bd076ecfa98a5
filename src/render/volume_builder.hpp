#pragma once

#include "render/point_cloud.hpp"
#include "render/volume.hpp"

namespace slosh {

/// The three voxels along one axis that share a particle, by the quadratic B-spline. What would fall beyond
/// the grid goes to its last voxel: that mirrors the liquid in a wall, and so fills the corners.
struct Footprint {
  int block[3], voxel[3];
  float weight[3];

  SLOSH_FN Footprint(float place, int voxels) {
    const float inside = clamped(place, -0.5F, static_cast<float>(voxels) - 0.5F);
    const float nearest = rintf(inside);
    const float offset = inside - nearest;
    weight[0] = 0.5F * (0.5F - offset) * (0.5F - offset);
    weight[1] = 0.75F - offset * offset;
    weight[2] = 0.5F * (0.5F + offset) * (0.5F + offset);
    for (int k = 0; k < 3; ++k) {
      const unsigned index = clamped(static_cast<int>(nearest) + k - 1, 0, voxels - 1);
      block[k] = static_cast<int>(index / VoxelGrid::side);
      voxel[k] = static_cast<int>(index % VoxelGrid::side);
    }
  }
};

/// Turns particles into a `Volume`.
class VolumeBuilder {
 public:
  /// The result lasts until the next call. Collective.
  Volume build(const PointCloud& cloud, const VoxelGrid& grid, const Communicator& comm) {
    Counters counts{touched_blocks(cloud, grid), {}};
    std::vector<int> slots(grid.block_count());
    for (std::size_t slot = 0; slot < counts.keys.size(); ++slot)
      slots[counts.keys[slot]] = static_cast<int>(slot);
    const int voxels = static_cast<int>(counts.keys.size()) * VoxelGrid::block_voxels;
    fill_with(counts_.reserve(voxels), voxels, 0U);
    splat(cloud, grid, table_.assign(slots), counts_.data());
    counts.values = to_host(counts_.data(), voxels);

    const Bricks bricks = merge_bricks(grid, std::move(counts), comm);
    return {grid, table_.assign(bricks.of_block), bytes_.assign(bricks.bytes)};
  }

  std::vector<int> touched_blocks(const PointCloud& cloud, const VoxelGrid& grid) {
    int* touched = table_.reserve(grid.block_count());
    fill_with(touched, grid.block_count(), 0);
    for_each_index(
        "touch_blocks", cloud.count, KOKKOS_LAMBDA(int i) {
          const Vec3f place = grid.place(cloud.points[i]);
          if (!grid.takes(place)) return;
          const Footprint x(place.x, grid.voxels.x), y(place.y, grid.voxels.y), z(place.z, grid.voxels.z);
          for (int c = z.block[0]; c <= z.block[2]; ++c) {
            for (int b = y.block[0]; b <= y.block[2]; ++b) {
              for (int a = x.block[0]; a <= x.block[2]; ++a) {
                if (int& flag = touched[grid.block(a, b, c)]; flag == 0) Kokkos::atomic_exchange(&flag, 1);
              }
            }
          }
        });
    const std::vector<int> flags = to_host(touched, grid.block_count());
    std::vector<int> blocks;
    for (int block = 0; block < grid.block_count(); ++block) {
      if (flags[block] != 0) blocks.push_back(block);
    }
    return blocks;
  }

  // NOLINTNEXTLINE(readability-non-const-parameter): the kernel adds to `counts`
  static void splat(const PointCloud& cloud, const VoxelGrid& grid, const int* slots, std::uint32_t* counts) {
    const Vec3f size = grid.per_length * cloud.spacing;
    const float whole = VoxelGrid::full_count * size.x * size.y * size.z;
    for_each_index(
        "splat_liquid", cloud.count, KOKKOS_LAMBDA(int i) {
          constexpr int side = VoxelGrid::side;
          const Vec3f place = grid.place(cloud.points[i]);
          if (!grid.takes(place)) return;
          const Footprint x(place.x, grid.voxels.x), y(place.y, grid.voxels.y), z(place.z, grid.voxels.z);
          for (int c = 0; c < 3; ++c) {
            for (int b = 0; b < 3; ++b) {
              const int* row_slots = slots + grid.block(0, y.block[b], z.block[c]);
              std::uint32_t* row = counts + (z.voxel[c] * side + y.voxel[b]) * side;
              const float share = whole * z.weight[c] * y.weight[b];
              for (int a = 0; a < 3; ++a) {
                Kokkos::atomic_add(row + row_slots[x.block[a]] * VoxelGrid::block_voxels + x.voxel[a],
                                   static_cast<std::uint32_t>(rintf(share * x.weight[a])));
              }
            }
          }
        });
  }

 private:
  Buffer<int> table_{"voxel_blocks"};
  Buffer<std::uint32_t> counts_{"voxel_counts"};
  Buffer<std::uint8_t> bytes_{"bricks"};
};

}  // namespace slosh
