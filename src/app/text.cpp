#include "app/text.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdio>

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
  if (text.find_first_not_of("0123456789:-") != std::string::npos || std::ranges::count(text, '-') > 1)
    return {};
  const std::string with_days = text.find('-') == std::string::npos ? "0-" + text : text;
  int days = 0, hours = 0, minutes = 0, seconds = 0, length = 0;
  std::sscanf(with_days.c_str(), "%6d-%6d:%2d:%2d%n", &days, &hours, &minutes, &seconds, &length);
  if (length != std::ssize(with_days) || minutes > 59 || seconds > 59) return {};
  return ((days * 24.0 + hours) * 60 + minutes) * 60 + seconds;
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
