#pragma once

#include <optional>
#include <vector>

#include "geometry/pose.hpp"

namespace slosh {

/// Poses as a snapshot keeps them: for each, its quaternion (w, x, y, z) and then its shift.
inline std::vector<double> numbers_of(const std::vector<Pose>& poses) {
  std::vector<double> numbers;
  for (const auto& [turn, shift] : poses) {
    numbers.insert(numbers.end(), {turn.w, turn.v.x, turn.v.y, turn.v.z, shift.x, shift.y, shift.z});
  }
  return numbers;
}

/// The reverse; nothing unless `numbers` are those of `count` poses.
inline std::optional<std::vector<Pose>> poses_in(const std::vector<double>& numbers, std::size_t count) {
  constexpr std::size_t each = 7;
  if (numbers.size() != each * count) return {};
  std::vector<Pose> poses;
  for (auto n = numbers.begin(); n != numbers.end(); n += each) {
    poses.push_back({{n[0], {n[1], n[2], n[3]}}, {n[4], n[5], n[6]}});
  }
  return poses;
}

}  // namespace slosh
