#include "bodies/hydrostatics.hpp"

#include "geometry/lines.hpp"
#include "geometry/tessellate.hpp"

namespace slosh {
namespace {

/// An upright column that liquid is kept out of, in the frame of a LineBundle.
struct Column {
  Vec3d foot;
  double top = 0;
};

/// A body as upright columns.
class Columns {
 public:
  Columns(const Basin& basin, const Solid& solid)
      : period_(basin.period_round(solid.start_middle())),
        mesh_{solid.shape.mesh() != nullptr ? solid.shape : Shape::of(tessellate(solid.shape, {})),
              {},
              period_,
              0,
              basin.down()},
        lines_(mesh_.bounds().clipped(period_), basin.up(), 64) {
    const Vec3d size = mesh_.bounds().clipped(period_).size();
    mesh_.spacing = std::min({size.x, size.y, size.z}) / 16;
    lines_.for_each([&](const Vec3d& point) { cut(point, basin.up()); });
  }

  const LineBundle& lines() const { return lines_; }
  const std::vector<Column>& material() const { return material_; }

  /// The heights of its lowest and highest points. Columns may miss a thin wall.
  std::pair<double, double> extent() const {
    const auto height = [&](const Vec3d& vertex) { return lines_.frame().undo(vertex).z; };
    const auto [lowest, highest] = std::ranges::minmax(mesh_.shape.mesh()->surface().vertices, {}, height);
    return {height(lowest), height(highest)};
  }

  /// Those that a hull keeps dry in liquid up to `level`.
  std::vector<Column> dry_below(double level) const {
    const Pose& frame = lines_.frame();
    const auto dry = find_dry_side(mesh_, Mobility::free, Box::everything(),
                                   [&](const Vec3d& point) { return frame.undo(point).z < level; });
    std::vector<Column> columns;
    for (Column gap : gaps_) {
      gap.top = std::min(gap.top, level);
      if (dry && gap.top > gap.foot.z &&
          dry->region.contains(frame(Vec3d{gap.foot.x, gap.foot.y, (gap.foot.z + gap.top) / 2})))
        columns.push_back(gap);
    }
    return columns;
  }

 private:
  void cut(const Vec3d& point, const Vec3d& up) {
    const auto [enter, leave] = passage_through(period_, point, up);
    const auto crossings = mesh_.shape.mesh()->crossings(point, up);
    int winding = 0;
    for (std::size_t k = 0; k < crossings.size(); ++k) {
      winding += crossings[k].turn;
      const bool is_last = k + 1 == crossings.size();
      Column column{lines_.frame().undo(point), std::min(is_last ? HUGE_VAL : crossings[k + 1].at, leave)};
      column.foot.z = std::max(crossings[k].at, enter);
      if (column.top > column.foot.z) (winding == 0 || is_last ? gaps_ : material_).push_back(column);
    }
  }

  Box period_;
  PlacedMesh mesh_;
  LineBundle lines_;
  std::vector<Column> material_, gaps_;
};

double length_below(const std::vector<Column>& columns, double level) {
  double sum = 0;
  for (const Column& column : columns) sum += std::max(std::min(column.top, level) - column.foot.z, 0.0);
  return sum;
}

/// m^2: the mean of the squares of x and y over the waterplane, from its centroid, times its count of
/// columns.
Vec3d waterplane_spread(const std::vector<Column>& columns, double level, const Vec3d& cell) {
  const auto squares = [](const Vec3d& a) { return Vec3d{a.x * a.x, a.y * a.y, 0}; };
  double count = 0;
  Vec3d first;
  Vec3d second;
  for (const Column& column : columns) {
    if (column.foot.z >= level || column.top < level) continue;
    count += 1;
    first += column.foot;
    second += squares(column.foot) + squares(cell) / 12;
  }
  return count > 0 ? second - squares(first) / count : Vec3d{};
}

}  // namespace

std::optional<Hydrostatics> hydrostatics(const Basin& basin, const Solid& solid) {
  constexpr int levels = 16;  // at which a hull is tried for being dry
  if (basin.gravity == Vec3d{}) return {};
  const FreeBody& body = solid.body.value();
  const Columns cut(basin, solid);
  if (cut.material().empty()) return {};
  const Vec3d cell = cut.lines().cell();
  const auto [keel, top] = cut.extent();
  const double height = top - keel;
  const double needed = body.mass / basin.density;

  // The section that gives the true volume corrects for the columns' ragged outline.
  const double fitted = body.volume / length_below(cut.material(), HUGE_VAL);

  Hydrostatics result;
  std::vector<Column> columns;
  double section = 0;
  double level = 0;
  for (int k = 1; k <= levels + 1 && !result.floats; ++k) {
    level = keel + height * k / levels;
    columns = solid.shape.mesh() != nullptr && !solid.flooded ? cut.dry_below(level) : std::vector<Column>{};
    const bool is_submerged = k > levels;
    const bool is_fitted =
        columns.empty() && (is_submerged || std::abs(fitted / (cell.x * cell.y) - 1) < 0.05);
    section = is_fitted ? fitted : cell.x * cell.y;
    columns.insert(columns.end(), cut.material().begin(), cut.material().end());
    result.floats = section * length_below(columns, level) > needed * (1 + 1e-9);
  }
  double low = keel;
  for (int round = 0; round < 40 && result.floats; ++round) {
    const double middle = (low + level) / 2;
    (section * length_below(columns, middle) < needed ? low : level) = middle;
  }

  const double length = length_below(columns, level);
  Vec3d buoyancy;
  for (const Column& column : columns) {
    const double wet = std::max(std::min(column.top, level) - column.foot.z, 0.0);
    buoyancy += (column.foot + Vec3d{0, 0, wet / 2}) * (wet / length);
  }
  const Pose& frame = cut.lines().frame();
  result.displaced_volume = section * length;
  result.draught = std::min(level - keel, height);
  result.center_of_buoyancy = frame(buoyancy);

  const Vec3d radii = waterplane_spread(columns, level, cell) / length;
  const double above_mass = buoyancy.z - frame.undo(solid.center).z;
  const auto may_turn = [&](const Vec3d& axis) { return norm(body.free_turns * frame.rotation(axis)) > 0.5; };
  if (may_turn({1, 0, 0})) result.roll_metacentric_height = above_mass + radii.y;
  if (may_turn({0, 1, 0})) result.pitch_metacentric_height = above_mass + radii.x;
  return result;
}

}  // namespace slosh
