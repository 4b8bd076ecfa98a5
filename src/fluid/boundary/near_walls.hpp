#pragma once

#include "fluid/boundary/walls.hpp"

namespace slosh {

/// One wall as a pack of particles feels it. In lanes that it does not reach, `share` and `slope` are zero.
struct WallPatch {
  int face;       ///< of the tank, or `face_count` more than the number of a plane of the pack's contacts
  Vector normal;  ///< into the liquid
  Real distance;  ///< in kernel radii
  Real share;     ///< of the rest density, less what other walls already give
  Real slope;     ///< how fast the share of all walls together falls along `normal`, per kernel radius
  Vector velocity = {};  ///< m/s
};

/// What all walls together add to the density constraint.
struct WallSum {
  Real share;
  Vector gradient;  ///< per kernel radius
  Real gradients2;  ///< of boundary particles, each by itself; or what walls that face each other cancel
};

/// The walls and solids near the pack at the row `first`. Make it before a neighbour loop, which then hides
/// the wait for memory.
class NearWalls {
 public:
  SLOSH_FN NearWalls(const Walls& walls, int first)
      : walls_(walls), first_(first), faces_(load(walls.near, first)) {}

  /// Calls `visit(patch)` for each wall near the pack, which lies at `at`.
  template <class Visit>
  SLOSH_FN void for_each(const Vec3<Word>& at, const Visit& visit) const {
    if (walls_.boundary.sums != nullptr) return for_each_boundary_patch(visit);
    if (!any(faces_ != 0)) return;
    if (const PackContacts* pack = contacts()) for_each_contact(*pack, at, visit);

    // Where walls meet, each takes its share of what the others leave free.
    Vector free = splat({1, 1, 1});
    for_each_face(at, [&](int face, Real ticks) {
      const Real depth = max(walls_.reach - ticks * radii_per_tick, Real{});
      free[face / 2] = left_by(walls_.height * (depth * depth) * (depth * depth), free[face / 2]);
    });
    for_each_face(at, [&](int face, Real ticks) {
      const int axis = face / 2;
      const Real depth = max(walls_.reach - ticks * radii_per_tick, Real{});
      const Real cube = walls_.height * depth * depth * depth;
      const Real before = (axis > 0 ? free.x : splat(1)) * (axis > 1 ? free.y : splat(1));
      visit(WallPatch{face, normal_of(face), ticks * radii_per_tick, cube * depth * before,
                      4.0F * cube * free[(axis + 1) % 3] * free[(axis + 2) % 3]});
    });
  }

  SLOSH_FN WallSum sum(const Vec3<Word>& at) const {
    WallSum total{};
    for_each(at, [&](const WallPatch& wall) {
      total.share += wall.share;
      total.gradient -= wall.normal * wall.slope;
      total.gradients2 += wall.slope * wall.slope;
    });
    total.gradients2 = walls_.boundary.sums != nullptr
                           ? load(walls_.boundary.gradients2, first_)
                           : max(total.gradients2 - dot(total.gradient, total.gradient), Real{});
    return total;
  }

  /// Pairs::for_each, without the neighbours that lie behind a solid, such as a thin baffle.
  template <class Visit>
  SLOSH_FN Real for_each_visible(const Pairs& pairs, const Vec3<Word>& at, const Point* points,
                                 const Visit& visit) const {
    const bool may_hide = walls_.solid_normals != nullptr && contacts() != nullptr;
    const Vector own = may_hide ? load(walls_.solid_normals, first_).v : Vector{};
    return pairs.for_each_with(Wendland{}, first_, at, points, visit, [&](const Pair& pair) SLOSH_INLINED {
      if (!may_hide) return pair.softened2;
      // Each must have the other behind it, so that the two agree.
      const Real behind = min(dot(pair.offset, own), -dot(pair.offset, pair.fetch(walls_.solid_normals).v));
      return behind > walls_.shadow ? splat(2 * ticks_per_radius * ticks_per_radius) : pair.softened2;
    });
  }

  SLOSH_FN bool touches_solid() const { return contacts() != nullptr; }
  /// 1 where a patch is a solid's, and 0 where it is the tank's.
  SLOSH_FN Real is_solid(int face) const {
    return face < face_count ? Real{} : contacts()->planes[face - face_count].is_solid();
  }

  /// Keeps a contact's WallFace::area for kernels that go by contacts.
  SLOSH_FN void note_area(int face, Real area) const {
    if (face >= face_count) contacts()->planes[face - face_count].area = area;
  }

  SLOSH_FN Real noted_area(int face, Real otherwise) const {
    if (face < face_count) return otherwise;
    const PackContacts::Plane& plane = contacts()->planes[face - face_count];
    return plane.area;
  }

  /// Records that `face` presses on the pack, and moves it by `ticks`. The rest is for wetted_area.hpp.
  SLOSH_FN void record_pressure(int face, Vector ticks, Real area, Real pressure, Real surface) const {
    record(face, ticks);
    for (int k = 0; k < lanes; ++k) {
      if (lane(area, k) > 0)
        walls_.accumulator.add(first_ + k, LoadSlots::unexplained,
                               lane_of(ticks, k) * -LoadSlots::units_per_tick);
    }
    if (face < face_count) return;
    PackContacts::Plane& plane = contacts()->planes[face - face_count];
    plane.area = area;
    plane.pressure = pressure;
    contacts()->surface = surface;
  }

