#pragma once

// Some of toml++'s assertions fail on malformed text, such as "[}", just before it reports that properly.
// Under NDEBUG it would even let the compiler assume them.
#pragma push_macro("NDEBUG")
#undef NDEBUG
#define TOML_ASSERT(condition) static_assert(true)
#include <toml++/toml.h>
#pragma pop_macro("NDEBUG")

#include <filesystem>
#include <map>
#include <set>
#include <string>

#include "scene/scene_file.hpp"

namespace slosh {

/// What a SceneFile and its Sections share. Private to this folder, which keeps toml++ out of the others.
struct Document {
  toml::table root;
  toml::table earlier;  ///< the resolved scene of the run that this one resumes
  std::filesystem::path path;
  std::map<std::string, InputFile> files;
  std::vector<std::string> notices;
  std::map<const toml::table*, std::set<std::string, std::less<>>> asked;  ///< the keys that readers know

  /// "file:line: name", or "--set name" for a value from the command line.
  std::string place(const toml::node& node, const std::string& name) const;
};

struct Section::Table {
  std::shared_ptr<Document> document;
  toml::table* values;
  std::string name;               ///< as in "fluid.fill[0]"
  std::shared_ptr<Table> parent;  ///< set if the file lacked this table

  /// The key's value or null. Either way the key counts as known from now on.
  toml::node* find(std::string_view key) const;
  /// A required key that is absent has more often been misspelt than forgotten.
  void reject_misspelling(const Section& section, std::string_view key) const;
  /// The key's value, which `fallback` becomes if it is absent.
  template <class T>
  toml::node& value(const Section& section, std::string_view key, const std::optional<T>& fallback) const;
};

inline constexpr std::string_view override_source = "--set";

std::string full_key(const std::string& table, std::string_view key);

/// If `table` has `key` only in another letter case, gives it this spelling.
void respell(toml::table& table, std::string_view key);

}  // namespace slosh
