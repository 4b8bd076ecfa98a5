#pragma once

#include <initializer_list>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "io/tables/table_reader.hpp"

namespace slosh {

/// Only the letters, digits and non-ASCII characters of `text`, in lower case.
std::string folded(std::string_view text);

/// Whether a word of `title` matches one of the shell `patterns`. "RotY_2" has the words rot, y and 2.
bool mentions(std::string_view title, std::initializer_list<const char*> patterns);

/// What turns a number in the `stated` unit into one in `unit`, if both measure the same thing.
std::optional<double> unit_factor(std::string_view stated, std::string_view unit);

/// The names that a vector's component goes by: "vel x", "x vel" and "vel in x", for each of `stems`.
std::vector<std::string> component_names(std::initializer_list<std::string_view> stems, int axis);

/// Tells which of the columns asked for a title names.
class ColumnNames {
 public:
  struct Match {
    std::size_t column = 0;
    std::size_t rank = 0;          ///< of two titles for one column, the lower counts
    std::string unit;              ///< as stated; empty if it is not
    std::optional<double> factor;  ///< none if the unit does not fit the column
  };

  explicit ColumnNames(const std::vector<TableColumn>& columns);

  /// `unit_below` is what a row of units says.
  std::optional<Match> match(std::string_view title, std::string_view unit_below = {}) const;

 private:
  struct Alias {
    std::size_t column, rank;
    std::string unit;
  };
  std::map<std::string, std::vector<Alias>> aliases_;
};

}  // namespace slosh
