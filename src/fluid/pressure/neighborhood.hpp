#pragma once

// What a particle can tell from where its neighbours lie: how near the free surface it is, and how to weigh
// them so that the gradient of a linear field comes out exact. Lengths here are in spacings.

#include "flow/inflow.hpp"
#include "fluid/boundary/near_walls.hpp"
#include "geometry/matrix.hpp"

namespace slosh {

using Tensor = Matrix3<Real>;

/// Turns the neighbour loop's sums into spacings. With k = `weight` g, the sum of k r r^T over a resting
/// lattice is the identity: so k r is a pair's part in a gradient, and 2 k its part in a Laplacian.
struct PairUnits {
  float volume;  ///< see Calibration
  float weight;
  float per_tick;    ///< spacings
  float per_radius;  ///< spacings
  float wall_area;   ///< for each unit of a wall's slope

  float diagonal;         ///< the sum of 2 k in a lattice
  float surface_density;  ///< of a lattice's top layer
  float surface_gap;      ///< its Neighborhood::gap
  float surface_lack;     ///< the share that its moment's trace lacks

  PairUnits(const Calibration& lattice, double support)
      : volume(lattice.volume),
        weight(static_cast<float>(lattice.volume / lattice.virial / (support * support))),
        per_tick(static_cast<float>(support * radii_per_tick)),
        per_radius(static_cast<float>(support)),
        wall_area(static_cast<float>(1 / (lattice.virial * support))),
        diagonal(2 * weight * lattice.gradient_weights),
        surface_density(lattice.surface_density),
        surface_gap(lattice.surface_slope * wall_area),
        surface_lack(lattice.surface_lack) {}

  /// Times the sum of g, a difference and the offset in ticks, this is the pairs' part in a gradient.
  SLOSH_FN Real per_gradient() const { return splat(-weight * per_tick); }
};

/// All that the velocity constraint's kernels need in order to visit a particle's neighbours and walls.
struct Surroundings {
  Pairs pairs;
  Walls walls;
  PairUnits units;
  Inflow inflow;
};

/// A wall as the velocity constraint sees it.
struct WallFace {
  static constexpr float least_distance = 0.25F;  ///< a nearer particle is on its way out
  /// Times that of a resting particle. With more, one that lands on a wall throws its neighbours off too
  /// fast.
  static constexpr float most_area = 1.6F;

  Real area;  ///< that the particle has in common with it
  Real distance;

  SLOSH_FN WallFace(const WallPatch& wall, const PairUnits& units)
      : area(min(wall.slope * units.wall_area, splat(most_area * units.surface_gap))),
        distance(max(wall.distance * units.per_radius, splat(least_distance))) {}
};

/// The part of `velocity`, relative to a wall, that goes along it.
SLOSH_FN Vector sliding_along(const WallPatch& wall, const Vector& velocity) {
  const Vector relative = velocity - wall.velocity;
  return relative - wall.normal * dot(relative, wall.normal);
}

/// The inverse of a moment, as far as `trust` goes and the neighbours span all three directions. The rest is
/// `fallback` times the identity.
SLOSH_FN Tensor guarded_inverse(const Tensor& moment, Real trust, float fallback) {
  const Real determinant = max(moment.determinant(), splat(1e-9F));
  const Real mean = moment.trace() / 3.0F + 0.01F;
  const Real roundness = determinant / (mean * mean * mean);  // about 0.9 at a flat surface, and 0 in a sheet
  trust *= ramp(roundness, 0.15F, 0.4F);
  return moment.adjugate() * (trust / determinant) + Tensor::scalar(fallback * (1.0F - trust));
}

/// The sums over a pack's neighbours that its Neighborhood is made from, in ticks.
struct NeighborSums {
  Vector offsets{};
  Tensor moment{};

  /// Gives g times the offset; see PairUnits::per_gradient.
  SLOSH_FN Vector add(const Pair& pair, Real g) {
    const Vector weighted = pair.offset * g;
    offsets += weighted;
    moment += Tensor::outer(weighted, pair.offset);
    return weighted;
  }
};

struct Neighborhood {
  Real density;         ///< over the rest density
  Vector pair_gap;      ///< the outward area that neighbours leave open
  Vector gap;           ///< that neighbours and walls leave open; inside the liquid it is only disorder
  Tensor pair_moment;   ///< the sum of k r r^T
  Tensor moment;        ///< with the walls' part
  Tensor wall_faces{};  ///< the sum of area n n^T
  Real walled{};        ///< the walls' share of the density
  Real narrow;          ///< 1 where walls that face each other are both in reach
  Real confined;        ///< 1 between walls that face each other, too close for two layers of particles
  Real bulk;            ///< 0 in spray, and 1 where there is enough liquid for a field of pressure
  Real surface;         ///< 0 inside, and 1 at the free surface
  Vector outward;       ///< the surface's normal, times `surface`
  Vector air_face;      ///< the outward area that faces the air
  Real depth;           ///< below the surface
  Real air_weight;      ///< the air's part in the Laplacian
  Real compliance;  ///< likewise, for a particle that has few neighbours and no air, and so no other diagonal

