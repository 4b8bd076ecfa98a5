#include "gravity/solver/direct_sum.hpp"

#include "domains/messages/gather_records.hpp"

namespace slosh {
namespace {

constexpr int packs = 2;  ///< of targets for each thread, which share the loading of a source

/// A source, from the centre of its tile.
struct alignas(16) TileSource {
  Vec3f offset;
  float mass;
};

struct Tile : Group {
  float common_mass;  ///< of each of its sources, or negative if they differ
};

/// A rank's sources in floats, as they lie in one message.
struct Tiles {
  Source* sources;
  TileSource* tile_sources;
  Tile* tiles;
  int count;

  Tiles(std::int64_t* message, const ShareSize& size)
      : sources(reinterpret_cast<Source*>(message)),
        tile_sources(reinterpret_cast<TileSource*>(sources + size.bodies)),
        tiles(reinterpret_cast<Tile*>(tile_sources + size.bodies)),
        count(static_cast<int>(size.tiles)) {}
};

void pack_tiles(const Tree& tree, const Tiles& to) {
  const Source* sources = tree.sources();
  const Group* groups = tree.groups();
  for_each_index(
      "pack_tiles", tree.own_sources(), KOKKOS_LAMBDA(int i) {
        const int tile = partition_index(0, to.count, [&](int t) { return groups[t].first <= i; }) - 1;
        to.sources[i] = sources[i];
        to.tile_sources[i] = {sources[i].position - groups[tile].region.center, sources[i].mass};
      });
  for_each_index(
      "describe_tiles", to.count, KOKKOS_LAMBDA(int tile) {
        const Source* own = sources + groups[tile].first;
        int alike = 0;
        for (int i = 0; i < groups[tile].count; ++i) alike += own[i].mass == own[0].mass ? 1 : 0;
        to.tiles[tile] = {groups[tile], alike == groups[tile].count ? own[0].mass : -1};
      });
}

/// Positive for a target, at `offset` from a tile's centre, that lies so far outside the tile that plain
/// float offsets give its distance from each source to 1e-6.
SLOSH_FN Real clearance(const Vector& offset, const Vec3f& half) {
  const Vector past =
      Vector{max(offset.x, -offset.x), max(offset.y, -offset.y), max(offset.z, -offset.z)} - splat(half);
  return max(past.x, max(past.y, past.z)) - 0.125F * greater(half.x, greater(half.y, half.z));
}

/// Sets `sums`, which start at zero. A mass that all sources share is left out of the loop.
template <bool CommonMass>
SLOSH_FN void sum_far(Attraction<Real> (&sums)[packs], const Vector (&offsets)[packs], const Tile& tile,
                      const TileSource* sources, Real softening_squared) {
  SLOSH_UNROLL_BY(8)
  for (int i = 0; i < tile.count; ++i) {
    const TileSource source = sources[tile.first + i];
    for (int p = 0; p < packs; ++p) {
      const Vector toward = splat(source.offset) - offsets[p];
      add_point(sums[p], toward, splat(CommonMass ? 1 : source.mass),
                exact_rsqrt(softened_square(toward, softening_squared)));
    }
  }
  if constexpr (CommonMass) {
    for (Attraction<Real>& sum : sums)
      sum = {sum.acceleration * splat(tile.common_mass), sum.depth * tile.common_mass};
  }
}

void add_tiles(const Tiles& from, bool is_own, const Source* own, const AssignedBodies& bodies,
               Attraction<double>* totals) {
  const int count = bodies.count;
  const auto softening = static_cast<float>(bodies.softening_squared);
  if (count == 0) return;
  Kokkos::parallel_for(
      "add_tiles", indices<Kokkos::LaunchBounds<128, 1>>((count + packs * lanes - 1) / (packs * lanes)),
      KOKKOS_LAMBDA(int thread) {
        const int first = thread * packs * lanes;
        const Real softening_squared = splat(softening);
        Targets targets[packs];
        Attraction<double> total[packs * lanes];
        for (int p = 0; p < packs; ++p) targets[p] = Targets::load(own, first + p * lanes, count - 1);
        for (int k = 0; k < packs * lanes; ++k) total[k] = totals[lesser(first + k, count - 1)];

        for (int t = 0; t < from.count; ++t) {
          const Tile tile = from.tiles[t];
          Vector offsets[packs];
          Real clear[packs];
          bool some_far = false;
          for (int p = 0; p < packs; ++p) {
            offsets[p] = targets[p].position - splat(tile.region.center);
            clear[p] = clearance(offsets[p], tile.region.half);
            some_far = some_far || any(clear[p] > 0);
          }
          Attraction<Real> far[packs];
          if (some_far && tile.common_mass >= 0) {
            sum_far<true>(far, offsets, tile, from.tile_sources, softening_squared);
          } else if (some_far) {
            sum_far<false>(far, offsets, tile, from.tile_sources, softening_squared);
          }

          // Each target chooses for itself, so that its bits do not depend on those beside it.
          SLOSH_UNROLL
          for (int p = 0; p < packs; ++p) {
            Attraction<Real> sum;
            if (any(clear[p] <= 0)) {
              targets[p].add_near(sum, from.sources + tile.first, tile.count, is_own ? tile.first : count,
                                  softening_squared);
            }
            for (int axis = 0; axis < 3; ++axis) {
              sum.acceleration[axis] = clear[p] > 0 ? far[p].acceleration[axis] : sum.acceleration[axis];
            }
            sum.depth = clear[p] > 0 ? far[p].depth : sum.depth;
            for (int k = 0; k < lanes; ++k) total[p * lanes + k] += lane_of(sum, k);
          }
        }
        for (int k = 0; k < packs * lanes; ++k) {
          if (first + k < count) totals[first + k] = total[k];
        }
      });
}

void pack_points(const AssignedBodies& bodies, PointMass* to) {
  for_each_index(
      "pack_points", bodies.count, KOKKOS_LAMBDA(int i) { to[i] = bodies[i]; });
}

void add_points(const PointMass* sources, int count, bool is_own, const AssignedBodies& bodies,
                Attraction<double>* totals) {
  for_each_index(
      "add_points", bodies.count, KOKKOS_LAMBDA(int target) {
        const Vec3d position = bodies[target].position;
        const int self = is_own ? target : -1;
        Attraction<double> total = totals[target];
        for (int i = 0; i < count; ++i) {
          if (i == self) continue;
          const Vec3d toward = sources[i].position - position;
          add_point(total, toward, sources[i].mass,
                    1 / sqrt(softened_square(toward, bodies.softening_squared)));
        }
        totals[target] = total;
      });
}

void store_totals(const AssignedBodies& bodies, const Attraction<double>* totals) {
  for_each_index(
      "store_totals", bodies.count, KOKKOS_LAMBDA(int i) { bodies.store_result(i, totals[i]); });
}

/// The size of every rank's share.
std::vector<ShareSize> all_sizes(const Communicator& comm, const ShareSize& own) {
  std::vector<ShareSize> sizes(comm.size());
  sizes[comm.rank()] = own;
  gather_records(comm, sizes);
  return sizes;
}

constexpr std::int64_t words_for(std::size_t bytes) { return static_cast<std::int64_t>((bytes + 7) / 8); }

}  // namespace

void DirectSum::in_floats(const Tree& tree, const AssignedBodies& bodies) {
  const ShareSize own{
      bodies.count, tree.group_count(),
      words_for(bodies.count * (sizeof(Source) + sizeof(TileSource)) + tree.group_count() * sizeof(Tile))};
  pack_tiles(tree, Tiles(own_.reserve(own.words), own));
  broadcast_and_sum(bodies, own, [&](std::int64_t* share, const ShareSize& size, bool is_own) {
    add_tiles(Tiles(share, size), is_own, tree.sources(), bodies, totals_.data());
  });
}

void DirectSum::in_doubles(const AssignedBodies& bodies) {
  const ShareSize own{bodies.count, 0, words_for(bodies.count * sizeof(PointMass))};
  pack_points(bodies, reinterpret_cast<PointMass*>(own_.reserve(own.words)));
  broadcast_and_sum(bodies, own, [&](std::int64_t* share, const ShareSize& size, bool is_own) {
    add_points(reinterpret_cast<PointMass*>(share), static_cast<int>(size.bodies), is_own, bodies,
               totals_.data());
  });
}

void DirectSum::broadcast_and_sum(const AssignedBodies& bodies, const ShareSize& own, const AddShare& add) {
  fill_with(totals_.reserve(bodies.count), bodies.count, Attraction<double>{});
  const std::vector<ShareSize> sizes = all_sizes(comm_, own);
  const auto start_broadcast = [&](int rank) {
    if (rank == comm_.size() || comm_.size() == 1) return;
    in_flight_.resize(sizes[rank].words);
    if (rank == comm_.rank()) copy_to_host(std::span(in_flight_), own_.data());
    broadcast_.start(comm_, rank, in_flight_);
  };

  start_broadcast(0);
  for (int rank = 0; rank < comm_.size(); ++rank) {
    broadcast_.finish();
    const bool is_own = rank == comm_.rank();
    std::int64_t* share = is_own ? own_.data() : received_.assign(in_flight_);
    start_broadcast(rank + 1);
    if (sizes[rank].bodies > 0) add(share, sizes[rank], is_own);
  }
  store_totals(bodies, totals_.data());
}

}  // namespace slosh
