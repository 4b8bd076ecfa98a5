#include <fmt/format.h>

#include <algorithm>

#include "bodies/containers.hpp"
#include "bodies/solid.hpp"
#include "bodies/wave_maker.hpp"
#include "geometry/moments.hpp"
#include "geometry/parts.hpp"
#include "scene/spelling.hpp"

namespace slosh {
namespace {

constexpr std::size_t most_solids = 1000;
constexpr double most_skin = 0.5;  // spacings

/// A closed mesh without its voids, if it has any.
std::optional<Surface> without_voids(const Shape& shape) {
  if (shape.mesh() == nullptr || shape.mesh()->open_edges() > 0) return {};
  const Surface& surface = shape.mesh()->surface();
  Surface filled{surface.vertices, {}};
  for (const std::vector<unsigned>& part : surface.parts()) {
    if (signed_volume(surface, part) < 0) continue;
    for (const unsigned face : part) filled.faces.push_back(surface.faces[face]);
  }
  if (filled.faces.empty() || filled.faces.size() == surface.faces.size()) return {};
  return filled;
}

void read_free_body(const Section& section, const Basin& basin, const VolumeMoments& uniform, Solid& solid) {
  const std::string key = section.has("mass") ? "mass" : "density";
  if (section.has("mass") && section.has("density")) section.fail(key, "give mass or density, not both");
  if (section.has("motion")) section.fail(key, "a solid either floats freely or follows a motion, not both");
  if (solid.is_endless()) section.fail(key, "a plane or a container is endless, and cannot float");
  if (solid.shape.volume() == 0)
    section.fail(key, "the mesh is open, so it has no volume; close_holes = true would cap its holes");

  if (norm(solid.shape.bounds().size()) > 100 * norm(basin.box.size()))
    section.fail(key, "this body is over 100 times as large as the tank; lengths are in metres");

  FreeBody body;
  if (!(uniform.volume > 0)) section.fail(key, "no part of this body lies within one period of its middle");
  body.volume = uniform.volume;
  body.share = std::min(uniform.volume / solid.shape.volume(), 1.0);
  body.mass = section.number(key, positive) * (key == "mass" ? body.share : body.volume);
  solid.center = section.has("center_of_mass") ? section.vector("center_of_mass") : uniform.centroid;
  body.inertia = uniform.inertia * body.mass;
  if (section.has("inertia")) {
    const Vec3d moments = section.vector("inertia");
    if (std::min({moments.x, moments.y, moments.z}) <= 0)
      section.fail("inertia", "must be above 0 about each axis");
    body.inertia = Matrix{{moments.x, 0, 0}, {0, moments.y, 0}, {0, 0, moments.z}} * body.share;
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

/// For a motion that has been read, and so is sound.
std::optional<PaddleWave> paddle_wave(const Section& motion, const Basin& basin) {
  const std::string kind = lower_case(motion.text("kind"));
  if (kind != "piston" && kind != "flap") return {};
  const WaveMaker maker{norm(basin.gravity), motion.number("depth", positive)};
  const double wavenumber = maker.wavenumber(2 * std::numbers::pi / motion.number("period", positive));
  return PaddleWave{motion.number("height", not_negative), 2 * std::numbers::pi / wavenumber, maker.depth};
}

Solid read_solid(const Section& section, const std::string& default_name, const Basin& basin,
                 double duration) {
  // A free body is weighed before it is simplified, which could change a thin wall's volume by much.
  const bool is_free = section.has("density") || section.has("mass");
  Solid solid{
      section.text("name", default_name), read_shape_or_sheet(section, is_free ? 0 : basin.spacing), {}};
  const Shape& shape = solid.shape;
  const bool is_plane = shape.kind() == ShapeKind::plane;
  solid.center = is_plane ? shape.pose().shift : shape.bounds().center();
  solid.container = section.flag("container", false);
  if (!solid.is_endless()) solid.thickness = mean_thickness(shape);
  const bool is_closed = !solid.is_endless() && !solid.is_sheet();
  const VolumeMoments uniform =
      is_closed ? volume_moments(shape, basin.period_round(solid.center)) : VolumeMoments{};
  if (uniform.volume > 0 && !without_voids(shape)) solid.displacement = {uniform.volume, uniform.centroid};

  if (is_free) {
    read_free_body(section, basin, uniform, solid);
    solid.shape = simplified(shape, basin.spacing);
  }
  MotionContext context{duration, basin.gravity, solid.center};
  if (is_plane) context.direction = shape.pose().rotation({0, 0, 1});
  solid.motion = read_motion(section, context);
  if (solid.motion.moves()) {
    solid.center = solid.motion.pivot();
    solid.wave = paddle_wave(section.section("motion"), basin);
  }

  // What moves may enter the tank later.
  const bool may_enter = solid.motion.moves() || solid.body;
  if (shape.mesh() != nullptr || !may_enter) {
    require_in_tank(section, shape, basin.box.grown(may_enter ? norm(basin.box.size()) : 0), basin.spacing);
  }
  if (shape.mesh() != nullptr) solid.flooded = section.flag("flooded", false);
  if (shape.mesh() != nullptr && solid.container) read_mesh_container(section, basin, solid);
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
                        : solid.motion.start()(solid.shape.bounds()).grown(most_skin * scene.basin.spacing));
  }
  return {boxes, scene.basin.box, scene.basin.periodic};
}

}  // namespace

void read_skin(const Section& section, const Basin& basin, bool wet_on_both_sides, Solid& solid) {
  const double missing = least_thickness * basin.spacing - solid.thickness;
  const bool needs_skin = wet_on_both_sides && missing > 1e-9 * basin.spacing;
  solid.skin = section.number("skin", {0, most_skin * basin.spacing}, needs_skin ? missing / 2 : 0);
  if (!solid.body || solid.skin == 0) return;
  // The ends of a body that just spans a period are not wet.
  const Box within = basin.period_round(solid.start_middle()).grown(-1e-6 * basin.spacing);
  solid.body->skin = {solid.shape, within, solid.center, solid.skin, basin.spacing, basin.density};
}

void displace_with_voids(const Basin& basin, Solid& solid) {
  std::optional<Surface> filled = without_voids(solid.shape);
  if (!filled || solid.container || solid.hold) return;
  const VolumeMoments moments =
      volume_moments(Shape::of(std::move(*filled)), basin.period_round(solid.shape.bounds().center()));
  if (moments.volume > 0) solid.displacement = {moments.volume, moments.centroid};
}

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
