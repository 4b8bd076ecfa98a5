#include "io/tables/table_records.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <system_error>

#include "domains/error.hpp"

namespace slosh {
namespace {

constexpr std::size_t longest_record = 1 << 20;  // bytes
constexpr std::size_t block_bytes = 1 << 16;

/// What word processors and spreadsheets put in the place of plain characters.
void make_plain(std::string& text) {
  if (std::ranges::all_of(text, [](char c) { return (c & 0x80) == 0; })) return;
  using Change = std::pair<std::string_view, std::string_view>;
  constexpr std::array changes{Change{"\ufeff", ""},  Change{"\u00a0", " "}, Change{"\u202f", " "},
                               Change{"\u2212", "-"}, Change{"\uff08", "("}, Change{"\uff09", ")"},
                               Change{"\uff3b", "["}, Change{"\uff3d", "]"}};
  std::string plain;
  for (std::string_view rest = text; !rest.empty();) {
    const auto* found = std::ranges::find_if(changes, [&](Change c) { return rest.starts_with(c.first); });
    const Change change = found != changes.end() ? *found : Change{rest.substr(0, 1), rest.substr(0, 1)};
    plain += change.second;
    rest.remove_prefix(change.first.size());
  }
  text = plain;
}

std::string_view trimmed(std::string_view text) {
  text.remove_prefix(std::min(text.find_first_not_of(" \t"), text.size()));
  return text.substr(0, text.find_last_not_of(" \t") + 1);
}

}  // namespace

TableRecords::TableRecords(std::filesystem::path path)
    : path_(std::move(path)), file_(path_, std::ios::binary) {
  if (!file_) throw InputError(fmt::format("{}: {}", path_.string(), std::generic_category().message(errno)));
  std::string mark(2, '\0');
  file_.read(mark.data(), 2);
  if (mark == "\xff\xfe" || mark == "\xfe\xff") from_utf16_.reset(iconv_open("UTF-8", "UTF-16"), iconv_close);
  file_.clear();
  file_.seekg(0);
}

void TableRecords::refill() {
  at_ = 0;
  buffer_.resize(block_bytes);
  buffer_.resize(file_.read(buffer_.data(), block_bytes).gcount());
  if (file_.bad()) fail("the file cannot be read");
  if (!from_utf16_) return;

  undecoded_ += buffer_;
  buffer_.resize(2 * undecoded_.size());
  char* in = undecoded_.data();
  char* out = buffer_.data();
  std::size_t in_left = undecoded_.size();
  std::size_t out_left = buffer_.size();
  const bool stopped = iconv(from_utf16_.get(), &in, &in_left, &out, &out_left) == std::string::npos;
  if (stopped && errno != EINVAL) fail("this is not valid UTF-16 text");
  undecoded_.erase(0, undecoded_.size() - in_left);
  buffer_.resize(buffer_.size() - out_left);
}

int TableRecords::peek() {
  if (at_ == buffer_.size()) refill();
  return at_ < buffer_.size() ? static_cast<unsigned char>(buffer_[at_]) : EOF;
}

bool TableRecords::next() {
  text_.clear();
  line_ = lines_ended_ + 1;
  if (peek() == EOF) return false;

  bool quoted = false;
  bool quote_may_open = true;  // elsewhere, as in 5" pipe, a quote is only a character
  for (int c = peek(); c != EOF; c = peek()) {
    ++at_;
    if (c == '\r' && peek() == '\n') continue;
    if (c == '\r' || c == '\n') {
      ++lines_ended_;
      if (!quoted) break;
      c = ' ';
    }
    if (c == '\0') fail("this is not a text file; save the table as CSV");
    if (text_.size() == longest_record) fail("a row may be at most 1 MiB long");
    if (c == '"' && (quoted || quote_may_open)) {
      quoted = !quoted;
      quote_may_open = true;
    } else if (c != ' ') {
      quote_may_open =
          c == ',' || c == ';' || c == '\t' || c == '|' || c == 0xbf;  // the end of a byte-order mark
    }
    text_ += static_cast<char>(c);
  }
  if (quoted) fail("a quote opens here and never closes");
  make_plain(text_);
  return true;
}

void TableRecords::fail(std::string_view problem, std::int64_t line) const {
  throw InputError(fmt::format("{}:{}: {}", path_.string(), line > 0 ? line : line_, problem));
}

bool is_comment(std::string_view record) {
  if (!record.starts_with('#')) return false;
  const std::string_view word = record.substr(1, record.find_first_of(",;\t| ") - 1);
  return !(word == "N/A" || word == "NV" || word.ends_with('!') || word.ends_with('?'));
}

void split_cells(std::string_view record, char separator, std::vector<std::string_view>& cells) {
  cells.clear();
  const auto separates = [&](char c) { return c == separator || (separator == ' ' && c == '\t'); };
  for (std::size_t start = 0; start <= record.size();) {
    std::size_t end = start;
    while (end < record.size() && record[end] == ' ' && separator != ' ') ++end;
    while (end < record.size() && record[end] == '"') {
      end = std::min(record.find('"', end + 1), record.size() - 1) + 1;
    }
    while (end < record.size() && !separates(record[end])) ++end;

    std::string_view cell = trimmed(record.substr(start, end - start));
    if (cell.size() >= 2 && cell.front() == '"' && cell.back() == '"') {
      cell = trimmed(cell.substr(1, cell.size() - 2));
    }
    if (separator != ' ' || end > start) cells.push_back(cell);
    start = end + 1;
  }
}

}  // namespace slosh
