#pragma once

#include <cstdint>
#include <functional>
#include <string>

#include "domains/vec3.hpp"
#include "io/tables/table_reader.hpp"
#include "scene/section.hpp"

namespace slosh {

struct FileParticle {
  std::int64_t id = 0;  ///< a snapshot's own, or a table's row from 0
  Vec3d position;
  Vec3d velocity;
  double mass = 0;        ///< only if it was asked for
  std::int64_t line = 0;  ///< of a table; 0 in a snapshot

  /// "on line 7" or "with id 5", for messages.
  std::string place() const {
    return line > 0 ? "on line " + std::to_string(line) : "with id " + std::to_string(id);
  }
};

using ParticleVisit = std::function<void(const FileParticle&)>;

/// Streams the particles of a table (x, y, z and perhaps vx, vy, vz) or of a snapshot, without MPI.
void for_each_particle_in(const TableFile& file, const ParticleVisit& visit, bool with_mass = false);

/// The first pass over the file that `section` names, which also accounts for the columns that are not read.
TableFile scan_particle_file(const Section& section, const ParticleVisit& visit, bool with_mass = false);

}  // namespace slosh
