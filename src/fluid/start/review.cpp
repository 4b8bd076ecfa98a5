#include "fluid/start/review.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "bodies/gaps.hpp"
#include "fluid/start/wave_loss.hpp"

namespace slosh {
namespace {

constexpr double resolved = 4;  // spacings, across a gap, up a wave or down a pool

class Reviewer {
 public:
  explicit Reviewer(const FluidScene& scene) : scene_(scene), solids_(scene.solids->solids) {}

  std::vector<Remark> remarks;

  void review_gaps() {
    double skin = 0;
    for (const Solid& solid : solids_) skin = std::max(skin, solid.skin);
    const auto may_be_wet = [&](const Vec3d& point) {
      return scene_.tank.box.contains(point) &&
             std::ranges::all_of(solids_,
                                 [&](const Solid& s) { return !s.hold || s.hold->contains(point); }) &&
             std::ranges::none_of(scene_.fills, [&](const Fill& fill) { return fill.is_dry_at(point); });
    };
    for (const Gap& gap : find_gaps(*scene_.solids, resolved * scene_.spacing + 2 * skin, may_be_wet)) {
      const bool at_tank = gap.second == Gap::tank;
      const double skins = solids_[gap.first].skin + (at_tank ? 0 : solids_[gap.second].skin);
      const double open = std::max(gap.width - skins, 0.0) / scene_.spacing;
      if (open > 0.99 * resolved || (at_tank && is_above_liquid(gap.at))) continue;
      const std::string& first = solids_[gap.first].name;
      const std::string second = at_tank ? "tank" : solids_[gap.second].name;
      const std::string text = fmt::format(
          "the gap {} near {} is too narrow for the spacing: {:.3g} m, or {:.2g} spacings{}. It will pass {} "
          "liquid; a spacing of {:.2g} m resolves it",
          first == second ? "in " + first
                          : fmt::format("between {} and {}", first, at_tank ? "the tank" : second),
          rounded_text(gap.at), gap.width, open, skins > 0 ? " between the skins" : "",
          open < 1.1 ? "almost no" : "too little",
          gap.width / (resolved + (skins > 0 ? least_thickness : 0)));
      remarks.push_back(
          {true, "gap", text, {first, second}, gap.at, {{"width", gap.width}, {"spacings", open}}});
    }
  }

  void review_solid(const Solid& solid) {
    if (solid.wave && solid.wave->height > 0) review_wave(solid, *solid.wave);
    if (solid.is_sheet()) review_sheet(solid);
    review_thickness(solid);
    review_rounding(solid.shape, "the mesh of " + solid.name, {solid.name});
    if (solid.hold && !solid.is_sheet()) {
      note("cavity", solid,
           fmt::format(
               "{} is a wall, and holds the liquid in its cavity; hollow = false would fill the mesh itself",
               solid.name));
    }
    if (solid.body && solid.body->share < 0.999) {
      note("wide-body", solid,
           fmt::format("{} is wider than the periodic tank, so {:.3g}% of it counts, and as much of its mass",
                       solid.name, 100 * solid.body->share));
    }
  }

  void review_fill(const Fill& fill, const std::string& name) {
    for (const Fill::Dry& dry : fill.dry) {
      const Solid& solid = solids_[dry.solid];
      note("dry", solid,
           fmt::format("{} puts no liquid {} {}; flooded = true on that solid would", name,
                       dry.is_ground ? "under" : "inside", solid.name));
    }
    if (fill.shape) review_rounding(*fill.shape, "the mesh of " + name, {});
  }

  void review_depth() {
    const Box liquid = liquid_.clipped(scene_.solids->room());
    const double depth = liquid.size()[scene_.solids->basin.down() / 2];
    const bool is_all_there_is =
        scene_.flow->emitters.empty() &&
        std::ranges::all_of(scene_.fills, [](const Fill& f) { return f.shape.has_value(); });
    if (liquid.empty() || !is_all_there_is || depth >= 0.99 * resolved * scene_.spacing) return;
    remarks.push_back(
        {true,
         "shallow",
         fmt::format("the liquid is {:.2g} spacings deep, too few for its pressure and its waves",
                     depth / scene_.spacing),
         {},
         {},
         {{"depth", depth}}});
  }

 private:
  void note(const std::string& kind, const Solid& solid, const std::string& text) {
    remarks.push_back({false, kind, text, {solid.name}});
  }

  bool is_above_liquid(const Vec3d& point) const {
    const Vec3d up = scene_.solids->basin.up();
    const double top = dot(liquid_.center(), up) + dot(liquid_.size(), greater(up, -up)) / 2;
    return scene_.gravity != Vec3d{} && scene_.flow->emitters.empty() && dot(point, up) > top;
  }

  /// To about a hundredth of the spacing.
  std::string rounded_text(const Vec3d& point) const {
    const double unit = std::pow(10, std::floor(std::log10(scene_.spacing)) - 1);
    const auto rounded = [&](double x) { return std::round(x / unit) * unit + 0.0; };
    return point_text({rounded(point.x), rounded(point.y), rounded(point.z)});
  }

