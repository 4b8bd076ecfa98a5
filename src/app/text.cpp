#include "app/text.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdio>
#include <regex>

namespace slosh {

std::string count_text(double count) {
  if (!(count < 1e15)) return fmt::format("{:.3g}", count);
  std::string text = fmt::format("{:.0f}", count);
  for (auto at = std::ssize(text) - 3; at > 0; at -= 3) text.insert(at, 1, ',');
  return text;
}

std::string count_text(double count, std::string_view noun) {
  return fmt::format("{} {}{}", count_text(count), noun, count == 1 ? "" : "s");
}

std::string bytes_text(double bytes) {
  constexpr std::array units{"bytes", "kB", "MB", "GB", "TB", "PB", "EB"};
  std::size_t unit = 0;
  for (; bytes >= 999.5 && unit + 1 < units.size(); ++unit) bytes /= 1000;
  return fmt::format("{:.3g} {}", bytes, units[unit]);
}

std::string clock_text(double seconds) {
  const long whole = std::lround(std::clamp(seconds, 0.0, 1e15));
  const long days = whole / 86400;
  return fmt::format("{}{:02}:{:02}:{:02}", days > 0 ? fmt::format("{}-", days) : "", whole / 3600 % 24,
                     whole / 60 % 60, whole % 60);
}

std::optional<double> seconds_from_clock(const std::string& text) {
  if (text == "UNLIMITED" || text == "INFINITE") return HUGE_VAL;
  static const std::regex with_days(R"((\d{1,6})-(\d{1,6})(?::([0-5]?\d)(?::([0-5]?\d))?)?)");
  static const std::regex with_hours(R"(()(\d{1,6}):([0-5]?\d):([0-5]?\d))");
  static const std::regex with_minutes(R"(()()(\d{1,8})(?::([0-5]?\d))?)");
  for (const std::regex& form : {with_days, with_hours, with_minutes}) {
    std::smatch parts;
    if (!std::regex_match(text, parts, form)) continue;
    const auto part = [&](int which) { return std::stod("0" + parts.str(which)); };
    return ((part(1) * 24 + part(2)) * 60 + part(3)) * 60 + part(4);
  }
  return {};
}

void say(const Communicator& comm, std::string_view line) {
  if (!comm.is_root()) return;
  std::fputs((std::string(line) + '\n').c_str(), stdout);  // a log on a full disk must not end the run
  std::fflush(stdout);
}

void notify(const Communicator& comm, std::string_view text) {
  if (comm.is_root()) fmt::print(stderr, "slosh: {}\n", text);
}

void print_labelled(std::string_view label, std::string_view text) { fmt::print("{:<22} {}\n", label, text); }

}  // namespace slosh
