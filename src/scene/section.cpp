#include "scene/section.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "domains/error.hpp"
#include "scene/document.hpp"
#include "scene/spelling.hpp"

namespace slosh {
namespace {

std::string_view kind_of(const toml::node& node) {
  if (node.is_string()) return "text";
  if (node.is_number()) return "a number";
  if (node.is_boolean()) return "true or false";
  if (node.is_array()) return "a list";
  return node.is_table() ? "a table" : "a date or time";
}

[[noreturn]] void wrong_type(const Section& section, std::string_view key, std::string_view wanted,
                             const toml::node& found) {
  section.fail(key, fmt::format("expected {}, found {}", wanted, kind_of(found)));
}

double checked_number(const Section& section, std::string_view key, const toml::node& node, Range range) {
  if (!node.is_number()) wrong_type(section, key, "a number", node);
  const double value = node.is_integer() ? static_cast<double>(node.as_integer()->get()) : node.value_or(0.0);
  if (!std::isfinite(value)) section.fail(key, fmt::format("must be finite, not {}", value));
  if (value < range.min || (range.above_min && value == range.min)) {
    section.fail(
        key, fmt::format("must be {} {}, not {}", range.above_min ? "above" : "at least", range.min, value));
  }
  if (value > range.max) section.fail(key, fmt::format("must be at most {}, not {}", range.max, value));
  // So that volumes stay finite. The most negative integer is one that toml++ cannot write back.
  constexpr double largest = 1e100;
  if (std::abs(value) > largest || (node.is_integer() && node.as_integer()->get() == INT64_MIN)) {
    section.fail(key, fmt::format("{} is too large to work with", value));
  }
  return value;
}

int index_among(const Section& section, std::string_view key, const std::string& text,
                const std::vector<std::string>& names) {
  const auto found = std::ranges::find(names, lower_case(text), lower_case);
  if (found == names.end()) {
    section.fail(key, fmt::format(R"("{}" is not one of "{}")", text, fmt::join(names, R"(", ")")));
  }
  return static_cast<int>(found - names.begin());
}

}  // namespace

toml::node* Section::Table::find(std::string_view key) const {
  document->asked[values].emplace(key);
  respell(*values, key);
  return values->get(key);
}

void Section::Table::reject_misspelling(const Section& section, std::string_view key) const {
  for (const auto& [other, node] : *values) {
    if (!document->asked[values].contains(other.str()) && nearest_word(other.str(), {std::string(key)})) {
      section.fail(other.str(), fmt::format("unknown key; did you mean '{}'?", key));
    }
  }
}

template <class T>
toml::node& Section::Table::value(const Section& section, std::string_view key,
                                  const std::optional<T>& fallback) const {
  if (toml::node* node = find(key)) return *node;
  if (fallback) return values->insert(key, *fallback).first->second;

  reject_misspelling(section, key);
  if (parent) parent->reject_misspelling(Section(parent), name.substr(name.rfind('.') + 1));
  section.fail(key, "this key is required");
}

bool Section::has(std::string_view key) const { return table_->find(key) != nullptr; }

bool Section::is_list(std::string_view key) const { return has(key) && table_->find(key)->is_array(); }

double Section::number(std::string_view key, Range range, std::optional<double> fallback) const {
  return checked_number(*this, key, table_->value(*this, key, fallback), range);
}

double Section::kept_number(std::string_view key, Range range, std::optional<double> fallback) const {
  const auto earlier = table_->document->earlier.at_path(full_key(table_->name, key)).value<double>();
  return number(key, range, earlier ? earlier : fallback);
}

std::int64_t Section::integer(std::string_view key, Range range, std::optional<std::int64_t> fallback) const {
  const toml::node& node = table_->value(*this, key, fallback);
  const double value = checked_number(*this, key, node, range);
  if (node.is_integer()) return node.as_integer()->get();
  if (value != std::floor(value) || std::abs(value) > 0x1p62) {
    fail(key, fmt::format("expected a whole number, found {}", value));
  }
  return static_cast<std::int64_t>(value);
}

bool Section::flag(std::string_view key, bool fallback) const {
  const toml::node& node = table_->value(*this, key, std::optional(fallback));
  if (!node.is_boolean()) wrong_type(*this, key, "true or false", node);
  return node.as_boolean()->get();
}

Vec3d Section::vector(std::string_view key, std::optional<Vec3d> fallback) const {
  std::optional<toml::array> list;
  if (fallback) list = toml::array{fallback->x, fallback->y, fallback->z};
  const toml::node& node = table_->value(*this, key, list);
  const toml::array* array = node.as_array();
  if (array == nullptr) wrong_type(*this, key, "[x, y, z]", node);
  if (array->size() != 3) fail(key, fmt::format("expected [x, y, z], found a list of {}", array->size()));
  Vec3d vector;
  for (int axis = 0; axis < 3; ++axis) vector[axis] = checked_number(*this, key, (*array)[axis], any_number);
  return vector;
}

std::string Section::text(std::string_view key, const std::optional<std::string>& fallback) const {
  const toml::node& node = table_->value(*this, key, fallback);
  if (!node.is_string()) wrong_type(*this, key, "text in quotes", node);
  return node.as_string()->get();
}

std::vector<std::string> Section::texts(std::string_view key,
                                        const std::vector<std::string>& fallback) const {
  std::optional<toml::array> list(std::in_place);
  list->insert(list->end(), fallback.begin(), fallback.end());
  const toml::node& node = table_->value(*this, key, list);
  if (!node.is_array()) return {text(key)};
  std::vector<std::string> texts;
  for (const toml::node& item : *node.as_array()) {
    if (!item.is_string()) wrong_type(*this, key, "text in quotes", item);
    texts.push_back(item.as_string()->get());
  }
  return texts;
}

std::filesystem::path Section::file(std::string_view key) const {
  auto path = std::filesystem::absolute(table_->document->path.parent_path() / text(key)).lexically_normal();
  std::error_code ignored;
  if (!std::filesystem::is_regular_file(path, ignored)) fail(key, "there is no file " + path.string());
  table_->find(key)->as_string()->get() = path.string();
  table_->document->files[full_key(table_->name, key)].path = path;
  return path;
}

void Section::allow_more_rows(std::string_view key, std::vector<std::uint64_t> row_hashes) const {
  table_->document->files.at(full_key(table_->name, key)).row_hashes = std::move(row_hashes);
}

int Section::choice(std::string_view key, const std::vector<std::string>& names,
                    std::optional<int> fallback) const {
  return index_among(*this, key, text(key, fallback ? std::optional(names[*fallback]) : std::nullopt), names);
}

std::vector<bool> Section::choices(std::string_view key, const std::vector<std::string>& names) const {
  std::vector<bool> chosen(names.size());
  for (const std::string& item : texts(key, {})) chosen[index_among(*this, key, item, names)] = true;
  return chosen;
}

Section Section::section(std::string_view key) const {
  toml::node* node = table_->find(key);
  const auto parent = node == nullptr ? table_ : nullptr;
  if (node == nullptr) node = &table_->values->insert(key, toml::table{}).first->second;
  if (!node->is_table()) wrong_type(*this, key, "a table", *node);
  return Section(std::make_shared<Table>(
      Table{table_->document, node->as_table(), full_key(table_->name, key), parent}));
}

std::vector<Section> Section::sections(std::string_view key) const {
  toml::node* node = table_->find(key);
  if (node == nullptr) return {};
  if (!node->is_array()) return {section(key)};
  std::vector<Section> sections;
  for (toml::node& item : *node->as_array()) {
    if (!item.is_table()) wrong_type(*this, key, "tables", item);
    const std::string name = fmt::format("{}[{}]", full_key(table_->name, key), sections.size());
    sections.push_back(
        Section(std::make_shared<Table>(Table{table_->document, item.as_table(), name, nullptr})));
  }
  return sections;
}

std::string Section::place(std::string_view key) const {
  const toml::node* node = table_->values->get(key);
  return table_->document->place(node != nullptr ? *node : *table_->values, full_key(table_->name, key));
}

void Section::fail(std::string_view key, std::string_view problem) const {
  throw InputError(fmt::format("{}: {}", place(key), problem));
}

void Section::notify(std::string_view key, std::string_view text) const {
  table_->document->notices.push_back(fmt::format("{}: {}", place(key), text));
}

}  // namespace slosh
