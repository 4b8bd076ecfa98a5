#pragma once

#include <iconv.h>

#include <cstdint>
#include <filesystem>
#include <fstream>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

namespace slosh {

/// The records of a text table: its lines, whatever ends them, but with quoted line breaks kept inside.
class TableRecords {
 public:
  explicit TableRecords(std::filesystem::path path);

  /// Moves to the next record; false at the end of the file.
  bool next();
  const std::string& text() const { return text_; }
  std::int64_t line() const { return line_; }

  /// Throws an InputError that reads "file:line: problem". A `line` of 0 stands for the present record's.
  [[noreturn]] void fail(std::string_view problem, std::int64_t line = 0) const;

 private:
  int peek();
  void refill();

  std::filesystem::path path_;
  std::ifstream file_;
  std::shared_ptr<void> from_utf16_;  ///< an iconv_t, for files that start with that byte-order mark
  std::string undecoded_;
  std::string buffer_;
  std::size_t at_ = 0;
  std::string text_;
  std::int64_t line_ = 0;
  std::int64_t lines_ended_ = 0;
};

/// A spreadsheet's "#N/A" or "#DIV/0!" is a failed cell, not a comment.
bool is_comment(std::string_view record);

/// Splits a record into cells, without their quotes and outer blanks. A blank as `separator` stands for any
/// run of blanks.
void split_cells(std::string_view record, char separator, std::vector<std::string_view>& cells);

}  // namespace slosh
