#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "domains/box.hpp"
#include "io/tables/table_reader.hpp"
#include "scene/section.hpp"

namespace slosh {

enum class FillKind { plummer, cube, disk, file };

/// One `[[nbody.fill]]`.
struct BodyFill {
  FillKind kind = FillKind::plummer;
  std::string place;  ///< in the scene, for messages
  std::int64_t count = 0;
  std::int64_t first_id = 0;
  std::int64_t id_span = 0;  ///< its ids lie in [first_id, first_id + id_span)
  double mass = 0;           ///< kg, of all its bodies
  Vec3d center;              ///< m; added to a file's positions
  Vec3d velocity;            ///< m/s; added to a file's velocities
  Box bounds;                ///< holds most of its bodies

  // Of a seeded model.
  double radius = 0;  ///< m: a Plummer sphere's scale, half a cube's side, a disk's edge, a file's rms radius
  std::uint64_t seed = 0;
  Vec3d axis;             ///< a disk's, of length 1
  double thickness = 0;   ///< m, a disk's scale height
  double dispersion = 0;  ///< a disk's random speed along each axis, over its circular speed

  TableFile file;
  double heaviest = 0;       ///< kg, of a file's bodies
  double random_speed = 0;   ///< m/s, their root mean square about their mean velocity
  bool shares_mass = false;  ///< `mass` is divided evenly, whatever the file says

  /// The length over which its density falls off, in m.
  double scale() const {
    return kind == FillKind::plummer || kind == FillKind::file ? radius : radius / disk_scales;
  }
  static constexpr double disk_scales = 5;
};

inline std::int64_t total_count(const std::vector<BodyFill>& fills) {
  std::int64_t count = 0;
  for (const BodyFill& fill : fills) count += fill.count;
  return count;
}

/// Reads and checks the `fill` tables of `nbody`, and the files that they name.
std::vector<BodyFill> read_body_fills(const Section& nbody);

}  // namespace slosh
