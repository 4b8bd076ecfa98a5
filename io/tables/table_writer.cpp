#include "io/tables/table_writer.hpp"

#include <fcntl.h>
#include <fmt/format.h>

#include <algorithm>
#include <fstream>
#include <system_error>

namespace slosh {

std::string text_cell(const std::string& name) {
  const std::size_t sign = name.find_first_of("=+-@");
  std::string cell = sign != std::string::npos && sign == name.find_first_not_of(" \t\r\n") ? "'" : "";
  for (const char c : name) {
    cell += c == '\n' || c == '\r' || c == '\t' ? ' ' : c;
    if (c == '"') cell += c;
  }
  return cell.find_first_of(",;\"") == std::string::npos ? cell : '"' + cell + '"';
}

std::int64_t whole_rows_in(const std::filesystem::path& path) {
  std::ifstream file(path, std::ios::binary);
  return std::max<std::int64_t>(std::count(std::istreambuf_iterator<char>(file), {}, '\n') - 1, 0);
}

TableWriter::TableWriter(std::filesystem::path path, std::int64_t kept_rows) : path_(std::move(path)) {
  std::ifstream existing(path_, std::ios::binary);
  if (!existing) return;
  std::string line;
  for (std::int64_t row = 0; kept_rows > 0 && row <= kept_rows; ++row) {  // row 0 is the header
    if (std::getline(existing, line).eof()) break;
    bytes_ += std::ssize(line) + 1;
    rows_ = row;
    if (row == 0) header_ = ',' + line + ',';
  }
  file_.emplace(path_, O_WRONLY | O_APPEND).truncate(bytes_);
}

void TableWriter::append(const NamedValues& row) {
  if (!file_) file_.emplace(path_, O_WRONLY | O_APPEND | O_CREAT | O_TRUNC);
  std::string text;
  if (bytes_ == 0) {
    for (const auto& [name, value] : row) text += text_cell(name) + ',';
    text.back() = '\n';
  }
  // A table that an earlier release began has no place for the columns that came later.
  const bool is_narrower = !header_.empty() && std::ranges::count(header_, ',') - 1 < std::ssize(row);
  for (const auto& [name, value] : row) {
    if (!is_narrower || header_.find(',' + text_cell(name) + ',') != std::string::npos)
      text += fmt::format("{},", value);
  }
  text.back() = '\n';

  try {
    file_->write(text);
  } catch (const std::system_error&) {
    file_->truncate(bytes_);  // half a number would read as a wrong one
    throw;
  }
  bytes_ += std::ssize(text);
  ++rows_;
}

void TableWriter::flush() const {
  if (file_) file_->flush();
}

}  // namespace slosh
