#pragma once

#include "gravity/solver/tree.hpp"

namespace slosh {

/// One of the things that a cell is made of.
struct Part {
  Vec3d center;
  double mass;
  Box box;
  double radius;
  Quadrupole moments;
};

struct SourceParts {
  const Source* sources;

  SLOSH_FN Part operator[](int i) const {
    const Vec3d position = whole(sources[i].position);
    return {position, sources[i].mass, {position, position}, 0, {}};
  }
};

struct ChildParts {
  const Node* nodes;
  const Extent* extents;

  SLOSH_FN Part operator[](int i) const {
    return {whole(nodes[i].center), nodes[i].mass, extents[i].box, extents[i].radius, nodes[i].moments};
  }
};

/// The distance from `point` to the farthest corner of `box`.
SLOSH_FN double farthest_in(const Box& box, const Vec3d& point) {
  return norm(greater(box.max - point, point - box.min));
}

/// Sets a cell's mass, centre, moments, box and radius from its `count` parts.
template <class Parts>
SLOSH_FN void sum_parts(const Parts& parts, int count, Node& node, Extent& extent) {
  const Vec3d anchor = parts[0].center;
  Box box = parts[0].box;
  double mass = 0;
  Vec3d first_moment;
  for (int i = 0; i < count; ++i) {
    const Part part = parts[i];
    box = box.joined(part.box);
    mass += part.mass;
    first_moment += (part.center - anchor) * part.mass;
  }
  const Split<float> rounded = split(mass > 0 ? anchor + first_moment * (1 / mass) : box.center());
  const Vec3d center = whole(rounded);

  Vec3d diagonal, mixed;
  double radius = 0;
  for (int i = 0; i < count; ++i) {
    const Part part = parts[i];
    const Vec3d arm = part.center - center;
    const Vec3d weighted = arm * (3 * part.mass);
    diagonal += part.moments.diagonal.as<double>() +
                Vec3d{weighted.x * arm.x, weighted.y * arm.y, weighted.z * arm.z};
    mixed +=
        part.moments.mixed.as<double>() + Vec3d{weighted.y * arm.z, weighted.z * arm.x, weighted.x * arm.y};
    radius = greater(
        radius, part.radius > 0 ? lesser(norm(arm) + part.radius, farthest_in(part.box, center)) : norm(arm));
  }

  node.center = rounded;
  node.mass = static_cast<float>(mass);
  node.moments = {diagonal.as<float>(), mixed.as<float>()};
  extent.box = box;
  extent.radius = radius;
}

}  // namespace slosh
