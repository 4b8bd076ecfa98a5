#include "render/picture.hpp"

#include <algorithm>

#include "bodies/solid.hpp"

namespace slosh {
namespace {

std::vector<Quantity> quantities(const Forecast& forecast) {
  std::vector<Quantity> all{{"speed", "velocity"}};
  for (int axis = 0; axis < 3; ++axis) {
    all.push_back({std::string("velocity_") + "xyz"[axis], "velocity", Quantity::Kind::component, axis});
  }
  if (forecast.rest_density > 0) all.push_back({"density_error", "density", Quantity::Kind::density_error});
  for (const std::string& field : forecast.fields) {
    if (field != "id") all.push_back({field, field});
  }
  all.push_back({"id", "id"});
  return all;
}

/// Reads `view` and `color`, whose defaults depend on each other.
void read_view(const Section& section, const Forecast& forecast, Picture& picture) {
  const std::vector<Quantity> offered = quantities(forecast);
  std::vector<std::string> names{"auto"};
  for (const Quantity& quantity : offered) names.push_back(quantity.name);
  const int color = section.choice("color", names, std::optional(0));
  picture.color = offered[std::max(color - 1, 0)];

  const bool liquid = forecast.spacing > 0;
  const View fitting = !liquid ? View::glow : color == 0 ? View::volume : View::particles;
  const int view = section.choice("view", {"auto", "volume", "particles", "glow"}, std::optional(0));
  picture.view = view == 0 ? fitting : static_cast<View>(view - 1);
  if (picture.view != View::volume) return;
  if (!liquid) section.fail("view", R"(a volume needs a liquid; use "glow" or "particles")");
  if (color != 0) section.fail("color", R"(a volume has the colour of water; set view = "particles")");
}

/// The published figures suit a tank that is 4 m wide. Scaled, they make any tank look like that one.
Vec3d default_absorption(const Box& box) {
  return Vec3d{0.45, 0.029, 0.018} * (4 / std::min(box.size().x, box.size().y));
}

}  // namespace

Box SceneInfo::box() const {
  if (solids) return solids->basin.box;
  const double size = norm(forecast.bounds.size());
  return forecast.bounds.grown(size > 0 ? 0.02 * size : 1);  // bodies may lie in a plane, or at one point
}

Box SceneInfo::swept_box() const {
  Box swept = box();
  if (!solids || !solids->tank_motion.moves()) return swept;
  constexpr int moments = 997;  // a prime, so as not to fall in step with a period
  for (int k = 1; k <= moments; ++k)
    swept = swept.joined(solids->tank_motion.at(duration * k / moments)(box()));
  return swept;
}

std::vector<std::string> Picture::fields() const {
  if (view == View::volume || color.field == "id") return {};
  return {color.field};
}

Picture read_picture(const Section& root, const SceneInfo& scene_info) {
  const Section section = root.section("picture");
  Picture picture;
  read_view(section, scene_info.forecast, picture);
  constexpr Range pixels{16, 8192};
  picture.width = static_cast<int>(section.integer("width", pixels, picture.width));
  picture.height = static_cast<int>(section.integer("height", pixels, picture.height));
  picture.labels = section.flag("labels", true);
  picture.dark = picture.view == View::glow || !scene_info.solids;

  // A tank that is a thin slice is seen from nearly straight ahead, and any tank from its long side.
  const Vec3d size = scene_info.box().size();
  const bool slice = scene_info.solids && std::min(size.x, size.y) < 0.15 * size.z;
  picture.azimuth =
      section.number("azimuth", {-360, 360}, (size.y > 1.5 * size.x ? 90 : 0) - (slice ? 8 : 26));
  picture.elevation = section.number("elevation", {-90, 90}, !scene_info.solids ? 50 : slice ? 8 : 22);
  picture.field_of_view = section.number("field_of_view", {1, 90}, 24);
  picture.zoom = section.number("zoom", {0.01, 1000}, 1);
  if (section.has("look_at")) picture.look_at = section.vector("look_at");

  if (section.has("color_min")) picture.color_min = section.number("color_min", any_number);
  if (section.has("color_max")) {
    picture.color_max = section.number("color_max", {picture.color_min.value_or(-HUGE_VAL), HUGE_VAL, true});
  }
  if (scene_info.forecast.spacing > 0) {
    picture.absorption = section.vector("absorption", default_absorption(scene_info.box()));
    if (lesser(picture.absorption, Vec3d{}) != Vec3d{}) section.fail("absorption", "must not be negative");
    picture.haze = section.number("haze", not_negative, 1.25);
  }
  return picture;
}

}  // namespace slosh
