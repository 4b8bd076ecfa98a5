#include "bodies/motion_formats.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <utility>

#include "io/tables/table_records.hpp"
#include "io/tables/table_titles.hpp"

namespace slosh {
namespace {

void skip_blanks(std::string_view& text) {
  text.remove_prefix(std::min(text.find_first_not_of(" \t"), text.size()));
}

/// Takes a number off the front of `text`, if there is one.
std::optional<double> take_number(std::string_view& text) {
  const char* start = text.data() + (text.starts_with('+') ? 1 : 0);
  double value = 0;
  const auto [end, error] = std::from_chars(start, text.data() + text.size(), value);
  if (error != std::errc() || !(std::abs(value) <= largest_table_number)) return {};
  text.remove_prefix(end - text.data());
  return value;
}

std::vector<double> numbers_among(std::string_view text) {
  std::vector<double> numbers;
  while (!text.empty()) {
    if (const auto number = take_number(text)) {
      numbers.push_back(*number);
    } else {
      text.remove_prefix(1);
    }
  }
  return numbers;
}

/// The brackets and numbers of an OpenFOAM file, without its comments and its FoamFile { ... }.
class FoamTokens {
 public:
  explicit FoamTokens(const std::filesystem::path& path) : records_(path) {}

  const TableRecords& records() const { return records_; }
  double number() const { return number_; }

  /// A bracket; 'n' for a number; '?' for anything else; '\0' at the end.
  char next() {
    while (true) {
      skip_blanks(rest_);
      if (rest_.empty() || rest_.starts_with("//")) {
        if (!next_line()) return '\0';
      } else if (rest_.starts_with("/*") || rest_.starts_with("FoamFile")) {
        skip_past(rest_.starts_with("/*") ? "*/" : "}");
      } else if (const auto value = take_number(rest_)) {
        number_ = *value;
        return 'n';
      } else {
        const char c = std::exchange(rest_, rest_.substr(1)).front();
        return c == '(' || c == ')' ? c : '?';
      }
    }
  }

 private:
  bool next_line() {
    const bool more = records_.next();
    rest_ = records_.text();
    return more;
  }

  void skip_past(std::string_view end) {
    while (rest_.find(end) == std::string_view::npos) {
      if (!next_line()) return;
    }
    rest_.remove_prefix(rest_.find(end) + end.size());
  }

  TableRecords records_;
  std::string_view rest_;
  double number_ = 0;
};

}  // namespace

bool read_peer_record(MotionRecord& record) {
  TableRecords records(record.path);
  std::array<std::string, 4> lines;
  for (std::string& line : lines) line = records.next() ? records.text() : "";
  const std::vector<double> sampling = numbers_among(lines[3]);
  if (!mentions(lines[3], {"npts"}) || !mentions(lines[3], {"dt"}) || sampling.size() < 2) return false;
  const double count = sampling[0];
  const double step = sampling[1];
  if (step <= 0) records.fail("DT must be above 0");

  const int derivative = mentions(lines[2], {"acc*"}) ? 2 : mentions(lines[2], {"vel*"}) ? 1 : 0;
  std::optional<double> factor;
  std::vector<std::string_view> words;
  split_cells(lines[2], ' ', words);
  for (std::size_t i = 2; i < words.size(); ++i) {
    if (folded(words[i - 2]) == "units")
      factor = unit_factor(words[i], std::array{"m", "m/s", "m/s^2"}[derivative]);
  }
  if (!factor) records.fail("expected a line such as 'ACCELERATION TIME SERIES IN UNITS OF G'", 3);

  const std::string component = lines[1].substr(lines[1].find_last_of(',') + 1);
  const bool down = mentions(component, {"dwn", "down"});
  MotionRecord::Column& column = record.columns[down || mentions(component, {"up", "vertical"}) ? 2 : 0];
  column.derivative = derivative;
  while (records.next()) {
    std::string_view rest = records.text();
    for (skip_blanks(rest); !rest.empty(); skip_blanks(rest)) {
      const auto value = take_number(rest);
      if (!value) records.fail(fmt::format("'{:.20}' is not a finite number", rest));
      record.add_time(static_cast<double>(record.times.size()) * step, records.line());
      column.values.push_back(*value * *factor * (down ? -1 : 1));
    }
  }
  if (record.times.empty() || static_cast<double>(record.times.size()) < count) {
    records.fail(fmt::format("NPTS is {}, but the file ends after {} values", count, record.times.size()), 4);
  }
  return true;
}

bool read_openfoam_table(MotionRecord& record) {
  FoamTokens tokens(record.path);
  char token = tokens.next();
  if (token == 'n') token = tokens.next();  // the count, which users leave behind when they add rows
  if (token != '(' || (token = tokens.next()) != '(') return false;

  record.turns_z_first = true;
  for (; token == '('; token = tokens.next()) {
    std::vector<double> row;
    for (const char wanted : std::string_view("n((nnn)(nnn)))")) {
      if (tokens.next() != wanted)
        tokens.records().fail("expected a row such as (time ((x y z) (rx ry rz)))");
      if (wanted == 'n') row.push_back(tokens.number());
    }
    record.add_time(row[0], tokens.records().line());
    for (std::size_t i = 0; i < 6; ++i) record.columns[i].values.push_back(row[1 + i]);
  }
  if (token != ')') tokens.records().fail("expected another row, or the ')' that ends the list");
  if (token = tokens.next(); token == '(' || token == 'n')
    tokens.records().fail("this row is after the list's ')'");
  return true;
}

}  // namespace slosh
