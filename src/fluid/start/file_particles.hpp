#pragma once

#include <functional>
#include <unordered_map>
#include <vector>

#include "fluid/fluid_scene.hpp"

namespace slosh {

/// The particles that the fills' files put in and round a box, relative to the scene's origin. No two
/// particles start in one place: a file's come before a shape's, and an earlier row before a later one.
class FileParticles {
 public:
  struct Row {
    std::int64_t id = 0;
    Vec3d position, velocity;
    const Fill* fill = nullptr;
    bool is_image = false;  ///< across a periodic side
  };

  FileParticles(const FluidScene& scene, const Box& box);

  /// Visits those in the box, but for rows that repeat an earlier one or lie in an earlier file's liquid.
  void for_each_kept(const std::function<void(const Row&)>& visit) const;
  /// Whether they leave no room for another at that point of the box.
  bool fill_up(const Vec3d& position) const;
  bool may_fill_up(const Box& box) const { return overlap(box, reach_); }

 private:
  /// Whether `test(row's number)` holds for any within `radius`.
  template <class Test>
  bool any_near(const Vec3d& position, double radius, const Test& test) const;

  double spacing_;
  Box box_;
  Box reach_ = Box::nothing();
  std::vector<Row> rows_;
  std::vector<std::pair<std::uint64_t, std::size_t>> by_cell_;  ///< a cell's hash and a row, sorted
};

/// Tells from a sample whether a file's particles lie far closer than the liquid's would.
class CrowdingGauge {
 public:
  explicit CrowdingGauge(double spacing) : spacing_(spacing) {}

  void add(const Vec3d& position);
  bool is_crowded() const;

 private:
  double spacing_;
  std::unordered_map<std::uint64_t, std::vector<std::uint64_t>> places_;  ///< the distinct ones in some cells
};

}  // namespace slosh
