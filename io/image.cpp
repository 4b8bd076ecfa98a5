#include "io/image.hpp"

#include <ft2build.h>
#include <png.h>
#include FT_FREETYPE_H

#include <cmath>
#include <memory>
#include <stdexcept>
#include <string>

#include "io/files.hpp"

// The font is part of the program, since compute nodes seldom have any.
asm(".pushsection .rodata\n"
    "slosh_font_begin: .incbin \"" SLOSH_FONT
    "\"\n"
    "slosh_font_end:\n"
    ".popsection");
extern "C" __attribute__((visibility("hidden"))) const FT_Byte slosh_font_begin[], slosh_font_end[];

namespace slosh {
namespace {

void require(int success, const png_image& png, const std::filesystem::path& path) {
  if (success == 0) throw std::runtime_error(path.string() + ": " + png.message);
}

}  // namespace

Image::Pixel Image::at(int x, int y) const {
  const std::uint8_t* pixel = &bytes.at(3 * (y * width + x));
  return {pixel[0], pixel[1], pixel[2]};
}

void Image::paint(int x, int y, Pixel color, double opacity) {
  if (x < 0 || x >= width || y < 0 || y >= height) return;
  std::uint8_t* pixel = &bytes[3 * (y * width + x)];
  for (int channel = 0; channel < 3; ++channel) {
    pixel[channel] = std::lround(std::lerp(pixel[channel], color[channel], opacity));
  }
}

std::string encode_png(const Image& image) {
  png_image png{};
  png.version = PNG_IMAGE_VERSION;
  png.width = image.width;
  png.height = image.height;
  png.format = PNG_FORMAT_RGB;
  png.flags = PNG_IMAGE_FLAG_FAST;
  png_alloc_size_t size = PNG_IMAGE_PNG_SIZE_MAX(png);
  std::string file(size, '\0');
  require(png_image_write_to_memory(&png, file.data(), &size, 0, image.bytes.data(), 0, nullptr), png, "PNG");
  file.resize(size);
  return file;
}

void write_png(const std::filesystem::path& path, const Image& image) {
  replace_file(path, encode_png(image));
}

Image read_png(const std::filesystem::path& path) {
  png_image png{};
  png.version = PNG_IMAGE_VERSION;
  require(png_image_begin_read_from_file(&png, path.c_str()), png, path);
  png.format = PNG_FORMAT_RGB;
  Image image{static_cast<int>(png.width), static_cast<int>(png.height),
              std::vector<std::uint8_t>(PNG_IMAGE_SIZE(png))};
  require(png_image_finish_read(&png, nullptr, image.bytes.data(), 0, nullptr), png, path);
  return image;
}

void write_text(Image& image, int x, int y, std::string_view text, const TextStyle& style) {
  FT_Library library = nullptr;
  FT_Init_FreeType(&library);
  const std::unique_ptr<FT_LibraryRec_, decltype(&FT_Done_FreeType)> owner(library, FT_Done_FreeType);
  FT_Face face = nullptr;
  if (FT_New_Memory_Face(library, slosh_font_begin, &slosh_font_end[0] - &slosh_font_begin[0], 0, &face) !=
      0) {
    throw std::runtime_error("slosh was built with an unreadable font, " SLOSH_FONT);
  }
  FT_Set_Pixel_Sizes(face, 0, style.size);
  const auto load = [&](char letter) -> const FT_GlyphSlotRec& {
    FT_Load_Char(face, static_cast<unsigned char>(letter), FT_LOAD_RENDER | FT_LOAD_TARGET_LIGHT);
    return *face->glyph;
  };
  constexpr int units_per_pixel = 64;

  long length = 0;
  for (const char letter : text) length += load(letter).advance.x / units_per_pixel;
  x -= static_cast<int>(style.anchor * static_cast<double>(length));
  for (const char letter : text) {
    const FT_GlyphSlotRec& glyph = load(letter);
    for (int row = 0; row < static_cast<int>(glyph.bitmap.rows); ++row) {
      for (int column = 0; column < static_cast<int>(glyph.bitmap.width); ++column) {
        image.paint(x + glyph.bitmap_left + column, y - glyph.bitmap_top + row, style.color,
                    glyph.bitmap.buffer[row * glyph.bitmap.pitch + column] / 255.0);
      }
    }
    x += static_cast<int>(glyph.advance.x / units_per_pixel);
  }
}

}  // namespace slosh
