#include "fluid/boundary/boundary_particles.hpp"

#include "domains/device/exact_sums.hpp"
#include "fluid/boundary/boundary_sites.hpp"

namespace slosh {
namespace {

constexpr float list_reach = 1.25F;  ///< kernel radii; the iterations move a particle a little

/// The boundary particles as kernels see them.
struct Layer {
  Bins bins;
  Point* points;
  Lattice lattice;

  /// Calls `visit(row, squared distance)` for each one within `radii` of `position`.
  template <class Visit>
  SLOSH_FN void for_each_near(const Vec3d& position, float radii, const Visit& visit) const {
    const auto radius = static_cast<std::int64_t>(radii * ticks_per_radius);
    const Ticks reach{radius, radius, radius};
    const Ticks at = lattice.ticks(position);
    const Vec3<std::uint32_t> wrapped = at.as<std::uint32_t>();
    bins.for_each_row(at - reach, at + reach, [&](int row) {
      const Vec3f offset = (wrapped - points[row].at).as<std::int32_t>().as<float>() * float{radii_per_tick};
      if (const float q2 = dot(offset, offset); q2 < radii * radii) visit(row, q2);
    });
  }
};

/// Fills the points, and one more after them that weighs nothing.
void weigh(const FieldSet& fields, const Layer& layer, const Liquid& liquid) {
  const int rows = fields.size();
  const Vec3d* position = fields[FieldSet::position];
  const auto weight = static_cast<float>(liquid.scene.solver.boundary_weight) * liquid.calibration.volume;
  const KernelKind kernel = liquid.scene.solver.kernel;
  for_each_index(
      "boundary_points", rows + 1, KOKKOS_LAMBDA(int row) {
        layer.points[row] =
            row < rows ? Point{layer.lattice.ticks(position[row]).as<std::uint32_t>(), weight} : Point{};
      });
  if (liquid.scene.solver.boundary != BoundaryKind::akinci) return;
  for_each_index(
      "akinci_weights", rows, KOKKOS_LAMBDA(int row) {
        double sum = 0;
        layer.for_each_near(position[row], 1,
                            [&](int /*other*/, float q2) { sum += weight_at(kernel, q2).w; });
        layer.points[row].w = static_cast<float>(1 / sum);
      });
}

/// Lists the rows that lie near enough to a face of the tank, or to the bounds of a solid.
void list_near_rows(const Liquid& liquid, Shortlist& near) {
  const std::int64_t* tag = liquid.fields[FieldSet::tag];
  const Vec3d* position = liquid.fields[FieldSet::position];
  const double reach = list_reach * liquid.scene.support();
  const Obstacles obstacles = liquid.obstacles.view();
  const Box inner = obstacles.basin.box.grown(-reach);
  near.select(
      "list_near_boundary", liquid.fields.size(), KOKKOS_LAMBDA(int row) {
        bool found = !inner.contains(position[row]);
        const Box around = Box{position[row], position[row]}.grown(reach);
        obstacles.zones.for_each(around, [&](int solid) {
          const Obstacle& obstacle = obstacles.all[solid];
          const Vec3d periods = obstacles.periods_from(obstacle, position[row]);
          if (overlap(around.shifted(-periods), obstacle.zone)) found = true;
        });
        return found && is_owned(tag[row]);
      });
}

/// The boundary particles round each of the liquid's near rows, which are taken a pack at a time.
struct NearLists {
  const int* rows;
  int count;     ///< of rows
  int* lengths;  ///< of each pack's list, in lines
  int* members;  ///< in lines of one for each lane
  int capacity;  ///< lines for each pack

