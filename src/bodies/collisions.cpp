#include "bodies/collisions.hpp"

#include <algorithm>
#include <array>
#include <map>
#include <utility>

#include "geometry/tessellate.hpp"

namespace slosh {
namespace {

constexpr double points_across = 16;  ///< along a solid's diagonal
constexpr int most_rounds = 100;
constexpr double settled =
    1e-8;  ///< spacings a step, by which a round must change some touch to be followed by another
constexpr double recovery = 0.2;     ///< of an overlap, undone each step
constexpr double sheet_skin = 0.25;  ///< spacings; a sheet has no inside to push a body back out of

/// One point in each cell that the surface passes: the outermost, so that corners are among them.
std::vector<Vec3d> surface_points(const Shape& shape) {
  const Surface surface = tessellate(shape, {});
  const Vec3d middle = shape.bounds().center();
  const double cell = norm(shape.bounds().size()) / points_across;
  std::map<std::array<double, 3>, Vec3d> outermost;
  for (const Surface::Face& face : surface.faces) {
    for (const Vec3d& p : points_on(surface.triangle(face), cell)) {
      const Vec3d place = (p - middle) / cell;
      Vec3d& kept = outermost.try_emplace({std::floor(place.x), std::floor(place.y), std::floor(place.z)}, p)
                        .first->second;
      if (norm(p - middle) > norm(kept - middle)) kept = p;
    }
  }
  std::vector<Vec3d> points;
  points.reserve(outermost.size());
  for (const auto& [place, point] : outermost) points.push_back(point);
  return points;
}

bool is_ball(const Solid& solid) { return solid.shape.kind() == ShapeKind::sphere && !solid.container; }

}  // namespace

struct Collisions::Touch {
  Mover* pushed;
  Mover* other;
  Vec3d point;         ///< on `pushed`
  Vec3d other_point;   ///< the same, or its periodic image
  Vec3d normal;        ///< from `other` to `pushed`
  double least_speed;  ///< along the normal
  double friction;
  double impulse = 0;
  Vec3d grip = {};  ///< the impulse of friction

  Vec3d slip() const { return pushed->velocity_at(point) - other->velocity_at(other_point); }

  /// The change of speed along the unit `direction` that a unit impulse along it makes.
  double give(const Vec3d& direction) const {
    const auto of = [&](const Mover& mover, const Vec3d& at) {
      const Vec3d arm = cross(at - mover.center, direction);
      return dot(direction, mover.mobility * direction) + dot(arm, mover.turn_mobility * arm);
    };
    return of(*pushed, point) + of(*other, other_point);
  }

  void strike(const Vec3d& blow) const {
    const auto on = [](Mover& mover, const Vec3d& at, const Vec3d& by) {
      mover.velocity += mover.mobility * by;
      mover.spin += mover.turn_mobility * cross(at - mover.center, by);
    };
    on(*pushed, point, blow);
    on(*other, other_point, -blow);
  }

  /// One round of projected Gauss-Seidel. Gives about how much it has changed the slip.
  double relax() {
    const double along_normal = give(normal);
    const double more = std::max((least_speed - dot(slip(), normal)) / along_normal, -impulse);
    if (more == 0 && impulse == 0) return 0;
    impulse += more;
    strike(normal * more);

    const Vec3d relative = slip();
    const Vec3d sliding = relative - normal * dot(relative, normal);
    Vec3d wanted = norm(sliding) > 1e-100 ? grip - sliding / give(sliding / norm(sliding)) : grip;
    if (norm(wanted) > friction * impulse) wanted = wanted * (friction * impulse / norm(wanted));
    strike(wanted - grip);
    return (std::abs(more) + norm(std::exchange(grip, wanted) - wanted)) * along_normal;
  }
};

/// Gathers the places that could touch within one step.
class Collisions::Search {
 public:
  Search(const Collisions& collisions, std::span<Mover> movers, double dt)
      : scene_(*collisions.scene_), points_(collisions.points_), movers_(movers), dt_(dt) {}

  std::vector<Touch> touches;

