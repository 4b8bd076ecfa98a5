#include "scene/document.hpp"

#include <fmt/format.h>

#include "scene/spelling.hpp"

namespace slosh {

std::string Document::place(const toml::node& node, const std::string& name) const {
  const toml::source_region& source = node.source();
  if (!source.path) return fmt::format("{}: {}", path.string(), name);
  if (*source.path == override_source) return fmt::format("{} {}", override_source, name);
  return fmt::format("{}:{}: {}", path.string(), source.begin.line, name);
}

std::string full_key(const std::string& table, std::string_view key) {
  return fmt::format("{}{}{}", table, table.empty() || key.empty() ? "" : ".", key);
}

void respell(toml::table& table, std::string_view key) {
  if (table.contains(key)) return;
  for (auto&& [other, value] : table) {
    if (other.length() != key.size() || lower_case(other.str()) != lower_case(key)) continue;
    const std::string old_spelling(other.str());
    table.insert(key, std::move(value));
    table.erase(old_spelling);
    return;
  }
}

}  // namespace slosh