  SLOSH_FN int packs() const { return (count + lanes - 1) / lanes; }
  /// The last pack is filled up with the last row.
  SLOSH_FN int row(int pack, int which) const { return rows[lesser(pack * lanes + which, count - 1)]; }
  SLOSH_FN int& member(int pack, int line, int which) const {
    return members[(std::int64_t{pack} * capacity + line) * lanes + which];
  }
};

/// Gives the greatest length. The lists are whole only if that is within their capacity.
int fill_lists(const NearLists& lists, const Layer& layer, const Vec3d* position, int weightless) {
  const auto reduced = reduce_exactly<1, 1>(
      "list_boundary_neighbors", lists.packs(), KOKKOS_LAMBDA(int pack, ExactSums<1, 1>& longest) {
        int found[lanes] = {};
        int length = 0;
        for (int which = 0; which < lanes; ++which) {
          layer.for_each_near(position[lists.row(pack, which)], list_reach, [&](int other, float /*q2*/) {
            if (found[which] < lists.capacity) lists.member(pack, found[which], which) = other;
            ++found[which];
          });
          length = greater(length, found[which]);
        }
        for (int which = 0; which < lanes; ++which) {
          for (int line = found[which]; line < lesser(length, lists.capacity); ++line)
            lists.member(pack, line, which) = weightless;
        }
        lists.lengths[pack] = length;
        longest.raise(0, length);
      });
  return static_cast<int>(reduced.maxima[0]);
}

template <class Kernel>
void sum_touches(const NearLists& lists, const Point* points, const Point* boundary, Quad* touches,
                 float* gradients2) {
  for_each_index(
      "touch_boundary", lists.packs(), KOKKOS_LAMBDA(int pack) {
        if (lists.lengths[pack] == 0) return;
        const Vec3<Word> at =
            as_pack_of(points, load_records([&](int k) { return points + lists.row(pack, k); })).at;
        Vector away{};
        Real share{};
        Real squares{};
        for (int line = 0; line < lists.lengths[pack]; ++line) {
          const PointPack other = as_pack_of(
              boundary, load_records([&](int k) { return boundary + lists.member(pack, line, k); }));
          const Vector offset = ticks_between(at, other.at) * splat(radii_per_tick);
          const Weight<Real> weight = Kernel{}(dot(offset, offset) + 1e-12F, 1);
          const Vector gradient = offset * (other.w * weight.g);
          away += gradient;
          share += other.w * weight.w;
          squares += dot(gradient, gradient);
        }
        for (int which = 0; which < lanes; ++which) {
          touches[lists.row(pack, which)] = {lane_of(away, which), lane(share, which)};
          gradients2[lists.row(pack, which)] = lane(squares, which);
        }
      });
}

}  // namespace

void BoundaryParticles::lay(const Liquid& liquid) {
  // The margin holds a particle's drift within a step, its reach, and the reach of the weights.
  const Box region = liquid.domain.box().grown(4 * liquid.scene.support());
  fields_.adopt_spare_rows(0);
  fields_.append(lay_boundary_particles(liquid.scene, region));
  grid_.sort(fields_);
  weigh(fields_, {grid_.bins(), fields_[points_], liquid.lattice}, liquid);
  laid_for_ = liquid.domain.partition().cuts();
}

void BoundaryParticles::find_neighbors(const Liquid& liquid) {
  if (liquid.scene.solver.boundary == BoundaryKind::analytic || !liquid.scene.tank.exists()) return;
  if (laid_for_ != liquid.domain.partition().cuts()) lay(liquid);

  list_near_rows(liquid, near_);
  near_count_ = near_.size();
  const Vec3d* position = liquid.fields[FieldSet::position];
  const Layer layer{grid_.bins(), fields_[points_], liquid.lattice};
  const std::size_t packs = near_count_ / lanes + 1;
  for (;;) {
    const NearLists lists{near_.data(), near_count_, lengths_.reserve(packs),
                          members_.reserve(packs * capacity_ * lanes), capacity_};
    const int longest = fill_lists(lists, layer, position, fields_.size());
    if (longest <= capacity_) break;
    capacity_ = longest + longest / 8;
  }

  const int rows = liquid.fields.size() + FieldSet::padding;
  fill_with(touches_.reserve(rows), rows, Quad{});
  fill_with(gradients2_.reserve(rows), rows, 0.0F);
}

void BoundaryParticles::sum_density(Liquid& liquid) {
  if (laid_for_.empty()) return;
  const auto sum =
      liquid.scene.solver.kernel == KernelKind::wendland ? sum_touches<Wendland> : sum_touches<Poly6Spiky>;
  sum({near_.data(), near_count_, lengths_.data(), members_.data(), capacity_}, liquid.fields[liquid.points],
      fields_[points_], touches_.data(), gradients2_.data());
  liquid.boundary_touches = {touches_.data(), gradients2_.data()};
}

}  // namespace slosh
