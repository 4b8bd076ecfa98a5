#pragma once

#include <array>
#include <optional>
#include <vector>

#include "bodies/solid.hpp"
#include "fluid/tank.hpp"
#include "geometry/shape.hpp"
#include "io/tables/table_reader.hpp"

namespace slosh {

using Index3 = Vec3<std::int64_t>;

/// The places that a fill's particles may take: the middles of the cells of a rectangular lattice.
struct Sites {
  Vec3d corner;  ///< of cell (0, 0, 0)
  Vec3d step;
  Index3 first, end;  ///< the cells in use

  Index3 size() const { return greater(end - first, Index3{}); }
  double count() const { return size().as<double>().x * size().as<double>().y * size().as<double>().z; }
  /// Relative to `origin`. The corner is shifted first, so that a distant origin costs no precision along a
  /// row.
  Vec3d position(const Index3& cell, const Vec3d& origin = {}) const {
    const Vec3d steps = cell.as<double>() + Vec3d{0.5, 0.5, 0.5};
    return corner - origin + Vec3d{steps.x * step.x, steps.y * step.y, steps.z * step.z};
  }
  /// From 0, with x running fastest.
  std::int64_t number(const Index3& cell) const {
    return ((cell.z - first.z) * size().y + cell.y - first.y) * size().x + cell.x - first.x;
  }
  Index3 cell(std::int64_t number) const {
    return first + Index3{number % size().x, number / size().x % size().y, number / size().x / size().y};
  }
  /// Of the sites themselves.
  Box bounds() const { return {position(first), position(end - Index3{1, 1, 1})}; }
  /// These sites, less those outside `box`. A site on a face stays, and so may one just beyond it.
  Sites within(const Box& box) const;
};

/// How far a lattice's `step`, in spacings, is from cubic: the largest logarithm of its sides.
double stretch_of(const Vec3d& step);
/// That a lattice takes on for the sake of its volume.
inline constexpr double most_stretch = 0.1;

/// The box that a lattice is fitted to.
struct Mould {
  Box box;
  Vec3d anchor;                   ///< 0 at a lower wall, 1 at an upper one alone, and a half in the open
  std::array<bool, 3> is_walled;  ///< on both sides
  int free_axis = -1;             ///< that makes up the volume; none in a full tank
};

/// Liquid at the start: the sites inside a shape, or the rows of a file.
struct Fill {
  /// Where a solid keeps this fill out.
  struct Dry {
    int solid = 0;
    bool is_ground = false;  ///< or else the inside of a hull
    std::shared_ptr<const SolidRegion> region;
  };

  std::optional<Shape> shape;
  Sites sites;
  std::optional<Mould> mould;  ///< if no other fill has a say in its lattice
  TableFile file;
  Vec3d velocity;     ///< m/s; added to a file's own
  double jitter = 0;  ///< m by which a particle may lie off its site, along each axis
  /// Of the sites of the highest layer, that get a particle, where no whole layers give the fill its weight.
  double top_share = 1;
  std::vector<Dry> dry;

  std::int64_t first_id = 0;
  std::int64_t id_count = 0;  ///< not all need be used
  double particles = 0;       ///< exact for plain boxes and files, before overlaps are taken out
  Box bounds;
  double top_speed = 0;  ///< m/s
  double crowding = 1;   ///< its particles' neighbours, over those at rest

  /// Whether the point lies in its shape, or else within the bounds of its file.
  bool covers(const Vec3d& point) const {
    return bounds.contains(point) && (!shape || shape->contains(point));
  }
  bool is_dry_at(const Vec3d& point) const;
  /// Whether a shape has a particle for that cell of its lattice, if no solid or other fill is there.
  bool holds(const Index3& cell) const;
  /// Whether the answer of `holds` may change among the sites of `block`, or within `margin` (m) of them.
  bool may_vary(const Sites& block, double margin) const;
};

/// Reads `[[fluid.fill]]`. Fills that touch share one lattice, which is fitted to the walls that they reach:
/// those of `room`, the part of the tank that solids leave.
std::vector<Fill> read_fills(const Section& fluid, const Tank& tank, const Box& room, double spacing,
                             const Vec3d& gravity);

/// A curved shape or a solid cuts a lattice between its sites. Where that gives a fill the wrong weight, this
/// looks for a lattice that does better.
void refit_cut_fills(std::vector<Fill>& fills, const SolidsScene& solids, double spacing);

/// The spacing at which the first fill that gives a `count` holds that many particles.
std::optional<double> spacing_by_count(const Section& fluid);

struct FillSummary {
  double particles = 0;
  Box bounds = Box::nothing();
  double top_speed = 0;
  double crowding = 0;   ///< the mean over particles
  std::int64_t ids = 0;  ///< all lie below this
};

FillSummary summarize(const std::vector<Fill>& fills);

}  // namespace slosh
