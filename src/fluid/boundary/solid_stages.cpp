#include "fluid/boundary/solid_stages.hpp"

#include "domains/hash.hpp"
#include "fluid/free_fall.hpp"
#include "fluid/motion.hpp"
#include "fluid/tank_frame.hpp"
#include "solids/contact_search.hpp"

namespace slosh {
namespace {

static_assert(PackContacts::most == ContactSearch::most);

/// Lists the packs that may be near a solid, and gives their count.
int list_near_packs(Liquid& liquid) {
  const int rows = liquid.fields.size();
  const std::int64_t* tag = liquid.fields[FieldSet::tag];
  const Vec3d* position = liquid.fields[FieldSet::position];
  const Obstacles obstacles = liquid.obstacles.view();
  liquid.obstacles.shortlist.select(
      "list_near_packs", (rows + lanes - 1) / lanes, KOKKOS_LAMBDA(int pack) {
        for (int row = pack * lanes; row < lesser((pack + 1) * lanes, rows); ++row) {
          if (obstacles.near(position[row]) && is_owned(tag[row])) return true;
        }
        return false;
      });
  return liquid.obstacles.shortlist.size();
}

/// Gives each particle that would run into a solid the velocity with which the prediction takes it as far as
/// the solid lets it.
void deflect_particles(Liquid& liquid, const StepPlan& plan) {
  const std::int64_t* tag = liquid.fields[FieldSet::tag];
  const Vec3d* position = liquid.fields[FieldSet::position];
  Vec3f* velocity = liquid.fields[liquid.velocity];
  const FreeFall fall(liquid.scene, plan);
  const Box room = liquid.walls().room;
  const Obstacles obstacles = liquid.obstacles.view();
  const SolidPushes pushes = liquid.solid_pushes();

  liquid.obstacles.shortlist.select(
      "list_deflected", liquid.fields.size(), KOKKOS_LAMBDA(int row) {
        const Vec3d aim = position[row] + fall.velocity(velocity[row]) * fall.dt;
        return obstacles.may_meet(position[row], greater(room.min, lesser(room.max, aim)), true) &&
               is_owned(tag[row]) && norm(aim) < HUGE_VAL;
      });
  liquid.obstacles.shortlist.for_each(
      "deflect_particles", KOKKOS_LAMBDA(int row) {
        const Vec3d aim = position[row] + fall.velocity(velocity[row]) * fall.dt;
        const Vec3d push = pushes.slide(row, position[row], aim, true) - aim;
        velocity[row] = (velocity[row].as<double>() + push / (fall.kept * fall.dt)).as<float>();
      });
}

/// For NearWalls::for_each_visible: the way out of the solids, from each particle that is near one.
void find_solid_normals(Liquid& liquid) {
  const auto may_be_thin = [](const Solid& solid) {
    return solid.shape.mesh() != nullptr || !solid.is_endless();
  };
  if (std::ranges::none_of(liquid.scene.solids->solids, may_be_thin)) return;
  const int rows = liquid.fields.size() + FieldSet::padding;
  Quad* normals = liquid.solid_normals.reserve(rows);
  fill_with(normals, rows, Quad{});
  const PackContacts* packs = liquid.contacts.data();
  const Walls walls = liquid.walls();
  for_each_index(
      "solid_normals", liquid.contact_count, KOKKOS_LAMBDA(int slot) {
        const PackContacts& pack = packs[slot];
        Vector sum{};
        for (int k = 0; k < pack.count; ++k) {
          const PackContacts::Plane& plane = pack.planes[k];

          const Real nearness = max(walls.reach - plane.distance * radii_per_tick, Real{});
          sum += plane.normal * (plane.is_solid() * plane.weight * nearness);
        }
        store(normals, pack.first, {sum / length(sum), Real{}});
      });
  liquid.share(normals);
}

}  // namespace

void move_solids(Liquid& liquid, double time, const StepPlan& plan) {
  const SolidsScene& scene = *liquid.scene.solids;
  if (scene.tank_motion.moves() && plan.kick_time > 0) follow_tank(liquid, time, plan);
  if (scene.anything_moves()) {
    liquid.bodies.begin_step(time, plan.dt, plan.kick_time, liquid.scene.gravity);
    liquid.obstacles.move_to(liquid.bodies);
  }
  if (liquid.has_solids()) deflect_particles(liquid, plan);
}

void thin_out(Liquid& liquid, double share, int seed) {
  std::int64_t* tag = liquid.fields[FieldSet::tag];
  for_each_index(
      "thin_out", liquid.fields.size(), KOKKOS_LAMBDA(int row) {
        if (static_cast<double>(scramble(scramble(id_of(tag[row])) + seed)) < share * 0x1p64)
          tag[row] |= gone_flag;
      });
}

void find_contacts(Liquid& liquid, double dt) {
  liquid.contact_count = list_near_packs(liquid);
  if (liquid.contact_count >= 1 << (32 - face_count))
    throw std::length_error("too many of a rank's particles touch solids: use more ranks");
  const int rows = liquid.fields.size();
  const int* near_packs = liquid.obstacles.shortlist.data();
  PackContacts* packs = liquid.contacts.reserve(liquid.contact_count);
  const std::int64_t* tag = liquid.fields[FieldSet::tag];
  const Vec3d* position = liquid.fields[FieldSet::position];
  const Point* points = liquid.fields[liquid.points];
  std::int32_t* near = liquid.fields[liquid.near_faces];
  const SolidPushes pushes = liquid.solid_pushes();

  for_each_index(
      "find_contacts", liquid.contact_count, KOKKOS_LAMBDA(int slot) {
        const Obstacles& obstacles = pushes.obstacles;
        PackContacts& pack = packs[slot];
        pack.first = near_packs[slot] * lanes;
        pack.origin = load(points, pack.first).at;
        pack.count = 0;

        for (int which = 0; which < lanes && pack.first + which < rows; ++which) {
          const int row = pack.first + which;
          if (!is_owned(tag[row]) || (lanes > 1 && !obstacles.near(position[row]))) continue;
          const ContactSearch search(obstacles, position[row]);
          if (!search.touches_solid) continue;
          near[row] = 0;
          for (; pack.count < search.count; ++pack.count) pack.planes[pack.count] = PackContacts::Plane();
          for (int k = 0; k < search.count; ++k) {
            const Contact& contact = search.contacts[k];
            PackContacts::Plane& plane = pack.planes[k];
            set_lane(plane.normal, which, contact.facing.normal);

            lane(plane.distance, which) =
                static_cast<float>(contact.facing.distance * pushes.ticks_per_metre);

            lane(plane.weight, which) = static_cast<float>(contact.weight);
            plane.surface[which] = pushes.surface_of(contact.solid, contact.facing.normal);
            if (contact.solid == obstacles.count) continue;
            const Obstacle& obstacle = obstacles.all[contact.solid];
            const Vec3d foot = position[row] - obstacles.periods_from(obstacle, position[row]) -
                               contact.facing.normal * contact.facing.distance;
            set_lane(plane.velocity, which, obstacle.last_move(foot) / dt);
          }
        }
        if (pack.count > 0) near[pack.first] |= static_cast<std::int32_t>((slot + 1U) << face_count);
      });
  if (!liquid.scene.solver.is_plain()) find_solid_normals(liquid);
}

void keep_out_of_solids(Liquid& liquid, bool solids_moved) {
  if (!liquid.has_solids()) return;
  const std::int64_t* tag = liquid.fields[FieldSet::tag];
  const Vec3d* position = liquid.fields[FieldSet::position];
  Point* points = liquid.fields[liquid.points];
  const Lattice lattice = liquid.lattice;
  const double metres_per_tick = 1 / lattice.ticks_per_metre();
  const Obstacles obstacles = liquid.obstacles.view();
  SolidPushes pushes = liquid.solid_pushes();
  if (!liquid.scene.solver.is_plain()) pushes.accumulator = {};  // a move that gives no speed is no load

  // Ghosts take the same way as their originals, which saves an exchange.
  liquid.obstacles.shortlist.select(
      "list_intruders", liquid.fields.size(), KOKKOS_LAMBDA(int row) {
        const Vec3d correction = correction_of(lattice, position[row], points[row], metres_per_tick);
        return obstacles.may_meet(position[row], position[row] + correction, solids_moved);
      });
  liquid.obstacles.shortlist.for_each(
      "keep_out_of_solids", KOKKOS_LAMBDA(int row) {
        const Vec3d corrected =
            position[row] + correction_of(lattice, position[row], points[row], metres_per_tick);
        const Vec3d allowed =
            pushes.slide(is_owned(tag[row]) ? row : -1, position[row], corrected, solids_moved);
        points[row].at += lattice.ticks(allowed - corrected).as<std::uint32_t>();
      });
}

}  // namespace slosh
