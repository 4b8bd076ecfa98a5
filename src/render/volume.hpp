#pragma once

#include "render/bricks.hpp"

namespace slosh {

/// The liquid as a sparse volume, for ray marching. It points into device memory.
struct Volume {
  /// The liquid fraction at the surface: under a half, to keep thin sheets whole.
  static constexpr float surface = 0.45F;

  VoxelGrid grid;
  const int* brick_of_block = nullptr;
  const std::uint8_t* bytes = nullptr;

  /// 0 in the air, and `Bricks::top_fraction` well within the liquid.
  SLOSH_FN float liquid_fraction(const Vec3f& point) const { return fraction_at(locate(grid.place(point))); }

  /// Out of the liquid. Differences across a cube smooth over single particles.
  SLOSH_FN Vec3f normal(const Vec3f& point) const {
    constexpr float reach = 0.9F;  // voxels
    const Vec3f place = grid.place(point);
    Vec3f slope;
    for (int corner = 0; corner < 8; ++corner) {
      const Vec3f offset =
          Vec3<int>{(corner & 1) * 2 - 1, (corner & 2) - 1, (corner & 4) / 2 - 1}.as<float>() * reach;
      slope -= offset * fraction_at(locate(place + offset));
    }
    return unit(times(slope, grid.per_length));
  }

  SLOSH_FN Interval interval(const Ray& ray, float reach) const {
    return ray.through(grid.low, grid.high).within({0, reach});
  }

  /// How far along `within` the ray first meets liquid, or `far_away`.
  SLOSH_FN float first_hit(const Ray& ray, const Interval& within) const {
    if (within.empty()) return far_away;
    constexpr float stride = 0.8F;  // voxels; under one, so as not to step over a thin sheet
    const March march(*this, ray, within, stride);
    for (int step = 0; step <= march.steps;) {
      const BrickPosition position = locate(march.place(static_cast<float>(step)));
      if (position.brick == Bricks::air) {
        step += march.steps_in_block(position);
      } else if (const float value = fraction_at(position); value < surface) {
        step += value == 0 ? 2 : 1;
      } else {
        return step == 0 ? within.from : within.from + march.length * crossing(march, step, value);
      }
    }
    return far_away;
  }

  /// The length of the ray that lies in liquid, up to `reach`.
  SLOSH_FN float thickness(const Ray& ray, float reach) const {
    const Interval within = interval(ray, reach);
    if (within.empty()) return 0;
    constexpr float stride = 1.6F;  // voxels; an integral forgives longer steps than a search
    const March march(*this, ray, within, stride);
    float sum = 0;
    for (int step = 0; step < march.steps;) {
      const BrickPosition position = locate(march.place(static_cast<float>(step) + 0.5F));
      const bool uniform = position.brick <= Bricks::liquid;
      const int run = uniform ? lesser(march.steps_in_block(position), march.steps - step) : 1;
      sum += uniform ? static_cast<float>(run * position.brick)
                     : fraction_at(position) * (1 / Bricks::top_fraction);
      step += run;
    }
    return sum * march.length;
  }

 private:
  struct BrickPosition {
    int brick;
    Vec3f place;  ///< within the brick, in voxels
  };

  /// Equal steps along an interval, of at most `stride` voxels.
  struct March {
    int steps;
    float length;
    Vec3f start, advance, inverse_direction;

    SLOSH_FN March(const Volume& liquid, const Ray& ray, const Interval& within, float stride) {
      const Vec3f rate = times(ray.direction, liquid.grid.per_length);
      steps = static_cast<int>((within.to - within.from) * norm(rate) / stride) + 1;
      length = (within.to - within.from) / static_cast<float>(steps);
      start = liquid.grid.place(ray.at(within.from));
      advance = rate * length;
      inverse_direction = Ray(start, advance).inverse_direction;
    }

    SLOSH_FN Vec3f place(float step) const { return start + advance * step; }
    SLOSH_FN int steps_in_block(const BrickPosition& position) const {
      constexpr float side = VoxelGrid::side;
      const Vec3f out = greater(times(-position.place, inverse_direction),
                                times(Vec3f{side, side, side} - position.place, inverse_direction));
      return static_cast<int>(lesser(lesser(out.x, out.y), lesser(out.z, 1e6F))) + 1;
    }
  };

  SLOSH_FN BrickPosition locate(const Vec3f& place) const {
    const Vec3f inside = lesser(greater(place, Vec3f{}), (grid.voxels - Vec3<int>{1, 1, 1}).as<float>());
    const Vec3<int> block = (inside * (1.0F / VoxelGrid::side)).as<int>();
    return {brick_of_block[grid.block(block.x, block.y, block.z)],
            inside - (block * int{VoxelGrid::side}).as<float>()};
  }

  SLOSH_FN float fraction_at(const BrickPosition& position) const {
    constexpr int row = Bricks::side;
    const Vec3<int> voxel = position.place.as<int>();
    const Vec3f share = position.place - voxel.as<float>();
    const std::uint8_t* at =
        bytes + position.brick * Bricks::voxels + (voxel.z * row + voxel.y) * row + voxel.x;
    const auto along_x = [&](int offset) { return mix<float>(at[offset], at[offset + 1], share.x); };
    return mix(mix(along_x(0), along_x(row), share.y),
               mix(along_x(row * row), along_x(row * row + row), share.y), share.z) *
           (Bricks::top_fraction / 255);
  }

  /// Where the surface lies before `step`, by false position.
  SLOSH_FN float crossing(const March& march, int step, float value) const {
    auto wet = static_cast<float>(step);
    float dry = wet - 1;
    float dry_value = lesser(fraction_at(locate(march.place(dry))), 0.99F * surface);
    const float guess = mix(dry, wet, (surface - dry_value) / (value - dry_value));
    const float found = fraction_at(locate(march.place(guess)));
    (found < surface ? dry : wet) = guess;
    (found < surface ? dry_value : value) = found;
    return mix(dry, wet, (surface - dry_value) / (value - dry_value));
  }
};

}  // namespace slosh