  /// `sum_of_w` is what the neighbour loop returned, and `was_near` how near the surface the last step found
  /// it.
  SLOSH_FN Neighborhood(const Surroundings& around, const NearWalls& near, int first, const Vec3<Word>& at,
                        const NeighborSums& sums, Real sum_of_w, Real was_near) {
    const PairUnits& units = around.units;
    pair_gap = sums.offsets * splat(2 * units.weight * units.per_tick);
    pair_moment = sums.moment.mirrored() * splat(units.weight * units.per_tick * units.per_tick);
    gap = pair_gap;
    moment = pair_moment;
    Real areas2{};
    Real felt2{};
    Vector felt_normals{};
    near.for_each(at, [&](const WallPatch& wall) {
      const WallFace face(wall, units);
      walled += wall.share;
      areas2 += face.area * face.area;
      const Real felt = ramp(face.area, 0, 0.01F);
      felt2 += felt * felt;
      felt_normals += wall.normal * felt;
      gap += wall.normal * face.area;
      wall_faces += Tensor::outer(wall.normal * face.area, wall.normal);
      moment += Tensor::outer(wall.normal * (face.area * face.distance), wall.normal);
    });
    density = units.volume * sum_of_w + walled;
    confined = ramp(areas2 - dot(gap - pair_gap, gap - pair_gap), 0.02F, 0.5F);
    // The planes of a tight mesh may all lie to one side, but there are more of them than a corner has.
    narrow = max(ramp(felt2 - dot(felt_normals, felt_normals), 0.1F, 0.6F), ramp(felt2, 3, 4));

    // How full the room is that the walls leave, by the density and by the moment. The second goes about as
    // the square of the room. Where new particles join there is a gap, but no air.
    const Real room = max(1.0F - walled, splat(0.3F));
    const Real joined = around.inflow.has_joined(first);
    const Real filled = units.volume * sum_of_w / room;
    // The moment says little in a full corner, where a false surface would draw in ever more liquid.
    const Real cornered = ramp(walled, 0.25F, 0.35F) * (1.0F - confined) * ramp(density, 0.9F, 0.97F) *
                          max(1.0F - 2.0F * was_near, Real{});
    classify(
        filled, joined * (1.0F - filled) / (1 - units.surface_density),
        joined * (1.0F - cornered) * (1.0F - pair_moment.trace() / (3.0F * room * room)) / units.surface_lack,
        was_near, units);
  }

  /// Turns the sum of k r times each difference, with the walls' and the air's terms, into a gradient.
  SLOSH_FN Tensor gradient_correction() const {
    return guarded_inverse(moment + Tensor::outer(outward * depth, gap), bulk, 1);
  }

  /// WallFace::area changes quickly with the distance. This is instead the wall's share of the gap that
  /// neighbours and air leave, which adds up to its true area in any arrangement.
  SLOSH_FN Real wetted_area(const WallPatch& wall, const WallFace& face) const {
    constexpr float least_area = 0.01F;  // a wall that is hardly felt takes none
    const Real excess =
        dot(gap - air_face, wall.normal) / (dot(wall.normal, wall_faces * wall.normal) + least_area);
    return face.area * max(1.0F - excess, Real{});
  }

 private:
  /// `short_of` and `lack` are what the density and the moment's trace lack. Both are 1 at a flat surface;
  /// `lack` is 1.8 on an edge, 2 in a sheet of one particle, and 2.6 in a file of them.
  SLOSH_FN void classify(Real filled, Real short_of, Real lack, Real was_near, const PairUnits& units) {
    // Disorder alone can make a particle lopsided, or short of neighbours, but not both.
    const Real opening = length(gap);
    // Far from the air it takes a real hole, as a false surface there would be a spike of pressure.
    const Real least = 0.6F - 0.35F * min(2.0F * was_near, splat(1));
    const Real lopsided = smooth_ramp((opening / units.surface_gap - least) / (0.85F - least), 0, 1);
    const Real missing = max(smooth_ramp(short_of, 0, 0.75F), smooth_ramp(lack, 0.35F, 1));
    // A narrow gap that has no room for another particle holds no air. It counts as plugged; see
    // WallApproach.
    const Real open = 1.0F - narrow * max(ramp(density, 0.85F, 0.9F), ramp(walled, 0.38F, 0.46F));
    const Real sparse = ramp(lack, 1.35F, 1.95F);
    const Real thin = open * sparse;
    compliance = 0.05F * (sparse - thin);  // with much more, a column bounces out of a wedge
    bulk = 1.0F - open * ramp(lack, 1.95F, 2.5F);
    surface = max(open * lopsided * missing, thin);
    air_face = gap * surface;
    outward = air_face / opening;

    // The surface is a level of the density. With this slope a particle's own rise does not move it.
    depth = max(0.5F + 2.5F / units.surface_gap * (filled - units.surface_density), splat(0.25F));
    constexpr float of_sheet = 4;   // two faces, half a spacing away
    constexpr float of_spray = 10;  // enough to keep it at the air's pressure
    air_weight = max(surface * opening / depth, of_sheet * thin) + of_spray * (1.0F - bulk);
  }
};

}  // namespace slosh
