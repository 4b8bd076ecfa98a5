#include <fmt/format.h>
#include <zlib.h>

#include <memory>

#include "domains/error.hpp"
#include "geometry/polygon_soup.hpp"
#include "geometry/surface.hpp"
#include "scene/spelling.hpp"

namespace slosh {
namespace {

constexpr std::size_t most_bytes = 1'000'000'000;

/// zlib passes on a file that is not gzipped as it is.
std::string contents_of(const std::filesystem::path& path) {
  constexpr const char* too_large = "is larger than the limit of 1 GB; export it more coarsely";
  const std::unique_ptr<gzFile_s, int (*)(gzFile)> file(gzopen(path.c_str(), "rb"), gzclose);
  if (!file) throw InputError("cannot be read");
  if (std::filesystem::file_size(path) > most_bytes) throw InputError(too_large);
  std::string bytes;
  bytes.reserve(std::filesystem::file_size(path));
  std::string part(1 << 16, '\0');
  for (int count = 0; (count = gzread(file.get(), part.data(), part.size())) > 0;) {
    if (bytes.size() + count > most_bytes) throw InputError(too_large);
    bytes.append(part, 0, count);
  }
  int status = Z_OK;
  gzerror(file.get(), &status);
  if (status != Z_OK) throw InputError("is truncated or damaged: it cannot be unpacked");
  if (bytes.empty()) throw InputError("is empty");
  if (bytes.starts_with("\xEF\xBB\xBF") && bytes.find('\0') == std::string::npos) bytes.erase(0, 3);
  return bytes;
}

PolygonSoup read_soup(const std::filesystem::path& path) {
  const std::filesystem::path name = lower_case(path.filename().string());
  const std::filesystem::path type = (name.extension() == ".gz" ? name.stem() : name).extension();
  if (type == ".obj") return read_obj(contents_of(path));
  if (type == ".stl") return read_stl(contents_of(path));
  if (type == ".ply") return read_ply(contents_of(path));
  throw InputError("must be an .obj, .stl or .ply file, which may be gzipped as in .stl.gz");
}

Surface surface_of(PolygonSoup soup) {
  Surface surface{std::move(soup.vertices), {}};
  for (const Vec3d& vertex : surface.vertices) {
    if (!std::isfinite(norm(vertex))) throw InputError("has a vertex that is not finite");
  }
  std::vector<unsigned> corners;
  for (std::size_t face = 0; face < soup.polygons.size(); ++face) {
    corners.clear();
    for (const std::int64_t corner : soup.polygons[face]) {
      if (corner < 0 || corner >= std::ssize(surface.vertices)) {
        throw InputError(fmt::format("is damaged: face {} has a corner that is not among its {} vertices",
                                     face + 1, surface.vertices.size()));
      }
      corners.push_back(static_cast<unsigned>(corner));
    }
    if (corners.empty()) throw InputError(fmt::format("is damaged: face {} has no corners", face + 1));
    surface.add_polygon(corners);
  }
  surface.weld();
  if (surface.area() == 0) throw InputError("holds no triangles");
  return surface;
}

}  // namespace

MeshFile read_surface(const std::filesystem::path& path) try {
  PolygonSoup soup = read_soup(path);
  const bool single_precision = soup.single_precision;
  return {surface_of(std::move(soup)), single_precision};
} catch (const InputError& error) {
  throw InputError(fmt::format("the mesh {} {}", path.string(), error.what()));
}

}  // namespace slosh
