#include "app/body_report.hpp"

#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "app/text.hpp"
#include "bodies/hydrostatics.hpp"

namespace slosh {
namespace {

/// With what is mere rounding beside `scale` as zero.
double tidied(double value, double scale) { return std::abs(value) < 1e-9 * scale ? 0 : value; }

std::string inertia_text(const Matrix& inertia) {
  std::string text =
      fmt::format("{:.4g}, {:.4g} and {:.4g} kg m^2 about x, y and z", inertia.x.x, inertia.y.y, inertia.z.z);
  const Vec3d products{inertia.x.y, inertia.x.z, inertia.y.z};
  if (norm(products) > 1e-3 * inertia.trace())
    text += fmt::format("; xy {:.3g}, xz {:.3g}, yz {:.3g}", products.x, products.y, products.z);
  return text;
}

std::string stability_text(const Hydrostatics& afloat, double size) {
  std::vector<std::string> parts;
  for (const auto& [height, turn] :
       {std::pair{afloat.roll_metacentric_height, "roll"}, {afloat.pitch_metacentric_height, "pitch"}}) {
    if (height)
      parts.push_back(fmt::format("{:.3g} m in {}{}", tidied(*height, size), turn,
                                  *height < -1e-3 * size ? " (unstable)" : ""));
  }
  return parts.empty() ? "none: it cannot tilt" : fmt::format("{}", fmt::join(parts, ", "));
}

}  // namespace

void print_body(const Basin& basin, const Solid& solid) {
  const FreeBody& body = solid.body.value();
  const double size = norm(solid.shape.bounds().size());
  const Vec3d& center = solid.center;
  print_labelled("free body", solid.name);
  print_labelled("  mass", fmt::format("{:.4g} kg, in {:.4g} m^3", body.mass, body.volume));
  print_labelled("  centre of mass",
                 point_text({tidied(center.x, size), tidied(center.y, size), tidied(center.z, size)}));
  print_labelled("  inertia", inertia_text(body.inertia));
  const std::optional<Hydrostatics> afloat = hydrostatics(basin, solid);
  if (!afloat) return;
  print_labelled("  displacement",
                 fmt::format("{:.4g} kg, or {:.4g} m^3, {}", afloat->displaced_volume * basin.density,
                             afloat->displaced_volume,
                             afloat->floats ? fmt::format("at a draught of {:.3g} m", afloat->draught)
                                            : "wholly submerged: it does not float"));
  print_labelled("  metacentric height", stability_text(*afloat, size));
}

nlohmann::ordered_json vector_json(const Vec3d& vector) { return {vector.x, vector.y, vector.z}; }

nlohmann::ordered_json body_json(const Basin& basin, const Solid& solid) {
  using Json = nlohmann::ordered_json;
  const FreeBody& body = solid.body.value();
  Json json{
      {"name", solid.name},
      {"mass", body.mass},
      {"volume", body.volume},
      {"center_of_mass", vector_json(solid.center)},
      {"inertia", {vector_json(body.inertia.x), vector_json(body.inertia.y), vector_json(body.inertia.z)}}};
  if (const std::optional<Hydrostatics> afloat = hydrostatics(basin, solid)) {
    const auto or_null = [](const std::optional<double>& value) { return value ? Json(*value) : Json(); };
    json["floats"] = afloat->floats;
    json["displacement"] = afloat->displaced_volume * basin.density;
    json["displaced_volume"] = afloat->displaced_volume;
    json["draught"] = afloat->draught;
    json["center_of_buoyancy"] = vector_json(afloat->center_of_buoyancy);
    json["metacentric_height"] = {{"roll", or_null(afloat->roll_metacentric_height)},
                                  {"pitch", or_null(afloat->pitch_metacentric_height)}};
  }
  return json;
}

}  // namespace slosh
