#include "geometry/files/words.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>

#include "domains/error.hpp"

namespace slosh {
namespace {

/// A backslash joins two lines of an OBJ file.
bool is_blank(char c) { return static_cast<unsigned char>(c) <= ' ' || c == '\\'; }

template <class T>
bool parse(std::string_view word, T& value) {
  if (word.starts_with('+')) word.remove_prefix(1);
  const auto [end, error] = std::from_chars(word.data(), word.data() + word.size(), value);
  return error == std::errc() && end == word.data() + word.size();
}

}  // namespace

Words Words::line() {
  const auto length =
      std::ranges::find_if(rest_, [](char c) { return c == '\n' || c == '\r'; }) - rest_.begin();
  Words line = *this;
  line.rest_ = rest_.substr(0, length);
  rest_.remove_prefix(length);
  rest_.remove_prefix(rest_.starts_with("\r\n") ? 2 : rest_.empty() ? 0 : 1);
  return line;
}

std::string_view Words::word() {
  const auto* start = std::ranges::find_if_not(rest_, is_blank);
  const auto* end = std::find_if(start, rest_.end(), is_blank);
  rest_ = {end, rest_.end()};
  return {start, end};
}

double Words::as_number(std::string_view word) const {
  double value = 0;
  if (parse(word, value)) return value;
  std::string with_point(word);  // some exporters follow the locale
  std::ranges::replace(with_point, ',', '.');
  if (!parse(with_point, value)) reject(word, "a number");
  return value;
}

std::int64_t Words::as_integer(std::string_view word) const {
  std::int64_t value = 0;
  if (!parse(word, value)) reject(word, "a whole number");
  return value;
}

void Words::reject(std::string_view found, std::string_view expected) const {
  constexpr std::size_t most_shown = 30;
  const auto line = std::count(file_.data(), found.data(), '\n') + 1;
  if (found.empty()) throw InputError(fmt::format("is truncated: line {} lacks {}", line, expected));
  std::string shown(found.substr(0, most_shown));
  std::ranges::replace_if(
      shown, [](unsigned char c) { return c > '~'; }, '?');
  throw InputError(fmt::format("is damaged: line {} has '{}' in place of {}", line, shown, expected));
}

std::string_view without_zeros(std::string_view text) {
  if (text.ends_with('\0')) text.remove_suffix(1);
  if (const std::size_t at = text.find('\0'); at != std::string_view::npos) {
    throw InputError(fmt::format("is damaged, or is not UTF-8 text: line {} holds zero bytes",
                                 std::ranges::count(text.substr(0, at), '\n') + 1));
  }
  return text;
}

}  // namespace slosh
