#pragma once

#include "domains/communicator.hpp"
#include "domains/field_set.hpp"
#include "gravity/pull.hpp"
#include "gravity/solver/morton_key.hpp"

namespace slosh {

/// A cube round the bodies of all ranks, and the units that pair arithmetic works in. The units are powers of
/// two that keep floats in range, whether the scene holds pebbles or galaxies in metres and kilograms.
struct Frame {
  /// The cube's side, in units of length.
  static constexpr double side = 1 << 18;
  /// The smallest cell's side, in units of length.
  static constexpr double tick = side / (std::int64_t{1} << MortonKey::axis_bits);

  Vec3d corner;             ///< m
  double per_metre = 1;     ///< units of length
  double per_kilogram = 1;  ///< units of mass; the heaviest body has about one
  std::int64_t bodies = 0;
  int own_bodies = 0;

  SLOSH_FN MortonKey key(const Vec3d& position) const {
    const Vec3d ticks = (position - corner) * (per_metre / tick);
    return MortonKey::at(greater(ticks.as<std::int64_t>(), {}).as<std::uint64_t>());
  }
};

/// Throws a SharedError if an owned position is not finite. Collective.
Frame measure_frame(const Communicator& comm, const FieldSet& fields, const Masses& masses, double softening);

}  // namespace slosh
