#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <vector>

namespace slosh {

inline constexpr double largest_table_number = 1e100;  ///< as in scenes

/// A column to look for. Names match whatever their letter case, blanks, hyphens and underscores.
struct TableColumn {
  std::string name;
  std::string unit;                       ///< as "m/s"; numbers that a header gives in another are converted
  std::optional<double> fallback = {};    ///< the value if the file lacks this column; none: it is required
  std::vector<std::string> aliases = {};  ///< other names that it goes by; the earlier count first
  int group = -1;  ///< from 0: of the columns that share it, only the first that the file has is read
};

struct TableFile {
  std::filesystem::path path;
  std::vector<std::string> titles = {};  ///< in place of a header, if there are any; "" passes a column over
};

struct TableRow {
  std::span<const double> values;  ///< finite, and in the order of the columns asked for
  const std::vector<bool>& found;  ///< whether the file has each; if not, its value is the fallback
  std::int64_t index;              ///< among the rows of numbers, from 0
  std::int64_t line;               ///< in the file, from 1
};

struct TableSummary {
  std::vector<bool> found;          ///< for each column asked for
  std::vector<std::string> unread;  ///< the titles of the other columns that hold numbers other than zero
};

/// Reads a user's table of numbers, as people and spreadsheets save them, one row at a time and without MPI.
/// Throws an InputError that names file and line, possibly after the last row, if the table is ambiguous, is
/// in unknown units, or has no rows.
TableSummary read_table(const TableFile& file, const std::vector<TableColumn>& columns,
                        const std::function<void(const TableRow&)>& on_row);

}  // namespace slosh
