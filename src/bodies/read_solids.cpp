#include <fmt/format.h>

#include <algorithm>

#include "bodies/solid.hpp"
#include "geometry/tessellate.hpp"

namespace slosh {
namespace {

constexpr std::size_t most_solids = 1000;

/// Of a uniform body of unit mass.
struct MassSpread {
  Vec3d center;
  Matrix inertia;
};

/// Sums the tetrahedra between each face and the middle.
MassSpread mass_spread(const Shape& shape) {
  const Surface surface = tessellate(shape, {});
  const Vec3d middle = shape.bounds().center();
  double volume = 0;
  Vec3d first_moment;
  Matrix second_moment;
  for (const Surface::Face& face : surface.faces) {
    const Triangle t = surface.triangle(face);
    const Vec3d sum = 3 * (t.center() - middle);
    const double part = dot(t.a - middle, t.span()) / 6;
    volume += part;
    first_moment += sum * (part / 4);
    for (const Vec3d& p : {t.a - middle, t.b - middle, t.c - middle, sum}) {
      second_moment = second_moment + Matrix::outer(p) * (part / 20);
    }
  }
  const Vec3d offset = first_moment / volume;
  const Matrix spread = second_moment * (1 / volume) - Matrix::outer(offset);
  return {shape.mesh() != nullptr ? middle + offset : middle, Matrix::scalar(spread.trace()) - spread};
}

void read_free_body(const Section& section, const Basin& basin, Solid& solid) {
  const std::string key = section.has("mass") ? "mass" : "density";
  if (section.has("mass") && section.has("density")) section.fail(key, "give mass or density, not both");
  if (section.has("motion")) section.fail(key, "a solid either floats freely or follows a motion, not both");
  if (solid.is_endless()) section.fail(key, "a plane or a container is endless, and cannot float");
  if (solid.shape.volume() == 0)
    section.fail(key, "the mesh is open, so it has no volume; close_holes = true would cap its holes");

  if (norm(solid.shape.bounds().size()) > 100 * norm(basin.box.size()))
    section.fail(key, "this body is over 100 times as large as the tank; lengths are in metres");

  FreeBody body;
  body.mass = section.number(key, positive) * (key == "mass" ? 1 : solid.shape.volume());
  const MassSpread spread = mass_spread(solid.shape);
  solid.center = section.has("center_of_mass") ? section.vector("center_of_mass") : spread.center;
  body.inertia = spread.inertia * body.mass;
  if (section.has("inertia")) {
    const Vec3d moments = section.vector("inertia");
    if (std::min({moments.x, moments.y, moments.z}) <= 0)
      section.fail("inertia", "must be above 0 about each axis");
    body.inertia = {{moments.x, 0, 0}, {0, moments.y, 0}, {0, 0, moments.z}};
  }
  body.velocity = section.vector("velocity", Vec3d{});
  body.spin = section.vector("spin", Vec3d{}) * radians_per_degree;
  body.friction = section.number("friction", not_negative, 0.5);
  for (int axis = 0; axis < 3; ++axis) {
    if (!basin.periodic[axis] || solid.shape.bounds().size()[axis] < basin.box.size()[axis] - basin.spacing)
      continue;
    Vec3d along;
    along[axis] = 1;
    body.free_turns = body.free_turns * Matrix::outer(along);
  }
  body.spin = body.free_turns * body.spin;
  solid.body = body;
}

/// Particles on the two sides of a thin solid would feel each other, on top of the solid, and never come to
/// rest.
double skin_for(const Shape& shape, double spacing) {
  constexpr double least_thickness = 0.6;  // spacings
  const double area = shape.mesh() != nullptr ? shape.mesh()->surface().area() : tessellate(shape, {}).area();
  return std::max(least_thickness * spacing - 2 * shape.volume() / area, 0.0) / 2;
}

Solid read_solid(const Section& section, const std::string& default_name, const Basin& basin,
                 double duration) {
  Solid solid{section.text("name", default_name), read_shape_or_sheet(section, basin.spacing), {}};
  const Shape& shape = solid.shape;
  const bool is_plane = shape.kind() == ShapeKind::plane;
  solid.center = is_plane ? shape.pose().shift : shape.bounds().center();
  solid.container = section.flag("container", false);
  solid.skin =
      section.number("skin", {0, basin.spacing / 2}, solid.is_endless() ? 0 : skin_for(shape, basin.spacing));

  if (section.has("density") || section.has("mass")) read_free_body(section, basin, solid);
  if (solid.container && solid.is_sheet()) {  // liquid may yet spill over its rim
    Surface closed = shape.mesh()->surface();
    closed.close_holes();
    solid.hold = Shape::of(std::move(closed));
    solid.container = false;
  }
  MotionContext context{duration, basin.gravity, solid.center};
  if (is_plane) context.direction = shape.pose().rotation({0, 0, 1});
  solid.motion = read_motion(section, context);
  if (solid.motion.moves()) solid.center = solid.motion.pivot();

  // What moves may enter the tank later.
  const bool may_enter = solid.motion.moves() || solid.body;
  if (shape.mesh() != nullptr || !may_enter) {
    require_in_tank(section, shape, basin.box.grown(may_enter ? norm(basin.box.size()) : 0), basin.spacing);
  }
  return solid;
}

Pace fastest_pace(const SolidsScene& scene) {
  const Basin& basin = scene.basin;
  Pace pace = scene.tank_motion.pace(basin.box);
  for (const Solid& solid : scene.solids) {
    const Box part = solid.shape.kind() == ShapeKind::plane
                         ? Box{solid.center, solid.center}.grown(basin.box.size().z / 2)
                         : solid.shape.bounds();
    const Pace own = solid.body ? Pace{norm(solid.body->velocity), 0} : solid.motion.pace(part);
    pace = {std::max(pace.speed, own.speed), std::max(pace.acceleration, own.acceleration)};
  }
  return pace;
}

IndexedBoxes index_starts(const SolidsScene& scene) {
  std::vector<Box> boxes;
  boxes.reserve(scene.solids.size());
  for (const Solid& solid : scene.solids) {
    boxes.push_back(solid.is_endless() || solid.hold
                        ? Box::everything()
                        : solid.motion.start()(solid.shape.bounds()).grown(solid.skin));
  }
  return {boxes, scene.basin.box, scene.basin.periodic};
}

}  // namespace

SolidsScene read_solids(const Section& root, const Basin& basin, double duration) {
  SolidsScene scene{
      basin, read_motion(root.section("tank"), {duration, basin.gravity, basin.box.center()}), {}, {}, {}};
  const std::vector<Section> sections = root.sections("solid");
  if (sections.size() > most_solids)
    root.fail("solid", fmt::format("at most {} solids are allowed", most_solids));
  for (const Section& section : sections) {
    Solid solid = read_solid(section, fmt::format("solid{}", scene.solids.size()), basin, duration);
    if (solid.name == "tank" || solid.name.starts_with("tank.") || scene.find(solid.name))
      section.fail("name", fmt::format("\"{}\" is taken", solid.name));
    scene.solids.push_back(std::move(solid));
  }
  scene.pace = fastest_pace(scene);
  scene.starts = index_starts(scene);
  return scene;
}

}  // namespace slosh