  /// All that a solid could touch within the step, in the tank's frame.
  Box reach_of(std::size_t index) const {
    const Solid& solid = scene_.solids[index];
    if (solid.is_endless()) return Box::everything();
    const Pose to_tank = movers_.back().pose.inverse() * movers_[index].pose;
    return to_tank(solid.shape.bounds()).grown(widest_gap(top_speed(index) + tank_speed()));
  }

  void against_tank(std::size_t body) {
    Mover& tank = movers_.back();
    const Pose to_tank = tank.pose.inverse() * movers_[body].pose;
    const double friction = friction_of(body, body);
    const double reach = widest_gap(top_speed(body) + tank_speed());
    balls_of(body, true, [&](const Vec3d& center, double radius) {
      scene_.basin.walls(to_tank(center), [&](const Facing& wall) {
        if (wall.distance < radius + reach)
          add(movers_[body], tank, movers_[body].pose(center), radius, wall, {}, friction);
      });
    });
    keep_outermost();
  }

  /// The points of `first` against the distance of `second`.
  void between(std::size_t first, std::size_t second) {
    const Solid& solid = scene_.solids[second];
    // A ball's own test, from its centre, is exact against what is convex.
    if (is_ball(solid) && !is_ball(scene_.solids[first]) && scene_.solids[first].shape.mesh() == nullptr)
      return;
    Mover& mover = movers_[first];
    Mover& other = movers_[second];
    const Rotation& tank = movers_.back().pose.rotation;
    const Vec3d periods = solid.is_endless()
                              ? Vec3d{}
                              : tank(scene_.basin.periods_in(tank.inverse()(mover.center - other.center)));
    const Pose to_other = other.pose.inverse() * Pose{{}, -periods} * mover.pose;
    const double gap = widest_gap(top_speed(first) + top_speed(second));
    const double reach = gap + scene_.basin.spacing / 2;
    const Box zone = solid.is_endless() ? Box::everything() : solid.shape.bounds().grown(reach);
    if (points_[first].empty() || to_other(scene_.solids[first].shape.bounds()).clipped(zone).empty()) return;

    const double friction = friction_of(first, second);
    const double skin = solid.is_sheet() ? sheet_skin * scene_.basin.spacing : 0;
    balls_of(first, solid.shape.mesh() == nullptr && !solid.container,
             [&](const Vec3d& center, double radius) {
               if (!zone.grown(radius).contains(to_other(center))) return;
               const Facing facing = solid.nearest(to_other(center), radius + reach);
               if (facing.normal == Vec3d{} || (!solid.is_endless() && facing.distance > radius + skin + gap))
                 return;
               add(mover, other, mover.pose(center), radius + skin, facing, periods, friction);
             });
    keep_outermost();
  }

 private:
  /// A flat face touches at many points, of which those at the rim hold it as well, and converge far sooner.
  /// Among touches that face one way, this keeps the deepest and the farthest in each of 26 directions.
  void keep_outermost() {
    constexpr double worth_of_depth = 10;
    using Best = std::array<std::pair<double, std::size_t>, 27>;  // a score and a touch, for each direction
    std::map<std::array<long, 3>, Best> ways;
    for (std::size_t index = 0; index < found_.size(); ++index) {
      const Touch& touch = found_[index];
      const Vec3d way = 2 * touch.normal;
      const auto [entry, is_new] =
          ways.try_emplace({std::lround(way.x), std::lround(way.y), std::lround(way.z)});
      const double depth = worth_of_depth * dt_ * touch.least_speed;
      for (int k = 0; k < 27; ++k) {
        const double score =
            dot(Vec3<int>{k % 3 - 1, k / 3 % 3 - 1, k / 9 - 1}.as<double>(), touch.point) + depth;
        if (is_new || score >= entry->second[k].first) entry->second[k] = {score, index};
      }
    }
    std::vector<bool> chosen(found_.size());
    for (const auto& [way, best] : ways) {
      for (const auto& [score, index] : best) chosen[index] = true;
    }
    for (std::size_t index = 0; index < found_.size(); ++index) {
      if (chosen[index]) touches.push_back(found_[index]);
    }
    found_.clear();
  }

