#include "gravity/solver/frame.hpp"

#include "domains/device/exact_sums.hpp"
#include "domains/error.hpp"

namespace slosh {
namespace {

constexpr std::int64_t place_of_zero = std::int64_t{1} << 62;

/// Maps reals of either sign to positive integers of the same order, at the cost of their last bit.
SLOSH_FN std::int64_t place_of(double value) {
  const std::int64_t steps = ordered_bits(value) / 2;
  return value < 0 ? place_of_zero - steps : place_of_zero + steps;
}

double value_at(std::int64_t place) {
  return place < place_of_zero ? -from_ordered_bits(2 * (place_of_zero - place))
                               : from_ordered_bits(2 * (place - place_of_zero));
}

/// The count; and the greatest of x, y, z, -x, -y, -z and mass.
using BodyBounds = ExactSums<1, 7>;

BodyBounds bound_bodies(const FieldSet& fields, const Masses& masses) {
  const std::int64_t* tag = fields[FieldSet::tag];
  const Vec3d* position = fields[FieldSet::position];
  return reduce_exactly<1, 7>(
      "bound_bodies", fields.size(), KOKKOS_LAMBDA(int row, BodyBounds& bounds) {
        if (!is_owned(tag[row])) return;
        bounds.sums[0] += 1;
        for (int axis = 0; axis < 3; ++axis) {
          bounds.raise(axis, place_of(position[row][axis]));
          bounds.raise(3 + axis, place_of(-position[row][axis]));
        }
        bounds.raise(6, ordered_bits(masses[row]));
      });
}

/// The power of two at or below `value`, or 1 for a value too small to invert.
double power_below(double value) { return value > 1e-280 ? std::ldexp(1.0, std::ilogb(value)) : 1; }

}  // namespace

Frame measure_frame(const Communicator& comm, const FieldSet& fields, const Masses& masses,
                    double softening) {
  BodyBounds bounds = bound_bodies(fields, masses);
  Frame frame;
  frame.own_bodies = static_cast<int>(bounds.sums[0]);
  bounds.combine(comm);
  frame.bodies = bounds.sums[0];
  if (frame.bodies == 0) return frame;

  Vec3d least;
  double extent = softening;
  for (int axis = 0; axis < 3; ++axis) {
    least[axis] = -value_at(bounds.maxima[3 + axis]);
    const double span = value_at(bounds.maxima[axis]) - least[axis];
    if (!std::isfinite(span)) throw SharedError("a position is no longer finite: try a shorter time step");
    extent = std::max(extent, span);
  }

  // The cube moves in whole steps, so that the bodies' order outlasts many time steps. The third of a step
  // keeps cell faces off the planes of the axes, where disks tend to lie.
  const double step = power_below(extent) / 4;
  for (int axis = 0; axis < 3; ++axis) frame.corner[axis] = (std::floor(least[axis] / step) - 1.0 / 3) * step;
  frame.per_metre = Frame::side / (16 * step);
  frame.per_kilogram = 1 / power_below(from_ordered_bits(bounds.maxima[6]));
  return frame;
}

}  // namespace slosh
