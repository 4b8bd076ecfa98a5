#pragma once

#include <fmt/core.h>

#include <cstdint>
#include <filesystem>

#include "domains/error.hpp"

namespace slosh {

// The dataset "format_version" of each file. Every earlier version stays readable: see tests/released.
inline constexpr std::int64_t checkpoint_format = 2;
inline constexpr std::int64_t snapshot_format = 1;

inline void refuse_newer_format(const std::filesystem::path& path, std::int64_t found, std::int64_t newest) {
  if (found <= newest) return;
  throw InputError(
      fmt::format("{}: its format version is {}, and this slosh reads up to {}; use a newer slosh",
                  path.string(), found, newest));
}

}  // namespace slosh
