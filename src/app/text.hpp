#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "domains/communicator.hpp"

namespace slosh {

/// As "1,000,000".
std::string count_text(double count);
/// As "1 rank" or "2 ranks".
std::string count_text(double count, std::string_view noun);
/// As "1.5 GB".
std::string bytes_text(double bytes);
/// As "2-01:00:59".
std::string clock_text(double seconds);
/// The reverse, for Slurm's forms: M, M:S, H:M:S, D-H, D-H:M, D-H:M:S and UNLIMITED.
std::optional<double> seconds_from_clock(const std::string& text);

/// Prints a line on the root, at once.
void say(const Communicator& comm, std::string_view line);
/// Prints "slosh: text" on the root's standard error.
void notify(const Communicator& comm, std::string_view text);
/// One line of a report that has labels on its left.
void print_labelled(std::string_view label, std::string_view text);

}  // namespace slosh
