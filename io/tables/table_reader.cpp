#include "io/tables/table_reader.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <numeric>
#include <utility>

#include "io/tables/table_header.hpp"
#include "io/tables/table_records.hpp"
#include "io/tables/table_titles.hpp"

namespace slosh {
namespace {

/// Drops the separators between thousands where they cannot be anything else: blanks, or a point or comma
/// that the other one follows. Returns whether there were any.
bool ungroup(std::string& digits) {
  const std::size_t first = digits.find_first_of(".,' ");
  if (first == std::string::npos || first == 0 || first > (digits[0] == '-' ? 4 : 3)) return false;
  const char separator = digits[first];
  std::size_t end = first;
  while (end < digits.size() && digits[end] == separator &&
         std::min(digits.find_first_not_of("0123456789", end + 1), digits.size()) == end + 4) {
    end += 4;
  }
  const bool decimals_follow =
      end < digits.size() && digits[end] != separator && (digits[end] == '.' || digits[end] == ',');
  const bool whole = end == digits.size() && (separator == ' ' || separator == '\'');
  if (end == first || !(decimals_follow || whole)) return false;
  std::erase(digits, separator);
  return true;
}

/// Reads numbers with a decimal point or a decimal comma, and sees to it that the table as a whole leaves no
/// doubt whether 1,234 is about one or about a thousand.
class NumberReader {
 public:
  NumberReader(const TableRecords& records, char separator)
      : records_(records), usual_mark_(separator == ';' ? ',' : '.') {}

  double read(std::string_view cell, const std::string& column) {
    if (cell.empty()) records_.fail(fmt::format("the column '{}' is empty", column));
    digits_ = cell.substr(cell.starts_with('+') ? 1 : 0);
    if (ungroup(digits_) && digits_.find_first_of(".,") != std::string::npos) mark_is_decimal_ = true;
    const std::size_t mark = digits_.find_first_of(".,");
    const char written_mark = mark != std::string::npos ? std::exchange(digits_[mark], '.') : '\0';

    double value = 0;
    const char* end = digits_.data() + digits_.size();
    const auto [stop, error] = std::from_chars(digits_.data(), end, value);
    if (error != std::errc() || stop != end || !std::isfinite(value)) {
      const bool grouped = cell.find_first_not_of("0123456789.,' ", 1) == std::string_view::npos;
      records_.fail(fmt::format("'{:.40}' in the column '{}' is not a finite number{}", cell, column,
                                grouped ? "; save numbers without thousands separators" : ""));
    }
    if (written_mark != '\0') note_mark(written_mark, mark, cell);
    return value;
  }

  void finish() const {
    if (mark_ == '\0' || mark_ == usual_mark_ || mark_is_decimal_) return;
    records_.fail(fmt::format("in '{}', the '{}' may separate decimals or thousands; save the table with "
                              "'{}' before decimals and without thousands separators",
                              example_, mark_, usual_mark_),
                  example_line_);
  }

 private:
  void note_mark(char mark, std::size_t at, std::string_view cell) {
    if (mark_ == '\0') {
      mark_ = mark;
      example_ = cell.substr(0, 40);
      example_line_ = records_.line();
    }
    if (mark != mark_) {
      records_.fail(
          fmt::format("'{:.40}' here and '{}' on line {} mix points and commas; save numbers "
                      "without thousands separators",
                      cell, example_, example_line_));
    }
    if (mark_is_decimal_) return;
    const std::size_t first = digits_.starts_with('-') ? 1 : 0;
    const bool could_group = at > first && at - first <= 3 && digits_[first] != '0' &&
                             digits_.size() == at + 4 && digits_.find_first_of("eE") == std::string::npos;
    mark_is_decimal_ = !could_group;
  }

  const TableRecords& records_;
  char usual_mark_;
  char mark_ = '\0';
  bool mark_is_decimal_ = false;
  std::string example_;
  std::int64_t example_line_ = 0;
  std::string digits_;
};

/// Whether a cell looks like a number other than zero.
bool is_data(std::string_view cell) {
  return cell.find_first_not_of("0123456789+-.,' eE") == std::string_view::npos &&
         cell.find_first_of("123456789") < cell.find_first_of("eE");
}

void reject_totals(const TableRecords& records, const std::vector<std::string_view>& cells) {
  for (const std::string_view cell : cells) {
    if (cell.empty() || cell.front() < 'A') continue;
    const std::string word = folded(cell);
    if (word == "total" || word == "totals" || word == "sum") records.fail("remove this row of totals");
  }
}

}  // namespace

TableSummary read_table(const TableFile& file, const std::vector<TableColumn>& columns,
                        const std::function<void(const TableRow&)>& on_row) {
  TableRecords records(file.path);
  const TableHeader header = find_header(records, columns, file.titles);
  const std::size_t width = header.titles.size();
  NumberReader numbers(records, header.separator);

  TableSummary summary;
  std::vector<std::size_t> idle(file.titles.empty() ? width : 0);  // cells that have shown no data so far
  std::iota(idle.begin(), idle.end(), 0);
  for (const auto& source : header.sources) {
    summary.found.push_back(source.has_value());
    if (source) std::erase(idle, source->cell);
  }

  std::vector<std::string_view> cells;
  std::vector<double> values(columns.size());
  std::int64_t rows = 0;
  do {
    if (is_comment(records.text())) continue;
    split_cells(records.text(), header.separator, cells);
    while (!cells.empty() && cells.back().empty()) cells.pop_back();
    if (cells.empty()) continue;
    if (cells.size() > width || (header.separator == ' ' && cells.size() < width)) {
      records.fail(fmt::format("this row has {} cells, but the header has {}{}", cells.size(), width,
                               header.separator == ',' ? "; decimal commas need ';' between cells" : ""));
    }
    reject_totals(records, cells);
    const auto cell = [&](std::size_t i) { return i < cells.size() ? cells[i] : std::string_view(); };

    for (std::size_t i = 0; i < columns.size(); ++i) {
      const auto& source = header.sources[i];
      values[i] = source ? numbers.read(cell(source->cell), header.titles[source->cell]) * source->factor
                         : *columns[i].fallback;
      if (std::abs(values[i]) > largest_table_number)
        records.fail("a number in this row is too large to work with");
    }
    const auto reached = std::ranges::lower_bound(idle, cells.size());
    idle.erase(std::remove_if(idle.begin(), reached,
                              [&](std::size_t i) {
                                if (is_data(cells[i])) summary.unread.push_back(header.titles[i]);
                                return is_data(cells[i]);
                              }),
               reached);
    on_row({values, summary.found, rows++, records.line()});
  } while (records.next());
  numbers.finish();
  return summary;
}

}  // namespace slosh
