#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>

#include "domains/named_values.hpp"
#include "io/files.hpp"

namespace slosh {

/// A name as one cell on one line, which a spreadsheet will not take for a formula.
std::string text_cell(const std::string& name);

/// The rows below a table's header that have their line end; 0 if there is no such file.
std::int64_t whole_rows_in(const std::filesystem::path& path);

/// A CSV file that grows by whole rows, written by this process alone. Numbers read back to the same bits.
class TableWriter {
 public:
  /// Continues after the first `kept_rows` rows of the file, and drops any later ones. The file is made with
  /// its first row.
  TableWriter(std::filesystem::path path, std::int64_t kept_rows);

  void append(const NamedValues& row);
  void flush() const;
  std::int64_t rows() const { return rows_; }

 private:
  std::filesystem::path path_;
  std::string header_;  ///< that was kept, between two more commas
  std::optional<File> file_;
  std::int64_t rows_ = 0;
  std::int64_t bytes_ = 0;
};

}  // namespace slosh
