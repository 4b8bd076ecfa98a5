#include "io/tables/table_titles.hpp"

#include <fmt/format.h>
#include <fnmatch.h>

#include <algorithm>
#include <array>
#include <numbers>

namespace slosh {
namespace {

constexpr std::size_t longest_title = 100;  // bytes

bool is_digit(char c) { return c >= '0' && c <= '9'; }
bool is_capital(char c) { return c >= 'A' && c <= 'Z'; }
bool is_small(char c) { return c >= 'a' && c <= 'z'; }
bool is_word_character(char c) { return (c & 0x80) != 0 || is_digit(c) || is_capital(c) || is_small(c); }

/// The signs in units, as UTF-8 and as Latin-1 have them, in ASCII; and x' as x dot.
std::string spelled_out(std::string_view text) {
  using Change = std::pair<std::string_view, std::string_view>;
  constexpr std::array changes{Change{"\u00b0", " deg"}, Change{"\u00ba", " deg"}, Change{"\u00b2", "2"},
                               Change{"\u00b9", "1"},    Change{"\u207b", "-"},    Change{"\u00b7", " "},
                               Change{"\u00b5", "u"},    Change{"\u03bc", "u"},    Change{"\xb0", " deg"},
                               Change{"\xb2", "2"},      Change{"\xb5", "u"}};
  std::string ascii(text);
  if (ascii.ends_with('\'') && !ascii.starts_with('\'')) ascii.replace(ascii.size() - 1, 1, " dot");
  for (const auto& [sign, letters] : changes) {
    for (std::size_t at = 0; (at = ascii.find(sign, at)) != std::string::npos;) {
      ascii.replace(at, sign.size(), letters);
    }
  }
  return ascii;
}

std::vector<std::string> words_of(std::string_view text) {
  std::vector<std::string> words;
  char last = ' ';
  for (const char c : text) {
    const bool starts =
        !is_word_character(last) || is_digit(c) != is_digit(last) || (is_capital(c) && is_small(last));
    if (is_word_character(c) && starts) words.emplace_back();
    if (is_word_character(c)) words.back() += folded({&c, 1});
    last = c;
  }
  return words;
}

/// A title's letters, less the words that say nothing about the quantity.
std::string essence_of(std::string_view title) {
  constexpr std::array<std::string_view, 19> fillers{
      "the",    "of",        "about",    "along",      "around", "axis", "direction",
      "dir",    "component", "tank",     "coordinate", "coord",  "ship", "body",
      "vessel", "platform",  "measured", "particle",   "elapsed"};
  std::string letters;
  for (const std::string& word : words_of(title)) {
    if (std::ranges::count(fillers, word) == 0) letters += word;
  }
  return letters;
}

/// By the unit to convert to, and the folded spelling of the one to convert from.
using UnitTable = std::map<std::pair<std::string, std::string>, double>;

UnitTable known_units() {
  struct Unit {
    std::string base;
    double factor;
    std::vector<std::string> spellings;
  };
  constexpr double standard_gravity = 9.80665;
  const std::vector<Unit> units{{"m", 1, {"m", "meter", "meters", "metre", "metres"}},
                                {"m", 1e3, {"km"}},
                                {"m", 1e-2, {"cm", "centimeter", "centimeters", "centimetre", "centimetres"}},
                                {"m", 1e-3, {"mm", "millimeter", "millimeters", "millimetre", "millimetres"}},
                                {"m", 1e-6, {"um"}},
                                {"m", 0.3048, {"ft", "feet"}},
                                {"m", 0.0254, {"in", "inch", "inches"}},
                                {"deg", 1, {"deg", "degs", "degree", "degrees"}},
                                {"deg", 180 / std::numbers::pi, {"rad", "radian", "radians"}},
                                {"deg", 0.18 / std::numbers::pi, {"mrad"}},
                                {"s", 1, {"s", "sec", "secs", "second", "seconds"}},
                                {"s", 1e-3, {"ms", "msec", "millisecond", "milliseconds"}},
                                {"s", 1e-6, {"us"}},
                                {"s", 1e-9, {"ns"}},
                                {"s", 60, {"min", "minutes"}},
                                {"s", 3600, {"h", "hours"}},
                                {"kg", 1, {"kg", "kilogram", "kilograms"}},
                                {"kg", 1e-3, {"g"}},
                                {"m/s", 1 / 3.6, {"kmh", "kph"}},
                                {"m/s", 1852.0 / 3600, {"kn", "knots"}},
                                {"deg/s", 6, {"rpm"}},
                                {"m/s^2", standard_gravity, {"g", "gs"}},
                                {"m/s^2", 1e-2, {"gal"}}};
  UnitTable table;
  for (const auto& [base, factor, spellings] : units) {
    for (const std::string& spelling : spellings) {
      table[{base, spelling}] = factor;
      if (base != "m" && base != "deg") continue;
      for (const std::string second : {"s", "sec", "second", "ps", "pers", "persec", "persecond"}) {
        for (const char* power : {"", "1"}) table[{base + "/s", spelling + second + power}] = factor;
        for (const std::string& power : {std::string("2"), second})
          table[{base + "/s^2", spelling + second + power}] = factor;
      }
    }
  }
  return table;
}

}  // namespace

std::string folded(std::string_view text) {
  std::string letters;
  for (const char c : text) {
    if (is_word_character(c)) letters += is_capital(c) ? static_cast<char>(c | 0x20) : c;
  }
  return letters;
}

bool mentions(std::string_view title, std::initializer_list<const char*> patterns) {
  return std::ranges::any_of(words_of(spelled_out(title.substr(0, longest_title))), [&](const auto& word) {
    return std::ranges::any_of(patterns, [&](const char* p) { return fnmatch(p, word.c_str(), 0) == 0; });
  });
}

std::optional<double> unit_factor(std::string_view stated, std::string_view unit) {
  static const UnitTable table = known_units();
  const std::string letters = folded(spelled_out(stated.substr(0, longest_title)));
  // Milliseconds are not metres a second.
  if (unit == "m/s" && letters == "ms" && stated.find("ms") != std::string_view::npos) return {};
  const auto found = table.find({std::string(unit), letters});
  return found != table.end() ? std::optional(found->second) : std::nullopt;
}

std::vector<std::string> component_names(std::initializer_list<std::string_view> stems, int axis) {
  std::vector<std::string> names;
  const char letter = "xyz"[axis];
  for (const std::string_view stem : stems) {
    names.insert(names.end(), {fmt::format("{} {}", stem, letter), fmt::format("{} {}", letter, stem),
                               fmt::format("{} in {}", stem, letter)});
  }
  return names;
}

ColumnNames::ColumnNames(const std::vector<TableColumn>& columns) {
  for (std::size_t column = 0; column < columns.size(); ++column) {
    const TableColumn& wanted = columns[column];
    aliases_[folded(wanted.name)].push_back({column, 0, wanted.unit});
    for (std::size_t i = 0; i < wanted.aliases.size(); ++i) {
      aliases_[folded(wanted.aliases[i])].push_back({column, i + 1, wanted.unit});
    }
  }
}

std::optional<ColumnNames::Match> ColumnNames::match(std::string_view title,
                                                     std::string_view unit_below) const {
  if (title.size() > longest_title) return {};
  const std::string text = spelled_out(title);
  // The longest name that the title starts with; what follows it is the unit.
  for (std::size_t end = text.size(); end > 0; --end) {
    if (!is_word_character(text[end - 1]) || is_word_character(text[end])) continue;
    const auto found = aliases_.find(essence_of(text.substr(0, end)));
    if (found == aliases_.end()) continue;
    const std::size_t wordy = found->first != folded(text.substr(0, end)) ? 1000 : 0;

    std::string unit = text.substr(std::min(text.find_first_not_of(" _/,:)]", end), text.size()));
    const bool surely_unit =
        folded(unit).empty() || unit[0] == '[' || unit[0] == '(' || unit.starts_with("in ");
    if (unit.starts_with("in ")) unit.erase(0, 3);
    if (unit == "in") continue;  // inches, or input
    if (folded(unit).empty()) unit = folded(unit_below).empty() ? "" : unit_below;

    for (const Alias& alias : found->second) {
      const auto factor = unit.empty() ? 1 : unit_factor(unit, alias.unit);
      if (factor) return Match{alias.column, alias.rank + wordy, unit, factor};
      if (!surely_unit) break;  // "x (g)" is an acceleration, but "x_g" need not be
    }
    if (surely_unit) return Match{found->second[0].column, found->second[0].rank + wordy, unit, {}};
  }
  return {};
}

}  // namespace slosh
