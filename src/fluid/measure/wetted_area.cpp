#include "fluid/measure/wetted_area.hpp"

#include "domains/device/exact_sums.hpp"

namespace slosh {
namespace {

/// Sums over a solid's contacts, each weighted by its area in spacings^2. n is the normal, x the arm in
/// levers, and h = x . down. The rim of a free body is where it stands on something else, whose normal is m.
enum Slot {
  area = LoadSlots::wetted_area,
  at_surface,
  pressure,  ///< in the scene's scale
  depth,     ///< h
  rim_length,
  normal,
  normal_moment = normal + 3,       ///< x cross n
  deep_normal = normal_moment + 3,  ///< h n
  deep_moment = deep_normal + 3,    ///< h x cross n
  rim = deep_moment + 3,            ///< m
  /// Of a free body, the rim's pressure on the area that it encloses. Of any other solid with a skin, the
  /// weight of a coat of liquid one lever thick, less what the coat's rim rests on.
  uplift = rim + 3,
  uplift_moment = uplift + 3,
  gross = uplift_moment + 3,  ///< the size of the pressure's force along each axis
  gross_moment = gross + 3,   ///< and of each of those, its moment
  slot_end = gross_moment + 9
};
static_assert(slot_end <= LoadSlots::per_surface);

constexpr float units = 1 << 24;

/// In the tank's frame; zero without gravity.
Vec3d weight_of(const Liquid& liquid) {
  return liquid.bodies.tank_pose().rotation.inverse()(liquid.scene.gravity) * liquid.scene.density;
}

double pressure_scale(const FluidScene& scene) { return scene.density * std::pow(scene.scales.speed, 2); }

}  // namespace

void sum_wetted_area(const Liquid& liquid) {
  if (!liquid.has_solids() || !liquid.load_sums.view().is_open()) return;
  PackContacts* packs = liquid.contacts.data();
  const Vec3d* position = liquid.fields[FieldSet::position];
  const SolidPushes pushes = liquid.solid_pushes();
  const Vec3d weight = weight_of(liquid);
  const Vec3f down = (weight / (norm(weight) + 1e-300)).as<float>();
  const auto layer_weight =
      static_cast<float>(norm(weight) * liquid.scene.spacing / pressure_scale(liquid.scene));
  const auto per_pascal = static_cast<float>(1 / pressure_scale(liquid.scene));

  for_each_index(
      "sum_wetted_area", liquid.contact_count, KOKKOS_LAMBDA(int slot) {
        PackContacts& pack = packs[slot];
        pack.for_each([&](PackContacts::Plane& plane, int which, int row) {
          const int surface = plane.surface[which];
          const float a = lane(plane.area, which) * units;
          if (surface < face_count || a == 0) return;
          const Obstacle& obstacle = pushes.obstacles.all[surface - face_count];

          const int first = LoadSlots::of(surface);
          const Vec3f n = lane_of(plane.normal, which);
          const Vec3f x = pushes.arm(surface, position[row]) -
                          n * static_cast<float>(lane(plane.distance, which) /
                                                 (pushes.ticks_per_metre * obstacle.moment_origin.lever));
          const float h = dot(x, down);
          const float p = lane(plane.pressure, which) * per_pascal;
          const AccumulatorView& sums = pushes.accumulator;

          for (int axis = 0; axis < 3; ++axis) {
            Vec3f force;
            force[axis] = std::abs(a * p * n[axis]);
            sums.add(row, first + gross, force);
            sums.add(row, first + gross_moment + 3 * axis, cross(x, force));
          }
          if (obstacle.primitive.kind == ShapeKind::plane) return;
          sums.add(row, first + area, Vec3f{1, lane(pack.surface, which), p} * a);
          sums.add(row, first + depth, static_cast<std::int64_t>(a * h));
          sums.add(row, first + normal, n * a);
          sums.add(row, first + normal_moment, cross(x, n) * a);
          sums.add(row, first + deep_normal, n * (a * h));
          sums.add(row, first + deep_moment, cross(x, n) * (a * h));

          const auto add_to_coat = [&](const Vec3f& force) {
            if (obstacle.floats || obstacle.skin == 0) return;
            sums.add(row, first + uplift, force);
            sums.add(row, first + uplift_moment, cross(x, force));
          };
          add_to_coat(down * (a * layer_weight));

          for (int k = 0; k < pack.count; ++k) {
            PackContacts::Plane& other = pack.planes[k];
            if (lane(other.weight, which) == 0 || other.surface[which] == surface) continue;
            const Vec3f m = lane_of(other.normal, which);
            const float length = a * lane(other.area, which);
            // Each piece of the rim stands for the triangle between it and the body's middle.
            const Vec3f out = n - m * dot(n, m);
            const Vec3f lift = m * (0.5F * length * dot(x, out) * p);
            sums.add(row, first + rim_length, static_cast<std::int64_t>(length));
            add_to_coat(m * (length * lane(other.pressure, which) * per_pascal));
            if (!obstacle.floats) continue;
            sums.add(row, first + rim, m * length);
            sums.add(row, first + uplift, lift);
            sums.add(row, first + uplift_moment, cross(x, lift) * (2.0F / 3));
          }
        });
      });
}

void close_wetted_area(Load& load, int solid, const Liquid& liquid, std::span<const std::int64_t> totals) {
  const std::size_t first = LoadSlots::of(face_count + solid);
  const auto number = [&](int slot) { return static_cast<double>(totals[first + slot]) / units; };
  const auto vector = [&](int slot) { return vector_at(totals, first + slot) / units; };
  const double wetted = number(area);
  if (wetted == 0) return;
  const FluidScene& scene = liquid.scene;
  const Solid& shape = scene.solids->solids[solid];
  const double lever = liquid.obstacles[solid].moment_origin.lever;
  const double face = scene.spacing * scene.spacing;

  // Water gets under any real body, so what a free one stands on leaves no opening.
  Vec3d opening = vector(normal);
  if (const Vec3d up = vector(rim) / (norm(vector(rim)) + 1e-9); shape.body)
    opening -= up * std::max(dot(opening, up), 0.0);
  const bool stands_alone = number(rim_length) < 1 && !shape.is_sheet();
  const double by_chance = (stands_alone ? 0.25 : 0.04) * wetted;
  const double closed = std::clamp(2 - norm(opening) / by_chance, 0.0, 1.0) *
                        std::clamp(2 - number(at_surface) / (0.01 * wetted), 0.0, 1.0);

  const auto add_uplift = [&](double depth) {
    const double newtons = pressure_scale(scene) * scene.spacing * depth;
    load.force += vector(uplift) * newtons;
    load.torque += vector(uplift_moment) * (newtons * lever);
  };
  add_uplift((1 - closed) * (shape.body ? lever : shape.skin));

  const Vec3d weight = weight_of(liquid);
  const double rise = norm(weight) * lever;  // Pa, for each unit of h
  const double at_center = (number(pressure) * pressure_scale(scene) - rise * number(depth)) / wetted;
  load.force += vector(normal) * (closed * face * at_center);
  load.torque += vector(normal_moment) * (closed * face * at_center * lever);

  // Part of a fixed solid may lie in a wall, where it displaces nothing.
  const auto [volume, centroid] = shape.displacement.value_or(Displacement{});
  const double measured = dot(vector(deep_normal), weight) / (norm(weight) + 1e-300) * face * lever;
  const bool is_thin = !shape.body && shape.skin > 0 && shape.thickness < least_thickness * scene.spacing;
  if (!shape.displacement ||
      (!shape.body && !stands_alone && (is_thin || std::abs(measured / volume - 1) > 0.15))) {
    if (!is_thin) return;
    // A thin solid is itself a coat on its middle surface.
    load.force += vector(deep_normal) * (closed * face * rise);
    load.torque += vector(deep_moment) * (closed * face * rise * lever);
    return add_uplift(-closed * shape.thickness / 2);
  }
  const Load skin = liquid.bodies.without_skin(solid, {});  // the weight of it, which a free body carries
  const Vec3d arm = liquid.bodies.pose(solid).rotation(centroid - shape.center);
  load.force += (vector(deep_normal) * (face * rise) - weight * volume - skin.force) * closed;
  load.torque +=
      (vector(deep_moment) * (face * rise * lever) - cross(arm, weight * volume) - skin.torque) * closed;
}

void sum_pressure_pushes(const Liquid& liquid) {
  const AccumulatorView sums = liquid.load_sums.view();
  if (!sums.is_open()) return;
  const std::int64_t* tag = liquid.fields[FieldSet::tag];
  const Vec3f* pushes = liquid.fields[liquid.pressure_push];
  const int rows = liquid.fields.size();
  constexpr int stretch = on_gpu ? 16 : 256;  // rows that share their atomics
  for_each_index(
      "sum_pressure_pushes", (rows + stretch - 1) / stretch, KOKKOS_LAMBDA(int which) {
        std::int64_t sum[3] = {};
        for (int row = which * stretch; row < lesser((which + 1) * stretch, rows); ++row) {
          for (int axis = 0; axis < 3 && is_owned(tag[row]); ++axis)
            sum[axis] = wrapping_sum(
                sum[axis], static_cast<std::int64_t>(pushes[row][axis] * LoadSlots::units_per_tick));
        }
        for (int axis = 0; axis < 3; ++axis) sums.add(which * 64, LoadSlots::unexplained + axis, sum[axis]);
      });
}

void close_momentum(Load& load, int surface, const Liquid& liquid, std::span<const std::int64_t> totals,
                    double newtons) {
  const FluidScene& scene = liquid.scene;
  const std::vector<Solid>& solids = scene.solids->solids;

  if (!scene.flow->emitters.empty()) return;  // a nozzle bears a load of its own

  const double per_unit = pressure_scale(scene) * scene.spacing * scene.spacing / units;
  const auto of_solid = [&](int solid, int slot) {
    return vector_at(totals, LoadSlots::of(face_count + solid) + slot) * per_unit;
  };
  Vec3d missing = vector_at(totals, LoadSlots::unexplained) * newtons;
  Vec3d all;
  for (int face = 0; face < face_count; ++face)
    all[face / 2] += std::abs(vector_at(totals, LoadSlots::of(face) + LoadSlots::push)[face / 2] * newtons);
  Vec3d of_bounded;
  for (int solid = 0; solid < std::ssize(solids); ++solid)
    (solids[solid].is_endless() ? all : of_bounded) += of_solid(solid, gross);
  // A tank's errors would swamp the load on a body in it. But liquid may also rest on nothing else.
  const bool is_held = all != Vec3d{} || scene.tank.period().any();
  if (is_held && surface >= face_count && !solids[surface - face_count].is_endless()) return;
  if (!is_held) all = of_bounded;
  const double most_share = is_held ? 0.2 : 2;  // in a tank, more is no error of the areas
  for (int solid = 0; solid < std::ssize(solids); ++solid) {
    Load mended;
    close_wetted_area(mended, solid, liquid, totals);
    missing -= mended.force;
  }

  for (int axis = 0; axis < 3; ++axis) {
    if (all[axis] == 0) continue;
    const double share = std::clamp(missing[axis] / all[axis], -most_share, most_share);
    if (surface >= face_count) {
      const int solid = surface - face_count;
      load.force[axis] += share * of_solid(solid, gross)[axis];
      load.torque +=
          of_solid(solid, gross_moment + 3 * axis) * (share * liquid.obstacles[solid].moment_origin.lever);
    } else if (axis == surface / 2) {
      const double more = load.force[axis] < 0 ? -share : share;
      load.force[axis] *= 1 + more;
      load.torque = load.torque * (1 + more);
    }
  }
}

}  // namespace slosh
