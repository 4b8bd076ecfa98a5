#include "render/coloring.hpp"

#include <algorithm>
#include <array>
#include <numeric>

namespace slosh {
namespace {

// The first and last grow steadily lighter, so that they also read in grey and to the colour-blind.
using Codes = std::array<unsigned, Palette::intersect>;
constexpr Codes sea{0x222a80, 0x1a52ad, 0x1680c4, 0x1cabb8, 0x4fcb93, 0xaadd5c, 0xffe545};
constexpr Codes cold_and_hot{0x1f4e9e, 0x4f8fcf, 0xa5cbe8, 0xf1efea, 0xf6b48f, 0xdf6645, 0xa81c2b};
constexpr Codes embers{0x3550e0, 0x7460ee, 0xc366d4, 0xf57c94, 0xffa862, 0xffd97e, 0xfffbe6};

Palette palette_of(const Codes& codes) {
  Palette palette{};
  std::ranges::transform(codes, palette.colors, [](unsigned code) { return color_of(code); });
  return palette;
}

template <class T>
void measure_as(const HostArray& array, const Quantity& quantity, std::vector<float>& values) {
  if (array.type.components == 1) {
    std::ranges::transform(array.as<T>(), values.begin(), [](T value) { return static_cast<float>(value); });
    return;
  }
  std::ranges::transform(array.as<Vec3<T>>(), values.begin(), [&](const Vec3<T>& row) {
    const Vec3d vector = row.template as<double>();
    return static_cast<float>(quantity.kind == Quantity::Kind::component ? vector[quantity.axis]
                                                                         : norm(vector));
  });
}

/// From the least to the greatest value, but for one in 500 at either end.
std::pair<double, double> bulk_of(std::span<const float> values, const Communicator& comm) {
  std::array<double, 2> extremes{-HUGE_VAL, -HUGE_VAL};
  for (const double value : values) {
    if (std::isfinite(value)) extremes = {std::max(extremes[0], -value), std::max(extremes[1], value)};
  }
  comm.max(extremes);
  const double least = -extremes[0];
  const double range = extremes[1] - least;
  if (!(range > 0)) return range == 0 ? std::pair(least, least) : std::pair(0.0, 0.0);

  constexpr int bins = 8192;
  std::vector<std::int64_t> counts(bins);
  const double bins_per_unit = bins / range;
  for (const double value : values) {
    if (std::isfinite(value)) ++counts[std::min(static_cast<int>((value - least) * bins_per_unit), bins - 1)];
  }
  comm.sum(counts);
  std::partial_sum(counts.begin(), counts.end(), counts.begin());
  const std::int64_t outliers = counts.back() / 500;
  const auto edge = [&](auto bin) {
    return least + range * static_cast<double>(bin - counts.begin()) / bins;
  };
  return {edge(std::ranges::upper_bound(counts, outliers)),
          edge(std::ranges::lower_bound(counts, counts.back() - outliers) + 1)};
}

}  // namespace

std::vector<float> measure(const Quantity& quantity, const HostArrays& particles, double rest_density) {
  const HostArray& array = particles.named(quantity.field);
  std::vector<float> values(array.rows());
  if (array.type.scalar == Scalar::float32) measure_as<float>(array, quantity, values);
  if (array.type.scalar == Scalar::float64) measure_as<double>(array, quantity, values);
  if (array.type.scalar == Scalar::int64) measure_as<std::int64_t>(array, quantity, values);
  if (quantity.kind == Quantity::Kind::density_error) {
    for (float& value : values) value = static_cast<float>(100 * (value / rest_density - 1));
  }
  return values;
}

double round_step(double range, int steps) {
  const double least = range / steps * (1 - 1e-9);
  const double power = std::pow(10, std::floor(std::log10(least)));
  for (const double factor : {1, 2, 5}) {
    if (factor * power >= least) return factor * power;
  }
  return 10 * power;
}

ColorScale choose_scale(const Picture& picture, std::span<const float> values, const Communicator& comm) {
  auto [low, high] = bulk_of(values, comm);
  const Quantity::Kind kind = picture.color.kind;
  const bool has_sign = kind != Quantity::Kind::size;
  // Particles at the free surface lack neighbours. Their deficit would drown the compression.
  if (kind == Quantity::Kind::density_error) high = std::max(high, 0.01);
  if (kind == Quantity::Kind::component) high = std::max(high, -low);
  if (has_sign) low = -high;

  low = picture.color_min.value_or(low);
  high = picture.color_max.value_or(high);
  if (!(low < high)) {
    const double range = std::max(std::abs(picture.color_max ? high : low), 1.0);
    picture.color_max ? low = high - range : high = low + range;
  }
  const double step = round_step(high - low, 8);
  constexpr double slack = 1e-6;
  return {picture.color_min.value_or(step * std::floor(low / step + slack)),
          picture.color_max.value_or(step * std::ceil(high / step - slack)),
          palette_of(has_sign                     ? cold_and_hot
                     : picture.view == View::glow ? embers
                                                  : sea)};
}

}  // namespace slosh
