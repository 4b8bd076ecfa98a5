#pragma once

#include <cstdint>
#include <string_view>

#include "domains/vec3.hpp"

namespace slosh {

/// Goes through the text of a mesh file. What is amiss throws an InputError that names the line.
class Words {
 public:
  explicit Words(std::string_view text) : file_(text), rest_(text) {}

  bool done() const { return rest_.empty(); }
  std::string_view rest() const { return rest_; }

  /// Takes the rest of the line, with its end.
  Words line();
  /// Empty at the end.
  std::string_view word();
  double number() { return as_number(word()); }
  Vec3d point() { return {number(), number(), number()}; }

  double as_number(std::string_view word) const;
  std::int64_t as_integer(std::string_view word) const;
  /// `found` is a word of this text.
  [[noreturn]] void reject(std::string_view found, std::string_view expected) const;

 private:
  std::string_view file_, rest_;
};

/// Refuses text that holds zero bytes, as an unfinished copy does. One may end it.
std::string_view without_zeros(std::string_view text);

}  // namespace slosh
