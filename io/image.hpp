#pragma once

#include <array>
#include <cstdint>
#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

namespace slosh {

/// sRGB pixels, row by row from the top left.
struct Image {
  using Pixel = std::array<std::uint8_t, 3>;

  int width = 0;
  int height = 0;
  std::vector<std::uint8_t> bytes;  ///< red, green, blue

  Pixel at(int x, int y) const;
  /// Does nothing outside the image.
  void paint(int x, int y, Pixel color, double opacity = 1);
};

std::string encode_png(const Image& image);
/// The file takes its name only when whole.
void write_png(const std::filesystem::path& path, const Image& image);
Image read_png(const std::filesystem::path& path);

struct TextStyle {
  int size = 16;  ///< of the font, in pixels
  Image::Pixel color{};
  double anchor = 0;  ///< which part of the text lies at x: 0 its start, 1 its end
};

/// Writes Latin-1 text on the baseline `y`.
void write_text(Image& image, int x, int y, std::string_view text, const TextStyle& style);

}  // namespace slosh
