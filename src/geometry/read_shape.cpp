#include <fmt/format.h>

#include "domains/error.hpp"
#include "geometry/mesh.hpp"
#include "geometry/shape.hpp"

namespace slosh {
namespace {

std::string text_of(const Box& box) { return point_text(box.min) + " to " + point_text(box.max); }

Shape read_box(const Section& section) {
  const Box box{section.vector("min"), section.vector("max")};
  if (box.empty()) section.fail("max", "must be above min along x, y and z");
  return Shape::box(box,
                    section.has("rotate") ? Rotation::from_degrees(section.vector("rotate")) : Rotation{});
}

Shape read_sphere(const Section& section) {
  const Vec3d center = section.vector("center");
  return Shape::sphere(center, section.number("radius", positive));
}

Shape read_cylinder(const Section& section) {
  const Vec3d from = section.vector("from");
  const Vec3d to = section.vector("to");
  if (norm(to - from) == 0) section.fail("to", "must differ from 'from'");
  return Shape::cylinder(from, to, section.number("radius", positive));
}

Shape read_plane(const Section& section) {
  const Vec3d point = section.vector("point");
  const Vec3d normal = section.vector("normal");
  if (norm(normal) == 0) section.fail("normal", "must not be zero");
  return Shape::plane(point, normal);
}

Shape read_mesh(const Section& section, double spacing) {
  const std::filesystem::path path = section.file("file");
  const Vec3d scale = section.is_list("scale") ? section.vector("scale")
                                               : Vec3d{1, 1, 1} * section.number("scale", positive, 1);
  if (scale.x == 0 || scale.y == 0 || scale.z == 0) section.fail("scale", "must not be zero along any axis");
  const Rotation rotation = Rotation::from_degrees(section.vector("rotate", Vec3d{}));
  const Pose pose{rotation, section.vector("translate", Vec3d{})};

  MeshFile file;
  try {
    file = read_surface(path);
  } catch (const InputError& error) {
    section.fail("file", error.what());
  }
  Surface& surface = file.surface;
  double farthest = 0;
  for (Vec3d& p : surface.vertices) {
    const Vec3d scaled{p.x * scale.x, p.y * scale.y, p.z * scale.z};
    farthest = std::max(farthest, norm(scaled));
    p = pose(scaled);
  }
  if (!std::isnormal(surface.area())) section.fail("scale", "leaves the mesh without a finite area");
  if (section.flag("close_holes", false)) surface.close_holes();
  if (spacing > 0) surface.simplify(spacing);
  Shape shape = Shape::of(std::move(surface));
  shape.rounding = file.single_precision ? farthest * 0x1p-24 : 0;
  return shape;
}

/// What to try for a mesh that is `ratio` times as large as the tank.
std::string scale_advice(const Section& section, double ratio) {
  if (section.is_list("scale")) return "check its scale, rotate and translate";
  const double scale = section.number("scale", positive, 1);
  if (ratio > 100 || (ratio > 2 && scale == 1)) {
    return fmt::format(
        "lengths are in metres, so for a file in millimetres set scale = 0.001; it would fit at scale = "
        "{:.2g}",
        scale / ratio);
  }
  return fmt::format(
      "check its translate and its scale, now {:g} (a file in millimetres needs scale = 0.001)", scale);
}

}  // namespace

std::string point_text(const Vec3d& point) {
  // Enough digits for millimetres on a map.
  const auto text = [](double x) { return fmt::format("{:.{}g}", x, std::abs(x) < 1e3 ? 6 : 10); };
  return fmt::format("[{}, {}, {}]", text(point.x), text(point.y), text(point.z));
}

Shape read_shape_or_sheet(const Section& section, double spacing) {
  switch (static_cast<ShapeKind>(section.choice("shape", {"box", "sphere", "cylinder", "plane", "mesh"}))) {
    case ShapeKind::box:
      return read_box(section);
    case ShapeKind::sphere:
      return read_sphere(section);
    case ShapeKind::cylinder:
      return read_cylinder(section);
    case ShapeKind::plane:
      return read_plane(section);
    default:
      return read_mesh(section, spacing);
  }
}

Shape simplified(const Shape& shape, double spacing) {
  if (shape.mesh() == nullptr) return shape;
  Surface surface = shape.mesh()->surface();
  surface.simplify(spacing);
  if (surface.faces.size() == shape.mesh()->surface().faces.size()) return shape;
  return shape.with(std::move(surface));
}

Shape read_shape(const Section& section, double spacing) {
  Shape shape = read_shape_or_sheet(section, spacing);
  if (shape.volume() == 0 && shape.mesh() != nullptr) {
    section.fail("file",
                 fmt::format("the mesh is open ({} edges belong to one triangle only), so it has no inside; "
                             "close_holes = true would cap its holes",
                             shape.mesh()->open_edges()));
  }
  return shape;
}

void require_in_tank(const Section& section, const Shape& shape, const Box& tank, double spacing) {
  constexpr double dwarfing = 10;
  const Box bounds = shape.bounds();
  const double ratio = norm(bounds.size()) / norm(tank.size());
  const bool is_mesh = shape.mesh() != nullptr;
  // A flat sheet has bounds without volume.
  const bool outside = bounds.grown(1e-9 * norm(tank.size())).clipped(tank).empty();
  std::string problem;
  if (is_mesh && norm(bounds.size()) < 0.1 * spacing) problem = "is a mere speck in";
  if (outside) problem = "lies outside";
  if (is_mesh && ratio > dwarfing) problem = "dwarfs";
  if (problem.empty()) return;
  section.fail({}, fmt::format("spans {}, and so {} the tank, {}{}", text_of(bounds), problem, text_of(tank),
                               is_mesh ? "; " + scale_advice(section, ratio) : ""));
}

}  // namespace slosh
