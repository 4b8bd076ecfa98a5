#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

namespace slosh {

namespace exit_status {
inline constexpr int finished = 0;
inline constexpr int failed = 1;
inline constexpr int bad_input = 2;
inline constexpr int stopped_early = 75;  ///< EX_TEMPFAIL: there is a checkpoint to resume from
}  // namespace exit_status

struct SceneOptions {
  std::filesystem::path path;
  std::vector<std::string> overrides;
};

struct RunOptions {
  SceneOptions scene;
  std::filesystem::path folder;
  std::optional<std::int64_t> last_step;
  std::optional<double> walltime;  ///< s
  bool resume = false;
  std::vector<std::filesystem::path> scripts;  ///< for Catalyst
  std::optional<std::string> live;             ///< HOST:PORT
};

struct RenderOptions {
  std::filesystem::path source;  ///< a run's folder, or one of its snapshots
  std::filesystem::path folder;  ///< for the pictures; empty for the run's frames/
  std::vector<std::string> overrides;
};

struct BenchOptions {
  std::vector<std::string> names;
  std::vector<double> sizes;  ///< particles
  std::optional<std::int64_t> steps;
  std::vector<std::string> overrides;
  std::filesystem::path json;
  bool list = false;
};

}  // namespace slosh