  /// Calls `visit(center, radius)`: once for a ball that may be `exact`, otherwise for each point.
  template <class Visit>
  void balls_of(std::size_t index, bool exact, const Visit& visit) const {
    const Solid& solid = scene_.solids[index];
    if (is_ball(solid)) visit(solid.shape.pose().shift, solid.shape.primitive().half_size.x);
    if (is_ball(solid) && exact) return;
    for (const Vec3d& point : points_[index]) visit(point, 0.0);
  }

  /// That counts as a touch, between things that pass each other at `speed`.
  double widest_gap(double speed) const { return 0.5 * scene_.basin.spacing + 2 * dt_ * speed; }

  double tank_speed() const {
    return norm(movers_.back().velocity) + norm(movers_.back().spin) * norm(scene_.basin.box.size());
  }

  double top_speed(std::size_t index) const {
    const Solid& solid = scene_.solids[index];
    if (solid.is_endless()) return 0;
    const Box bounds = solid.shape.bounds();
    return norm(movers_[index].velocity) +
           norm(movers_[index].spin) * (norm(bounds.center() - solid.center) + norm(bounds.size()) / 2);
  }

  double friction_of(std::size_t first, std::size_t second) const {
    const auto own = [](const Solid& solid) { return solid.body ? solid.body->friction : HUGE_VAL; };
    return std::min(own(scene_.solids[first]), own(scene_.solids[second]));
  }

  /// `facing` is in the frame of `other`.
  void add(Mover& pushed, Mover& other, const Vec3d& center, double radius, const Facing& facing,
           const Vec3d& periods, double friction) {
    const Vec3d normal = other.pose.rotation(facing.normal);
    const Vec3d point = center - normal * radius;
    const double gap = facing.distance - radius;
    const double least_speed = gap > 0 ? std::min(scene_.basin.clearance - gap, 0.0) / dt_
                                       : recovery * std::min(-gap, 0.1 * scene_.basin.spacing) / dt_;
    const Touch touch{&pushed, &other, point, point - periods, normal, least_speed, friction};
    if (gap < widest_gap(norm(touch.slip()))) found_.push_back(touch);
  }

  const SolidsScene& scene_;
  const std::vector<std::vector<Vec3d>>& points_;
  std::span<Mover> movers_;
  double dt_;
  std::vector<Touch> found_;  ///< between the present pair
};

Collisions::Collisions(const SolidsScene& scene) : scene_(&scene), points_(scene.solids.size()) {
  if (!scene.anything_floats()) return;
  for (std::size_t index = 0; index < points_.size(); ++index) {
    if (!scene.solids[index].is_endless()) points_[index] = surface_points(scene.solids[index].shape);
  }
}

void Collisions::resolve(std::span<Mover> movers, double dt) const {
  const std::vector<Solid>& solids = scene_->solids;
  Search search(*this, movers, dt);
  std::vector<Box> reaches(solids.size());
  for (std::size_t index = 0; index < solids.size(); ++index) reaches[index] = search.reach_of(index);
  const Basin& basin = scene_->basin;
  const IndexedBoxes index(reaches, basin.box, basin.periodic);
  for (std::size_t body = 0; body < solids.size(); ++body) {
    if (!solids[body].body) continue;
    if (!basin.box.contains(reaches[body].min) || !basin.box.contains(reaches[body].max))
      search.against_tank(body);
    index.view().for_each(reaches[body], [&](std::size_t other) {
      if (other != body) search.between(body, other);
      if (!solids[other].body) search.between(other, body);
    });
  }
  for (int round = 0; round < most_rounds; ++round) {
    double change = 0;
    for (Touch& touch : search.touches) change = std::max(change, touch.relax());
    if (change * dt < settled * basin.spacing) break;
    // Sweeping both ways keeps the order from leaning on a stack.
    std::ranges::reverse(search.touches);
  }
}

}  // namespace slosh