  void review_wave(const Solid& solid, const PaddleWave& wave) {
    constexpr double notable_loss = 0.05;
    const double loss = expected_wave_loss(wave, scene_.spacing);
    const double spacings = wave.height / scene_.spacing;
    remarks.push_back(
        {spacings < 0.99 * resolved || loss > notable_loss,
         "wave",
         fmt::format(
             "the wave of {} is {:.3g} m long and {:.2g} spacings high, and will lose about {:.2g}% of its "
             "height in each wavelength",
             solid.name, wave.length, spacings, 100 * loss),
         {solid.name},
         {},
         {{"length", wave.length}, {"height", wave.height}, {"spacings", spacings}, {"loss", loss}}});
  }

  void review_sheet(const Solid& solid) {
    const Pose& pose = solid.motion.start();
    const auto height = [&](const Triangle& face) {
      return dot(pose(face.a + face.b), scene_.solids->basin.up());
    };
    const Triangle lowest = std::ranges::min(solid.shape.mesh()->surface().rim(), {}, height);
    const Vec3d at = pose((lowest.a + lowest.b) / 2);
    const std::size_t edges = solid.shape.mesh()->open_edges();
    // One that holds the liquid, or keeps it out, is open as a cup or terrain is.
    const auto is_its = [&](const Fill::Dry& dry) { return &solids_[dry.solid] == &solid; };
    const bool is_meant = solid.hold || std::ranges::any_of(scene_.fills, [&](const Fill& fill) {
                            return std::ranges::any_of(fill.dry, is_its);
                          });
    const std::string text = fmt::format(
        "the mesh of {} is open along {} edges, the lowest near {}{}", solid.name, edges, rounded_text(at),
        is_meant ? "" : ", so it is a sheet with no inside; close_holes = true would cap its holes");
    remarks.push_back({!is_meant, "open-mesh", text, {solid.name}, at, {{"open_edges", edges}}});
  }

  void review_thickness(const Solid& solid) {
    const double least = least_thickness * scene_.spacing;
    if (solid.skin > 0 && solid.thickness < least) {
      remarks.push_back(
          {true,
           "thin",
           fmt::format("{} is too thin for the spacing: {:.3g} m in the mean, or {:.2g} spacings. The "
                       "liquid meets it at a skin, {:.3g} m farther out",
                       solid.name, solid.thickness, solid.thickness / scene_.spacing, solid.skin),
           {solid.name},
           {},
           {{"thickness", solid.thickness}, {"skin", solid.skin}}});
    }
    if (solid.shape.mesh() == nullptr || solid.thickness < least || !std::isfinite(solid.thickness)) return;

    // A mesh that is thick in the mean may still have fins.
    constexpr std::size_t most_faces = 2000;
    const std::vector<Triangle>& faces = solid.shape.mesh()->triangles();
    const std::size_t stride = faces.size() / most_faces + 1;
    double area = 0;
    Triangle largest;
    for (std::size_t k = 0; k < faces.size(); k += stride) {
      const double span = norm(faces[k].span());
      if (span == 0 || solid.shape.contains(faces[k].center() - faces[k].span() * (least / span))) continue;
      area += static_cast<double>(stride) * span / 2;
      if (span > norm(largest.span())) largest = faces[k];
    }
    if (area < std::pow(resolved * scene_.spacing, 2)) return;
    const Vec3d at = solid.motion.start()(largest.center());
    remarks.push_back(
        {true,
         "thin",
         fmt::format("{} has parts too thin for the spacing, under {:.3g} m, as near {}. Liquid on "
                     "their two sides will not come fully to rest",
                     solid.name, least, rounded_text(at)),
         {solid.name},
         at,
         {{"area", area}}});
  }

  void review_rounding(const Shape& shape, const std::string& name, std::vector<std::string> solids) {
    constexpr double notable = 0.1;  // spacings
    if (shape.rounding < notable * scene_.spacing) return;
    remarks.push_back(
        {true,
         "rounded-mesh",
         fmt::format("{} was saved in single precision, far from the origin, so its vertices may be "
                     "{:.2g} m off; save it as text, or nearer to the origin",
                     name, shape.rounding),
         std::move(solids),
         {},
         {{"rounding", shape.rounding}}});
  }

  const FluidScene& scene_;
  const std::vector<Solid>& solids_;
  Box liquid_ = summarize(scene_.fills).bounds;
};

}  // namespace

std::vector<Remark> review(const FluidScene& scene) {
  Reviewer reviewer(scene);
  reviewer.review_gaps();
  for (const Solid& solid : scene.solids->solids) reviewer.review_solid(solid);
  for (std::size_t k = 0; k < scene.fills.size(); ++k)
    reviewer.review_fill(scene.fills[k], fmt::format("fluid.fill[{}]", k));
  if (scene.tank.exists() && scene.gravity != Vec3d{}) reviewer.review_depth();
  std::ranges::stable_sort(reviewer.remarks, std::greater(), &Remark::is_warning);
  return reviewer.remarks;
}

}  // namespace slosh
