#include "render/labels.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace slosh {
namespace {

std::string title_of(const Quantity& quantity, bool si_units) {
  std::string title = quantity.name;
  std::ranges::replace(title, '_', ' ');
  if (!si_units) return title;
  if (quantity.kind == Quantity::Kind::density_error) return title + " (%)";
  if (quantity.field == "velocity") return title + " (m/s)";
  if (quantity.field == "pressure") return title + " (Pa)";
  if (quantity.field == "density") return title + " (kg/m\xb3)";
  return title;
}

void add_color_bar(Image& image, const ColorScale& scale, const std::string& title, TextStyle style) {
  const int left = image.width - 11 * style.size / 2;
  const int right = left + style.size;
  const int top = 3 * image.height / 10;
  const int length = 4 * image.height / 10;
  for (int row = 0; row <= length; ++row) {
    const Color color = scale.palette(1 - static_cast<float>(row) / static_cast<float>(length));
    for (int x = left; x < right; ++x) {
      image.paint(x, top + row, {byte_of(color.x), byte_of(color.y), byte_of(color.z)});
    }
  }

  const double step = round_step(scale.max - scale.min, 8);
  const double first = std::ceil(scale.min / step - 1e-6);
  for (int tick = 0; tick <= 8 && (first + tick - 1e-6) * step <= scale.max; ++tick) {
    const double value = (first + tick) * step + 0.0;  // never "-0"
    const int y = top + static_cast<int>(std::lround(length * (scale.max - value) / (scale.max - scale.min)));
    for (int x = right; x < right + style.size / 4; ++x) image.paint(x, y, style.color);
    write_text(image, right + style.size / 2, y + 3 * style.size / 8, fmt::format("{:.6g}", value), style);
  }
  style.anchor = 1;
  write_text(image, image.width - style.size, top - 5 * style.size / 4, title, style);
}

}  // namespace

void add_labels(Image& image, const Picture& picture, const ColorScale& scale, double time, bool si_units) {
  const TextStyle style{std::max(image.height / 45, 8),
                        picture.dark ? Image::Pixel{205, 210, 225} : Image::Pixel{45, 55, 70}};
  const bool plain = time == 0 || (time >= 0.01 && time < 1e7);
  const std::string moment =
      plain ? fmt::format("{:.{}f}", time, time < 100 ? 3 : 0) : fmt::format("{:.3e}", time);
  write_text(image, 3 * style.size / 2, 9 * style.size / 4, "t = " + moment + (si_units ? " s" : ""), style);
  if (picture.view != View::volume) add_color_bar(image, scale, title_of(picture.color, si_units), style);
}

}  // namespace slosh
