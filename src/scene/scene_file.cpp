#include "scene/scene_file.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <fstream>
#include <sstream>

#include "domains/error.hpp"
#include "scene/document.hpp"
#include "scene/spelling.hpp"

namespace slosh {
namespace {

constexpr std::uintmax_t largest_scene = 16 << 20;  // bytes

/// The length of the comment or quoted text at the start of `text`; 1 for any other character.
std::size_t token_length(std::string_view text) {
  if (text.front() == '#') return std::min(text.find('\n'), text.size());
  if (text.front() != '"' && text.front() != '\'') return 1;
  const std::string_view quote = text.substr(0, text.starts_with(std::string(3, text.front())) ? 3 : 1);
  std::size_t end = quote.size();
  while (end < text.size() && !text.substr(end).starts_with(quote)) {
    end += text[end] == '\\' && quote.front() == '"' ? 2 : 1;
  }
  // A long quote may follow short ones that belong to its text.
  return std::min(quote.size() == 3 ? text.find_first_not_of(quote, end) : end + 1, text.size());
}

/// toml++ limits the nesting of values but not of dotted keys, on which it would overflow the stack.
void reject_deep_keys(std::string_view text, std::string_view source) {
  constexpr int most_parts = 64;
  int parts = 1;
  for (std::size_t at = 0; at < text.size(); at += token_length(text.substr(at))) {
    if (text[at] == '\n' || text[at] == ',' || text[at] == '=') parts = 1;
    if (text[at] == '.' && ++parts > most_parts) {
      throw InputError(fmt::format("{}:{}: a key may have at most {} parts", source,
                                   1 + std::ranges::count(text.substr(0, at), '\n'), most_parts));
    }
  }
}

/// The value of an override, as the only entry of a table. Text needs no quotes.
toml::table parse_value(const std::string& value) {
  try {
    return toml::parse("value = " + value, override_source);
  } catch (const toml::parse_error&) {
    std::ostringstream quoted;
    quoted << toml::table{{"value", value}};
    return toml::parse(quoted.str(), override_source);
  }
}

void apply_override(toml::table& root, const std::string& setting) {
  const auto refusal = [&](std::string_view why) {
    return InputError(fmt::format("{} {}: {}", override_source, setting, why));
  };
  reject_deep_keys(setting, override_source);
  const std::size_t equals = setting.find('=');
  const toml::path path(setting.substr(0, setting.find_last_not_of(' ', equals - 1) + 1));
  if (equals == std::string::npos || equals == 0 || path.empty()) {
    throw refusal("expected KEY=VALUE, as in fluid.spacing=0.01");
  }
  toml::table holder = parse_value(setting.substr(equals + 1));

  toml::node* node = &root;
  for (std::size_t i = 0; i < path.size(); ++i) {
    const bool last = i + 1 == path.size();
    if (path[i].type() == toml::path_component_type::array_index) {
      toml::array* list = node->as_array();
      const std::size_t index = path[i].index();
      if (list == nullptr || index >= list->size()) throw refusal("the scene has no such entry");
      if (last)
        list->replace(list->cbegin() + static_cast<std::ptrdiff_t>(index), std::move(*holder.get("value")));
      node = list->get(index);
    } else {
      toml::table* table = node->as_table();
      if (node->is_array()) throw refusal("say which entry of the list is meant, as in fluid.fill[0].max");
      if (table == nullptr) throw refusal(fmt::format("'{}' is not a table", path.subpath(0, i).str()));
      respell(*table, path[i].key());
      if (last) table->insert_or_assign(path[i].key(), std::move(*holder.get("value")));
      node = &table->insert(path[i].key(), toml::table{}).first->second;
    }
  }
}

void reject_unknown(Document& document, const toml::node& node, const std::string& name) {
  if (const toml::array* list = node.as_array()) {
    for (std::size_t i = 0; i < list->size(); ++i)
      reject_unknown(document, (*list)[i], fmt::format("{}[{}]", name, i));
  }
  const toml::table* table = node.as_table();
  if (table == nullptr) return;
  const auto& known = document.asked[table];
  for (const auto& [key, value] : *table) {
    if (!known.contains(key.str())) {
      const auto nearest = nearest_word(key.str(), {known.begin(), known.end()});
      throw InputError(fmt::format("{}: unknown key; {}", document.place(value, full_key(name, key.str())),
                                   nearest ? fmt::format("did you mean '{}'?", *nearest)
                                           : fmt::format("the keys here are {}", fmt::join(known, ", "))));
    }
    reject_unknown(document, value, full_key(name, key.str()));
  }
}

/// Every value below `node`, by its full key. A list of plain values has one key.
using Leaves = std::map<std::string, std::vector<const toml::node*>>;

void flatten(const toml::node& node, const std::string& name, Leaves& leaves) {
  if (const toml::table* table = node.as_table()) {
    for (const auto& [key, value] : *table) flatten(value, full_key(name, key.str()), leaves);
  } else if (const toml::array* list = node.as_array()) {
    const bool of_tables = list->is_array_of_tables();
    for (std::size_t i = 0; i < list->size(); ++i) {
      flatten((*list)[i], of_tables ? fmt::format("{}[{}]", name, i) : name, leaves);
    }
  } else {
    leaves[name].push_back(&node);
  }
}

bool is_default(const toml::node* node) { return !node->source().path; }

/// 1 equals 1.0. A default that is worked out may be rounded differently by another build.
bool is_unchanged(const toml::node* now, const toml::node* before) {
  if (now->is_number() && before->is_number() && now->type() != before->type()) {
    return now->value<double>() == before->value<double>();
  }
  if (now->is_floating_point() && before->is_floating_point() && is_default(now)) {
    return std::abs(now->value_or(0.0) - before->value_or(0.0)) <= 1e-12 * std::abs(now->value_or(0.0));
  }
  return now->visit([&](const auto& value) {
    const auto* other = before->as<std::remove_cvref_t<decltype(value)>>();
    return other != nullptr && *other == value;
  });
}

/// Whether a solid's key differs only because the earlier scene is of 0.1.0, where meshes lack `flooded`.
/// That chose their default `skin` otherwise, left rounding errors in any solid's, and needed neither `leaks`
/// nor `hollow`, which only say how a run starts.
bool is_changed_since_first_release(const std::string& key, const Leaves& ours, const Leaves& theirs) {
  const std::string solid = key.substr(0, key.rfind('.') + 1);
  const bool is_old_mesh = ours.contains(solid + "flooded") && !theirs.contains(solid + "flooded");
  if (key == solid + "leaks" || key == solid + "hollow") return is_old_mesh;
  if (key != solid + "skin" || ours.at(key).size() != 1 || !is_default(ours.at(key)[0])) return false;
  const auto is_nil = [](const toml::node* skin) { return skin->value_or(1.0) < 1e-15; };
  return is_old_mesh || (is_nil(ours.at(key)[0]) && std::ranges::all_of(theirs.at(key), is_nil));
}

}  // namespace

SceneFile::SceneFile(const std::string& text, const std::filesystem::path& path,
                     const std::vector<std::string>& overrides)
    : document_(std::make_shared<Document>()) {
  document_->path = path;
  reject_deep_keys(text, path.string());
  try {
    document_->root = toml::parse(text, path.string());
  } catch (const toml::parse_error& error) {
    throw InputError(fmt::format("{}:{}: {}", path.string(), error.source().begin.line, error.description()));
  }
  for (const std::string& setting : overrides) apply_override(document_->root, setting);
}

std::string SceneFile::read(const std::filesystem::path& path) {
  std::error_code error;
  const std::uintmax_t size = std::filesystem::file_size(path, error);
  if (error) throw InputError(fmt::format("{}: {}", path.string(), error.message()));
  if (size > largest_scene) {
    throw InputError(fmt::format("{}: a scene may hold at most {} MiB", path.string(), largest_scene >> 20));
  }
  std::string text(size, '\0');
  if (!std::ifstream(path, std::ios::binary).read(text.data(), static_cast<std::streamsize>(size))) {
    throw InputError(fmt::format("{}: cannot be read", path.string()));
  }
  return text;
}

void SceneFile::continue_from(const SceneFile& earlier) const {
  document_->earlier = earlier.document_->root;
}

Section SceneFile::root() const {
  return Section(std::make_shared<Section::Table>(Section::Table{document_, &document_->root, "", nullptr}));
}

void SceneFile::reject_unknown_keys() const { reject_unknown(*document_, document_->root, ""); }

std::string SceneFile::resolved(const std::map<std::string, std::filesystem::path>& moved) const {
  toml::table root = document_->root;
  for (const auto& [key, path] : moved) root.at_path(key).as_string()->get() = path.string();
  std::ostringstream text;
  text << toml::toml_formatter(root, toml::format_flags::allow_unicode_strings) << '\n';
  return text.str();
}

const std::map<std::string, InputFile>& SceneFile::files() const { return document_->files; }

const std::vector<std::string>& SceneFile::notices() const { return document_->notices; }

std::vector<std::string> SceneFile::differences(const SceneFile& earlier) const {
  Leaves ours;
  Leaves theirs;
  flatten(document_->root, "", ours);
  flatten(earlier.document_->root, "", theirs);
  for (const auto& [key, values] : theirs) ours.try_emplace(key);

  std::vector<std::string> keys;
  for (const auto& [key, values] : ours) {
    if (!theirs.contains(key) && std::ranges::all_of(values, is_default)) continue;
    if (is_changed_since_first_release(key, ours, theirs)) continue;
    if (!std::ranges::equal(values, theirs[key], is_unchanged)) keys.push_back(key);
  }
  return keys;
}

}  // namespace slosh
