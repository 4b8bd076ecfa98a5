#pragma once

#include <algorithm>
#include <utility>

#include "geometry/pose.hpp"

namespace slosh {

/// A unit vector along which no face of a drawn part is likely to lie.
inline constexpr Vec3d oblique{0.8125367, 0.3547191, 0.4625573};

/// Where the line point + t * direction enters and leaves `box`. It misses if the first is the greater.
inline std::pair<double, double> passage_through(const Box& box, const Vec3d& point, const Vec3d& direction) {
  double enter = -HUGE_VAL;
  double leave = HUGE_VAL;
  for (int axis = 0; axis < 3; ++axis) {
    const double low = box.min[axis] - point[axis];
    const double high = box.max[axis] - point[axis];
    if (direction[axis] == 0) {
      if (low > 0 || high < 0) return {1, 0};
      continue;
    }
    enter = std::max(enter, (direction[axis] > 0 ? low : high) / direction[axis]);
    leave = std::min(leave, (direction[axis] > 0 ? high : low) / direction[axis]);
  }
  return {enter, leave};
}

/// A square array of parallel lines that covers a box.
class LineBundle {
 public:
  /// `direction` is a unit vector.
  LineBundle(const Box& box, const Vec3d& direction, int across)
      : frame_{Rotation::z_onto(direction), box.center()},
        section_(frame_.inverse()(box)),
        cell_(section_.size() / across),
        across_(across) {}

  /// z is along the lines.
  const Pose& frame() const { return frame_; }
  /// Its x and y are the sides of the column that a line stands for.
  const Vec3d& cell() const { return cell_; }

  /// Calls `visit(point)` for each line, with its point abreast of the box's centre.
  template <class Visit>
  void for_each(const Visit& visit) const {
    // A little off the cells' middles, where the edges of a drawn part would be.
    for (int i = 0; i < across_; ++i) {
      for (int j = 0; j < across_; ++j) {
        visit(frame_(Vec3d{section_.min.x + (i + 0.50001379) * cell_.x,
                           section_.min.y + (j + 0.49997712) * cell_.y, 0}));
      }
    }
  }

 private:
  Pose frame_;
  Box section_;
  Vec3d cell_;
  int across_;
};

}  // namespace slosh
