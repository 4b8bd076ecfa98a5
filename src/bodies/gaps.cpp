// A ball grows from a point of a surface until it touches again. If it does so on its far side, it is in a
// gap.

#include "bodies/gaps.hpp"

#include <algorithm>
#include <map>
#include <tuple>

#include "geometry/tessellate.hpp"

namespace slosh {
namespace {

struct Obstruction {
  Facing facing;
  int solid = Gap::tank;
};

/// The nearest surface that cuts into a ball.
std::optional<Obstruction> obstruction_in(const SolidsScene& scene, const Vec3d& center, double radius) {
  std::optional<Obstruction> nearest;
  const auto offer = [&](int solid, const Facing& facing) {
    if (facing.distance < (nearest ? nearest->facing.distance : 0.9999 * radius)) nearest = {facing, solid};
  };
  scene.basin.walls(center, [&](const Facing& wall) { offer(Gap::tank, wall); });
  scene.for_each_near(center, radius, [&](int solid, const Vec3d& local) {
    const Facing facing = scene.solids[solid].nearest(local, radius);
    if (!scene.solids[solid].body)
      offer(solid, {scene.solids[solid].motion.start().rotation(facing.normal), facing.distance});
  });
  return nearest;
}

bool is_round(const Solid& solid) {
  return solid.shape.kind() == ShapeKind::sphere || solid.shape.kind() == ShapeKind::cylinder;
}

/// The point of a solid's surface that is nearest to `point`, and its normal, in the tank's frame.
std::pair<Vec3d, Vec3d> foot_of(const Solid& solid, const Vec3d& point) {
  const Pose& pose = solid.motion.start();
  const Facing facing = solid.nearest(pose.undo(point));
  return {point - pose.rotation(facing.normal) * facing.distance, pose.rotation(facing.normal)};
}

std::optional<Gap> gap_from(const SolidsScene& scene, int solid, Vec3d point, Vec3d direction,
                            double widest) {
  constexpr double touching = 0.05;  // spacings
  const auto obstruction = [&](double radius) {
    return obstruction_in(scene, point + direction * radius, radius);
  };
  // A round solid is narrowest at one place, which its samples miss. So they move towards what they meet.
  for (int tries = is_round(scene.solids[solid]) ? 4 : 1; tries > 0; --tries) {
    double small = touching * scene.basin.spacing / 2;
    double large = widest / 2;
    if (obstruction(small) || !obstruction(large)) break;
    while (large - small > 2e-4 * large)
      (obstruction((small + large) / 2) ? large : small) = (small + large) / 2;

    // The facets of a round hole may be far from parallel. Between two solids that would be a wedge.
    const Obstruction far = obstruction(large).value();
    const double skew = (far.solid == solid ? 15 : 6) * radians_per_degree;
    if (dot(far.facing.normal, direction) < -std::cos(skew))
      return Gap{solid, far.solid, small + large, point + direction * small};
    std::tie(point, direction) =
        foot_of(scene.solids[solid], point + (direction - far.facing.normal) * small);
  }
  return {};
}

/// Calls `visit(point, direction)` out of some faces, and out over their edges, for the slots of thin plates.
template <class Visit>
void for_each_way_out(const Solid& solid, const Box& tank, std::size_t most_faces, const Visit& visit) {
  const Pose& pose = solid.motion.start();
  const std::vector<Triangle> faces = triangles_within(solid.shape, pose.inverse()(tank));
  const auto offer = [&](const Vec3d& point, const Vec3d& way) {
    visit(pose(point), pose.rotation(way / norm(way)));
  };
  for (std::size_t k = 0; k < faces.size(); k += faces.size() / most_faces + 1) {
    const Triangle& t = faces[k];
    if (is_round(solid)) {
      std::apply(visit, foot_of(solid, pose(t.center())));
      continue;
    }
    if (!solid.container) offer(t.center(), t.span());
    if (solid.container || solid.is_sheet()) offer(t.center(), -t.span());
    for (const auto& [from, to] : {std::pair{t.a, t.b}, {t.b, t.c}, {t.c, t.a}})
      offer((from + to) / 2, cross(to - from, t.span()));
  }
}

}  // namespace

std::vector<Gap> find_gaps(const SolidsScene& scene, double widest,
                           const std::function<bool(const Vec3d&)>& matters) {
  constexpr std::size_t most_faces = 30'000;  // of all solids together
  std::map<std::pair<int, int>, Gap> narrowest;
  for (int solid = 0; solid < std::ssize(scene.solids); ++solid) {
    if (scene.solids[solid].body) continue;
    for_each_way_out(scene.solids[solid], scene.basin.box, most_faces / scene.solids.size(),
                     [&](const Vec3d& point, const Vec3d& direction) {
                       const std::optional<Gap> gap = gap_from(scene, solid, point, direction, widest);
                       if (!gap || !matters(gap->at)) return;
                       Gap& kept =
                           narrowest.try_emplace(std::minmax(gap->first, gap->second), *gap).first->second;
                       if (gap->width < 0.999 * kept.width) kept = *gap;
                     });
  }
  std::vector<Gap> gaps;
  for (const auto& [pair, gap] : narrowest) gaps.push_back(gap);
  std::ranges::stable_sort(gaps, {}, &Gap::width);
  return gaps;
}

}  // namespace slosh