  /// `at`, moved back into the room if it has left it. That `share` of the move is a load on the wall.
  SLOSH_FN Vec3<Word> confine(const Vec3<Word>& at, Real share) const {
    if (!any(faces_ != 0)) return at;
    Vector back{};
    const auto push = [&](int face, const Vector& ticks) {
      back += ticks;
      record(face, ticks * share);
    };
    for_each_face(
        at, [&](int face, Real ticks) { push(face, normal_of(face) * max(walls_.margin - ticks, Real{})); });
    if (PackContacts* pack = contacts()) {
      for (int k = 0; k < pack->count; ++k) {
        const Vector normal = pack->planes[k].normal;
        push(face_count + k, normal * max(walls_.margin - pack->distance(k, at) - dot(normal, back), Real{}));
      }
    }
    return moved(at, back);
  }

  /// Notes that `face` pushes the pack by `ticks` in this step, and gives `ticks` back.
  SLOSH_FN Vector record(int face, Vector ticks) const {
    if (!walls_.accumulator.is_open()) return ticks;
    if (face >= face_count) {
      contacts()->planes[face - face_count].pushed += ticks;
    } else if (walls_.position != nullptr) {
      // Lanes past the last row hold anything, and have no faces.
      for (int k = 0; k < lanes; ++k) {
        if (walls_.near[first_ + k] != 0) walls_.record_row(first_ + k, face, lane_of(ticks, k));
      }
    }
    return ticks;
  }

 private:
  /// What a wall's `share` leaves of the room that is `free`. A share passes 1 close to the wall, and other
  /// walls must still push there; the least is what is left a quarter of a spacing away.
  SLOSH_FN static Real left_by(Real share, Real free = splat(1)) { return max(free - share, splat(0.4F)); }

  SLOSH_FN PackContacts* contacts() const {
    if (walls_.contacts == nullptr) return nullptr;
    const auto place = static_cast<std::uint32_t>(walls_.near[first_]) >> face_count;
    return place == 0 ? nullptr : walls_.contacts + place - 1;
  }

  /// As between the tank's walls, each plane takes its share of what the others leave free.
  template <class Visit>
  SLOSH_FN void for_each_contact(const PackContacts& pack, const Vec3<Word>& at, const Visit& visit) const {
    const auto radii_to = [&](int k) { return max(pack.distance(k, at), Real{}) * radii_per_tick; };
    const auto depth_at = [&](Real radii) { return max(walls_.reach - radii, Real{}); };
    Real free = splat(1);
    for (int k = 0; k < pack.count; ++k) {
      const Real depth = depth_at(radii_to(k));
      free *= left_by(pack.planes[k].weight * walls_.height * depth * depth * depth * depth);
    }
    Real before = splat(1);
    for (int k = 0; k < pack.count; ++k) {
      const PackContacts::Plane& plane = pack.planes[k];
      const Real radii = plane.weight > 0.0F ? radii_to(k) : splat(4);
      const Real depth = depth_at(radii);
      const Real cube = plane.weight * walls_.height * depth * depth * depth;
      const Real left = left_by(cube * depth);
      visit(WallPatch{face_count + k, plane.normal, radii, cube * depth * before, 4.0F * cube * free / left,
                      plane.velocity});
      before *= left;
    }
  }

  SLOSH_FN static Vector normal_of(int face) {
    Vector normal{};
    normal[face / 2] = splat(face % 2 == 0 ? 1 : -1);
    return normal;
  }

  /// Boundary particles push as the six faces would, each with its part of their gradient.
  template <class Visit>
  SLOSH_FN void for_each_boundary_patch(const Visit& visit) const {
    const QuadPack touch = load(walls_.boundary.sums, first_);
    if (!any(touch.w > 0.0F)) return;
    for (int face = 0; face < face_count; ++face) {
      const Vector normal = normal_of(face);
      visit(WallPatch{face, normal, splat(0.25F), face == 0 ? touch.w : Real{},
                      max(dot(normal, touch.v), Real{})});
    }
  }

  /// Calls `visit(face, distance in ticks)`, with the faces known at compile time.
  template <int Face = 0, class Visit>
  SLOSH_FN void for_each_face(const Vec3<Word>& at, const Visit& visit) const {
    if (const auto is_near = (faces_ & (1 << Face)) != 0; any(is_near)) {
      const Word ticks =
          Face % 2 == 0 ? at[Face / 2] - walls_.plane[Face] : walls_.plane[Face] - at[Face / 2];
      visit(Face, is_near ? to_real(Int(ticks)) : splat(4 * ticks_per_radius));
    }
    if constexpr (Face + 1 < face_count) for_each_face<Face + 1>(at, visit);
  }

  const Walls& walls_;
  int first_;
  Int faces_;
};

}  // namespace slosh
