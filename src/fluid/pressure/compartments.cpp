#include "fluid/pressure/compartments.hpp"

#include "domains/device/exact_sums.hpp"

namespace slosh {
namespace {

constexpr int most_compartments = 64;  ///< each costs a reduction in every step
constexpr float least_air = 1;         ///< Neighborhood::air_weight; half that of a flat surface
constexpr float label_of_air = 2;      ///< above that of any particle

/// A float below 1 that tells a thousand million ids apart.
SLOSH_FN float label_of(std::int64_t id) {
  const auto bits = static_cast<std::uint32_t>(0x00800000 + id % 0x3e000000);
  float label = 0;
  memcpy(&label, &bits, sizeof label);
  return label;
}

/// Writes the highest label that each particle sees, its own included.
void find_highest(const Surroundings& around, const Tiles& tiles, const Point* labels, Point* highest) {
  for_each_pack(
      "highest_label", tiles, KOKKOS_LAMBDA(int first) {
        const PointPack self = load(labels, first);
        Real label = self.w;
        NearWalls(around.walls, first)
            .for_each_visible(around.pairs, self.at, labels, [&](const Pair& pair, Real /*w*/, Real g) {
              label = max(label, g > 0.0F ? pair.w : Real{});
            });
        store(highest, first, {self.at, label});
      });
}

/// Spreads each label to the neighbours of its particle, and tells whether any has changed.
bool spread(Liquid& liquid, const Surroundings& around, Point* labels) {
  Point* highest = liquid.fields[liquid.points];
  const std::int64_t* tag = liquid.fields[FieldSet::tag];
  liquid.compute_and_share_w([&](const Tiles& tiles) { find_highest(around, tiles, labels, highest); },
                             highest);
  auto changes = reduce_exactly<1, 1>(
      "count_new_labels", liquid.fields.size(), KOKKOS_LAMBDA(int row, ExactSums<1, 1>& t) {
        if (is_owned(tag[row]) && highest[row].w != labels[row].w) t.sums[0] += 1;
        labels[row].w = highest[row].w;
      });
  changes.combine(liquid.domain.comm());
  return changes.sums[0] > 0;
}

/// The highest `value(row)` of any rank's particle, which is at least 0.
template <class Value>
float highest_of(const Liquid& liquid, const Value& value) {
  const std::int64_t* tag = liquid.fields[FieldSet::tag];
  auto highest = reduce_exactly<1, 1>(
      "highest_of_rows", liquid.fields.size(), KOKKOS_LAMBDA(int row, ExactSums<1, 1>& t) {
        if (is_owned(tag[row])) t.raise(0, ordered_bits(value(row)));
      });
  highest.combine(liquid.domain.comm());
  return static_cast<float>(from_ordered_bits(highest.maxima[0]));
}

int count_compartments(const Liquid& liquid) {
  const float* compartment = liquid.fields[liquid.compartment];
  return static_cast<int>(highest_of(
      liquid, KOKKOS_LAMBDA(int row) { return compartment[row]; }));
}

/// Numbers the compartments, and gives their count. Labels start from the air and from particles that have
/// all their neighbours, so a pocket of a few particles gets none.
int find_compartments(Liquid& liquid, const Surroundings& around, const PressureEquation& equation,
                      Point* labels) {
  const std::int64_t* tag = liquid.fields[FieldSet::tag];
  const Point* points = liquid.fields[liquid.points];
  float* compartment = liquid.fields[liquid.compartment];
  const float least_diagonal = 0.9F * around.units.diagonal;
  for_each_index(
      "first_labels", liquid.fields.size(), KOKKOS_LAMBDA(int row) {
        const bool is_inner = equation.inverse_diagonal[row] * least_diagonal < 1;
        const float own = is_inner ? label_of(id_of(tag[row])) : 0;
        labels[row] = {points[row].at, equation.air_weight[row] > least_air ? label_of_air : own};
        compartment[row] = 0;
      });
  liquid.share_w(labels);
  while (spread(liquid, around, labels)) {
  }

  int count = 0;
  for (float last = label_of_air; count < most_compartments;) {
    last = highest_of(
        liquid, KOKKOS_LAMBDA(int row) { return labels[row].w < last ? labels[row].w : 0; });
    if (last == 0) break;
    const auto number = static_cast<float>(++count);
    for_each_index(
        "number_compartment", liquid.fields.size(), KOKKOS_LAMBDA(int row) {
          if (labels[row].w == last) compartment[row] = number;
        });
  }
  return count;
}

/// Whether a compartment has met the air, or other liquid.
bool has_opened(Liquid& liquid, const Surroundings& around, const PressureEquation& equation, Point* labels) {
  const Point* points = liquid.fields[liquid.points];
  const float* compartment = liquid.fields[liquid.compartment];
  for_each_index(
      "label_compartments", liquid.fields.size(), KOKKOS_LAMBDA(int row) {
        labels[row] = {points[row].at, compartment[row]};
      });
  const float air = highest_of(
      liquid, KOKKOS_LAMBDA(int row) { return compartment[row] > 0 ? equation.air_weight[row] : 0; });
  return air > least_air || spread(liquid, around, labels);
}

void fix_level_of(Liquid& liquid, const Kick& kick, float* residual, float number) {
  const std::int64_t* tag = liquid.fields[FieldSet::tag];
  const float* compartment = liquid.fields[liquid.compartment];
  float* pressure = liquid.fields[liquid.pressure];
  const FixedPoint fixed(kick.full_residual(), 1 << 20);
  auto reduced = reduce_exactly<2, 1>(
      "compartment_level", liquid.fields.size(), KOKKOS_LAMBDA(int row, ExactSums<2, 1>& t) {
        if (!is_owned(tag[row]) || compartment[row] != number) return;
        t.sums[0] += 1;
        t.sums[1] = wrapping_sum(t.sums[1], fixed.encode(residual[row]));
        t.raise(0, signed_order(-pressure[row]));
      });
  reduced.combine(liquid.domain.comm());
  if (reduced.sums[0] == 0) return;
  fix_level(
      liquid.fields.size(), residual, pressure,
      static_cast<float>(fixed.decode(reduced.sums[1]) / static_cast<double>(reduced.sums[0])),
      static_cast<float>(-from_signed_order(reduced.maxima[0])),
      KOKKOS_LAMBDA(int row) { return compartment[row] == number; });
}

/// Steps between searches. A search takes a pass for every two spacings of depth, so this bounds its share.
std::int64_t search_interval(const FluidScene& scene) {
  const double depth = std::pow(scene.scales.speed, 2) / std::max(norm(scene.gravity), 1e-30);
  return std::llround(std::clamp(4 * depth / scene.spacing, 100.0, 4000.0));
}

}  // namespace

void Compartments::fix_levels(Liquid& liquid, const Surroundings& around, const Kick& kick,
                              const PressureEquation& equation, std::int64_t steps, Point* labels) {
  if (!liquid.scene.may_have_compartments()) return;
  if (!count_) count_ = count_compartments(liquid);
  if (steps % search_interval(liquid.scene) == 0 ||
      (*count_ > 0 && has_opened(liquid, around, equation, labels))) {
    count_ = find_compartments(liquid, around, equation, labels);
  }
  for (int number = 1; number <= *count_; ++number)
    fix_level_of(liquid, kick, equation.residual, static_cast<float>(number));
}

}  // namespace slosh
