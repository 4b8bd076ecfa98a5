#pragma once

#include <cmath>
#include <cstdint>
#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "domains/vec3.hpp"

namespace slosh {

/// The values that a key accepts. No key accepts a size above 1e100.
struct Range {
  double min = -HUGE_VAL;
  double max = HUGE_VAL;
  bool above_min = false;  ///< `min` itself is refused
};
inline constexpr Range any_number{};
inline constexpr Range not_negative{0};
inline constexpr Range positive{0, HUGE_VAL, true};

/// One table of a scene file. A getter checks type and range, and throws an InputError that names file, line
/// and key. A getter without a fallback requires its key. Fallbacks are written back, so that the document
/// turns into the resolved scene as it is read. Keys match in any letter case, and those that nobody asks for
/// are errors (`SceneFile::reject_unknown_keys`).
class Section {
 public:
  bool has(std::string_view key) const;

  double number(std::string_view key, Range range, std::optional<double> fallback = {}) const;
  /// For a fallback that follows from the run's duration: a resumed run keeps the value that it had.
  double kept_number(std::string_view key, Range range, std::optional<double> fallback) const;
  std::int64_t integer(std::string_view key, Range range, std::optional<std::int64_t> fallback = {}) const;
  bool flag(std::string_view key, bool fallback) const;
  Vec3d vector(std::string_view key, std::optional<Vec3d> fallback = {}) const;
  std::string text(std::string_view key, const std::optional<std::string>& fallback = {}) const;
  /// A list of texts, or a single one.
  std::vector<std::string> texts(std::string_view key, const std::vector<std::string>& fallback) const;
  /// An existing file, found relative to the scene.
  std::filesystem::path file(std::string_view key) const;
  /// Lets that file gain rows when a run is resumed: see `InputFile::row_hashes`.
  void allow_more_rows(std::string_view key, std::vector<std::uint64_t> row_hashes) const;

  /// The place of the key's text among `names`, whatever its letter case.
  int choice(std::string_view key, const std::vector<std::string>& names,
             std::optional<int> fallback = {}) const;
  /// For an enum whose values count from 0 in the order of `names`.
  template <class Enum>
  Enum choice(std::string_view key, const std::vector<std::string>& names,
              Enum fallback) const requires std::is_enum_v<Enum> {
    return static_cast<Enum>(choice(key, names, std::optional(static_cast<int>(fallback))));
  }
  /// For each of `names`, whether the key's list holds it. The default is none.
  std::vector<bool> choices(std::string_view key, const std::vector<std::string>& names) const;

  /// Whether the key holds a list, for keys that take one value or several.
  bool is_list(std::string_view key) const;

  /// A table below this one, which is made if it is absent.
  Section section(std::string_view key) const;
  /// The tables of `[[key]]`; a single `[key]` counts as one.
  std::vector<Section> sections(std::string_view key) const;

  /// "file:line: full.key", or the place of this table for an empty key.
  std::string place(std::string_view key = {}) const;
  /// Throws an InputError that reads "file:line: full.key: problem".
  [[noreturn]] void fail(std::string_view key, std::string_view problem) const;
  /// Adds "file:line: full.key: text" to what the user is told about a scene that is valid.
  void notify(std::string_view key, std::string_view text) const;

 private:
  friend class SceneFile;
  struct Table;
  explicit Section(std::shared_ptr<Table> table) : table_(std::move(table)) {}

  std::shared_ptr<Table> table_;
};

}  // namespace slosh
