#include <fmt/format.h>
#include <zlib.h>

#include <algorithm>
#include <bit>

#include "geometry/mesh.hpp"
#include "scene/scene_file.hpp"
#include "support/errors.hpp"
#include "support/meshes.hpp"
#include "support/scratch_folder.hpp"

namespace slosh {
namespace {

Surface brick() { return tessellate(Shape::box({{0, 0, 0}, {1, 2, 3}}), {}); }

/// Reads the file as a fill of a tank 4 m wide.
auto reading(const std::string& name, const std::string& bytes, const std::string& keys = "") {
  return [=] {
    const ScratchFolder folder;
    folder.write(name, bytes);
    const SceneFile file("shape = 'mesh'\nfile = '" + name + "'\n" + keys, folder.path() / "scene.toml");
    Shape shape = read_shape(file.root());
    require_in_tank(file.root(), shape, {{0, 0, 0}, {4, 4, 4}}, 0.1);
    return shape;
  };
}

TEST(MeshFile, GivesTheSameShapeInEveryFormat) {
  for (const auto& [name, bytes] : files_of(brick())) {
    const Shape shape = reading(name, bytes, "scale = 0.5\nrotate = [0, 0, 90]\ntranslate = [2, 0, 0]")();
    EXPECT_NEAR(shape.volume(), 0.75, 1e-12) << name;
    EXPECT_LT(norm(shape.bounds().min - Vec3d{1, 0, 0}) + norm(shape.bounds().max - Vec3d{2, 0.5, 1.5}),
              1e-12)
        << name;
  }
  EXPECT_NEAR(reading("a.obj", "\xEF\xBB\xBF" + obj(brick()).substr(19))().volume(), 6, 1e-12);
}

TEST(MeshFile, IsRefusedWhereverItIsCut) {
  for (const auto& [name, bytes] : files_of(brick())) {
    for (std::size_t size = 0; size + 2 < bytes.size(); size += 7) {
      EXPECT_THAT(reading(name, bytes.substr(0, size)), is_refused_with("scene.toml:2: file", "mesh"))
          << name << size;
    }
  }
}

TEST(MeshFile, IsRefusedWithAVertexThatIsNotFinite) {
  for (const double bad : {HUGE_VAL, std::nan("")}) {
    Surface surface = brick();
    surface.vertices[3].y = bad;
    for (const auto& [name, bytes] : files_of(surface))
      EXPECT_THAT(reading(name, bytes), is_refused_with("not finite")) << name;
  }
}

TEST(MeshFile, IsRefusedWithACornerThatDoesNotExist) {
  Surface surface = brick();
  surface.faces[5][1] = 1000000;
  EXPECT_THAT(reading("a.obj", obj(surface)), is_refused_with("damaged"));
  EXPECT_THAT(reading("a.ply", ply(surface, true)), is_refused_with("damaged"));
}

TEST(MeshFile, MayBeGzipped) {
  const auto gzipped = [](const std::string& bytes) {
    const ScratchFolder folder;
    gzFile file = gzopen((folder.path() / "packed").c_str(), "wb");
    gzwrite(file, bytes.data(), bytes.size());
    gzclose(file);
    return SceneFile::read(folder.path() / "packed");
  };
  for (const auto& [name, bytes] : files_of(brick())) {
    const std::string packed = gzipped(bytes);
    EXPECT_NEAR(reading(name + ".GZ", packed)().volume(), 6, 1e-12) << name;
    EXPECT_THAT(reading(name + ".gz", packed.substr(0, packed.size() - 3)), is_refused_with("truncated"))
        << name;
  }
}

TEST(MeshFile, KeepsItsShapeInMapCoordinates) {
  const Vec3d corner{612345.13, 7123456.27, 81.5};
  const Surface block = box_mesh({corner, corner + Vec3d{0.3, 0.7, 0.2}});
  std::string doubles = ply(block, true);
  doubles.replace(doubles.find("end_header\n") + 11, 8 * sizeof(Vec3f),
                  std::string(reinterpret_cast<const char*>(block.vertices.data()), 8 * sizeof(Vec3d)));
  for (int axis = 0; axis < 3; ++axis) doubles.replace(doubles.find("float"), 5, "double");
  const std::string to_tank = "translate = [-612345, -7123456, -81]";
  const Surface with_stray_vertex = joined({{Vec3d{}}, {}}, block);
  for (const auto& [name, bytes] : {std::pair{"a.obj", obj(with_stray_vertex)},
                                    {"a.stl", text_stl(block)},
                                    {"a.ply", ply(block, false)},
                                    {"b.ply", doubles}}) {
    const Shape shape = reading(name, bytes, to_tank)();
    EXPECT_NEAR(shape.volume(), 0.042, 1e-8) << name;
    EXPECT_LT(norm(shape.bounds().min - Vec3d{0.13, 0.27, 0.5}), 1e-8) << name;
    EXPECT_EQ(shape.rounding, 0) << name;
  }
  const Surface coarse = box_mesh({corner, corner + Vec3d{2, 2, 2}});
  EXPECT_NEAR(reading("a.stl", binary_stl(coarse), to_tank)().rounding, 0.43, 0.01);
}

TEST(MeshFile, MayBeABinaryPlyWhoseDataBeginsWithALineEnd) {
  Surface surface = brick();
  const double x = std::bit_cast<float>(0x3E00000AU);
  for (Vec3d& vertex : surface.vertices) vertex.x = vertex.x == 0 ? x : 1;
  const std::string bytes = ply(surface, true);
  ASSERT_THAT(bytes, testing::HasSubstr("end_header\n\n"));
  EXPECT_NEAR(reading("a.ply", bytes)().volume(), 6 * (1 - x), 1e-12);
}

TEST(MeshFile, MayBeABigEndianPlyOfStripsWithMoreProperties) {
  const auto big = [](auto value) {
    std::string bytes = bytes_of(value);
    std::ranges::reverse(bytes);
    return bytes;
  };
  std::string bytes =
      "ply\r\nformat binary_big_endian 1.0\r\ncomment a tetrahedron\r\nelement vertex 4\r\nproperty uchar "
      "red\r\n"
      "property short x\r\nproperty float32 y\r\nproperty double z\r\nelement tristrips 1\r\n"
      "property list int int vertex_indices\r\nend_header\r\n";
  for (const Vec3d& p : {Vec3d{}, {1, 0, 0}, {0, 2, 0}, {0, 0, 3}})
    bytes += big('r') + big(static_cast<short>(p.x)) + big(static_cast<float>(p.y)) + big(p.z);
  for (const int number : {9, 0, 1, 2, 3, -1, 2, 3, 0, 1}) bytes += big(number);
  EXPECT_NEAR(reading("a.ply", bytes)().volume(), 1, 1e-12);
}

TEST(MeshFile, MayBeAnObjAsPeopleWriteIt) {
  // A prism on an arrowhead of 0.24 m^2, whose shorter diagonal lies outside it.
  const std::string text =
      "# by hand\n  v 0 0 0\n\tv .4 1.6 0 # the tip\nv 0,8 0 0 1 0 0 1\nv +.4 1e0 0 0.5 0.5 0.5\r"
      "v 0 0 2 2\nv .4 1.6 1.\nv .8 0 1\nv .4 1 1\nvn 0 0 1\no arrow\nl 1 2\n"
      "  f 1//1 2//1 3//1 4//1\nf -4/1 -1/1 \\\n  -2/1 -3/1\nf 1 5 6 2\nf 2 6 7 3\nf 3 7 8 4\nf 4 8 5 1";
  const Shape shape = reading("a.obj", text)();
  EXPECT_NEAR(shape.volume(), 0.24, 1e-12);
  EXPECT_NEAR(shape.mesh()->surface().area(), 0.48 + 2 * std::hypot(0.4, 1.6) + 2 * std::hypot(0.4, 1),
              1e-12);
  EXPECT_THAT(reading("a.obj", "v 0 0 0\nv 1 O 0\n"), is_refused_with("line 2 lacks a number"));
}

TEST(MeshFile, IsRefusedIfItsTailIsZeros) {
  for (auto [name, bytes] : files_of(tessellate(Shape::sphere({2, 2, 2}, 1), {}))) {
    std::fill(bytes.end() - std::ssize(bytes) / 7, bytes.end(), '\0');
    EXPECT_THAT(reading(name, bytes, "close_holes = true"), is_refused_with("is damaged")) << name;
  }
}

TEST(MeshFile, IsRefusedWithAPlyFaceThatHasNoCorners) {
  std::string text = ply(brick(), false);
  text.resize(text.rfind('\n'));
  text += "\n0\n";
  EXPECT_THAT(reading("a.ply", text), is_refused_with("a.ply", "face 12 has no corners"));
}

TEST(MeshFile, IsRefusedWithAPlyHeaderOrListThatMakesNoSense) {
  const auto changed = [](std::string bytes, const std::string& from, const std::string& to) {
    return bytes.replace(bytes.find(from), from.size(), to);
  };
  const std::string text = ply(brick(), false);
  for (const std::string& bytes :
       {changed(text, "element vertex 8\n", ""), changed(text, "vertex 8", "vertex 999999999999999"),
        changed(text, "vertex 8", "vertex 999999999999999\nelement other 8"),
        changed(text, "float z", "float w"),
        changed(changed(text, "list uchar", "list uint"), "\n3 ", "\n4000000000 "),
        changed(changed(text, "list uchar", "list char"), "\n3 ", "\n-3 ")})
    EXPECT_THAT(reading("a.ply", bytes), is_refused_with("a.ply")) << bytes;
}

TEST(MeshFile, MayBeTextAsExportersWriteIt) {
  const std::string stl = text_stl(brick());
  std::string upper = "SOLID Solid" + stl.substr(stl.find('\n')) + " Solid\n";
  std::ranges::transform(upper, upper.begin(), [](char c) { return std::toupper(c); });
  EXPECT_NEAR(reading("a.stl", upper)().volume(), 6, 1e-12);
  std::string tabbed = obj(brick()) + "l 1 2\n";
  std::ranges::replace(tabbed, ' ', '\t');
  EXPECT_NEAR(reading("a.obj", tabbed)().volume(), 6, 1e-12);
  const std::string tetrahedron =
      "ply\nformat ascii 1.0\n\nelement vertex 4\nproperty int x\nproperty int y\nproperty float z\n"
      "property float nx\nelement face 4\nproperty list uchar ushort vertex_index\nend_header\n"
      "0 0 0 nan\n1 0 0 1\n0 2 0 -nan\n0 0 1,5 0\n3 0 2 1\n3 0 1 3\n3 1 2 3\n3 2 0 3\n";
  EXPECT_NEAR(reading("a.ply", tetrahedron)().volume(), 0.5, 1e-12);
}

TEST(MeshFile, MustBeClosedToBeFilled) {
  Surface surface = brick();
  surface.faces.pop_back();
  EXPECT_THAT(reading("a.obj", obj(surface)), is_refused_with("open", "close_holes"));
  EXPECT_NEAR(reading("a.obj", obj(surface), "close_holes = true")().volume(), 6, 1e-12);
}

TEST(MeshFile, InOtherUnitsIsToldItsBoundsAndScale) {
  const std::string millimetres = obj(tessellate(Shape::box({{0, 0, 0}, {1000, 2000, 3000}}), {}));
  EXPECT_THAT(reading("a.obj", millimetres),
              is_refused_with("dwarfs", "[1000, 2000, 3000]", "scale = 0.001"));
  EXPECT_THAT(reading("a.obj", obj(brick()), "translate = [5, 0, 0]"),
              is_refused_with("outside", "[6, 2, 3]", "scale"));
  EXPECT_THAT(reading("a.obj", obj(brick()), "scale = 0.001"), is_refused_with("speck", "scale"));
}

}  // namespace
}  // namespace slosh
