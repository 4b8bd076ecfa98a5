#include "io/tables/table_header.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <set>

#include "io/tables/table_titles.hpp"

namespace slosh {
namespace {

constexpr std::size_t header_reach = 256 << 10;  // bytes from the start of the file
constexpr std::array separators{'\t', ';', ',', '|', ' '};

/// A record that may be the header, and what a row of units below it says.
struct Heading {
  char separator = ',';
  std::vector<std::string> titles, units;
  std::int64_t line = 1, units_line = 0;
  bool commented = false;
  std::vector<std::size_t> named;    ///< the cells that name a column
  std::vector<std::string> missing;  ///< of the required columns

  /// Of two lines that name as much, the one nearer to the numbers is the header, unless it is a comment.
  bool outdoes(const Heading& earlier) const {
    if (missing.size() != earlier.missing.size()) return missing.size() < earlier.missing.size();
    if (line == earlier.line) return false;  // under a less likely separator
    if (named.size() != earlier.named.size()) return named.size() > earlier.named.size();
    return earlier.commented || !commented;
  }
};

bool starts_as_number(std::string_view cell) {
  const std::size_t digit = cell.find_first_not_of("+-.,");
  return digit < cell.size() && cell[digit] >= '0' && cell[digit] <= '9';
}

class HeaderSearch {
 public:
  HeaderSearch(TableRecords& records, const std::vector<TableColumn>& columns)
      : records_(records), columns_(columns), names_(columns) {}

  /// Of the records above the numbers, the one that names the most columns.
  Heading own_heading() {
    Heading best = heading_of({}, ',');  // on no line
    while (advance()) {
      if (best.missing.empty() && holds_numbers(best)) return best;
      for (const char separator : separators) {
        Heading heading = heading_of(titles_in(separator), separator);
        // A sentence such as "Start at x y z" names the columns too, but only between blanks.
        const bool is_prose = separator == ' ' && heading.titles.size() > 2 * heading.named.size();
        if (heading.titles.size() < 2 || heading.named.empty() || is_prose) continue;
        if (heading.outdoes(best)) best = std::move(heading);
      }
      if (best.missing.empty() && best.line != records_.line() && best.units.empty()) take_units(best);
    }
    if (best.missing.empty()) records_.fail("there are no rows of numbers below this header", best.line);
    if (best.named.empty()) {
      records_.fail(
          fmt::format("there is no header that has '{0}'; add one, or name the columns in the scene, "
                      "as in columns = [\"{1}\", ...]",
                      fmt::join(best.missing, "', '"), fmt::join(best.missing, "\", \"")),
          1);
    }
    records_.fail(
        fmt::format("the header has no column '{}', only '{:.200}'; rename one, or name them all with "
                    "the key columns",
                    fmt::join(best.missing, "', '"), fmt::format("{}", fmt::join(best.titles, "', '"))),
        best.line);
  }

  /// `titles` over the first row of as many numbers. Units that they lack come from the file's own header.
  Heading given_heading(const std::vector<std::string>& titles) {
    Heading heading = heading_of(titles, ',');
    for (const std::string& title : titles) {
      if (folded(title).empty() || names_.match(title)) continue;
      records_.fail(
          fmt::format("the key columns has '{:.40}', which is not one of {}; \"\" passes a column over",
                      title, known_names()),
          1);
    }
    if (!heading.missing.empty())
      records_.fail(fmt::format("the key columns has no '{}'", fmt::join(heading.missing, "', '")), 1);

    heading.units.resize(titles.size());
    while (advance()) {
      std::size_t numbers = 0;
      for (const char separator : separators) {
        std::vector<std::string> own = titles_in(separator);
        while (own.size() > titles.size() && own.back().empty()) own.pop_back();
        heading.separator = separator;
        heading.line = records_.line();
        if (own.size() == titles.size() && holds_numbers(heading) && starts_as_number(own[heading.named[0]]))
          return heading;
        if (own.size() == titles.size()) borrow_units(own, heading);
        if (std::ranges::all_of(own, starts_as_number) && numbers < 2) numbers = own.size();
      }
      if (numbers > 1) {
        records_.fail(
            fmt::format("this row has {} cells, but the key columns has {}", numbers, titles.size()));
      }
    }
    records_.fail(fmt::format("there is no row with the {} cells that the key columns has", titles.size()),
                  1);
  }

  TableHeader resolve(const Heading& heading) const {
    TableHeader header{heading.separator, heading.titles, {}};
    std::set<int> groups;
    std::map<std::string, std::string> converted, unstated;  // a title, by the unit of its column
    for (std::size_t column = 0; column < columns_.size(); ++column) {
      const TableColumn& wanted = columns_[column];
      auto& source = header.sources.emplace_back();
      const auto cell = groups.contains(wanted.group) ? std::nullopt : cell_of(column, heading);
      if (!cell) continue;
      if (wanted.group >= 0) groups.insert(wanted.group);

      const std::string& title = heading.titles[*cell];
      const ColumnNames::Match found = *match(heading, *cell);
      if (!found.factor) {
        records_.fail(fmt::format("the column '{}' is given in '{:.40}', which slosh cannot convert to {}",
                                  title, found.unit, wanted.unit),
                      names_.match(title)->factor ? heading.units_line : heading.line);
      }
      source = {*cell, *found.factor};
      if (found.unit.empty()) unstated[wanted.unit] = title;
      if (found.factor != 1) converted[wanted.unit] = title;
    }
    for (const auto& [unit, title] : unstated) {
      if (!converted.contains(unit)) continue;
      records_.fail(fmt::format("the column '{}' states no unit, while '{}' is not in {}; give both theirs",
                                title, converted.at(unit), unit),
                    heading.line);
    }
    return header;
  }

 private:
  bool advance() { return records_.next() && (bytes_ += records_.text().size() + 1) <= header_reach; }

  std::optional<ColumnNames::Match> match(const Heading& heading, std::size_t cell) const {
    return names_.match(heading.titles[cell], cell < heading.units.size() ? heading.units[cell] : "");
  }

  std::string known_names() const {
    std::vector<std::string> names;
    for (const TableColumn& column : columns_) names.push_back(column.name);
    return fmt::format("{}", fmt::join(names, ", "));
  }

  /// Between blanks, "x [m]" and "Pitch angle" are each one title.
  std::vector<std::string> titles_in(char separator) const {
    std::string_view record = records_.text();
    record.remove_prefix(std::min(record.find_first_not_of("#%"), record.size()));  // as NumPy writes headers
    std::vector<std::string_view> cells;
    split_cells(record, separator, cells);
    std::vector<std::string> titles;
    for (const std::string_view cell : cells) {
      if (separator == ' ' && !titles.empty() && continues(titles.back(), cell)) {
        titles.back() += fmt::format(" {}", cell);
      } else {
        titles.emplace_back(cell);
      }
    }
    return titles;
  }

  bool continues(const std::string& title, std::string_view word) const {
    if (word.starts_with('[') || word.starts_with('(')) return true;
    if (title.ends_with(']') || title.ends_with(')') || starts_as_number(word)) return false;
    const auto joined = names_.match(fmt::format("{} {}", title, word));
    return joined && joined->unit.empty() && !(names_.match(title) && names_.match(word));
  }

  Heading heading_of(std::vector<std::string> titles, char separator) const {
    Heading heading{separator, std::move(titles),           {}, records_.line(),
                    0,         is_comment(records_.text()), {}, {}};
    std::set<std::size_t> found;
    for (std::size_t cell = 0; cell < heading.titles.size(); ++cell) {
      const auto named = names_.match(heading.titles[cell]);
      if (named && found.insert(named->column).second) heading.named.push_back(cell);
    }
    for (std::size_t column = 0; column < columns_.size(); ++column) {
      if (!columns_[column].fallback && !found.contains(column))
        heading.missing.push_back(columns_[column].name);
    }
    return heading;
  }

  bool holds_numbers(const Heading& heading) const {
    if (is_comment(records_.text())) return false;
    std::vector<std::string_view> cells;
    split_cells(records_.text(), heading.separator, cells);
    return std::ranges::any_of(heading.named, [&](std::size_t cell) {
      return cell < cells.size() && starts_as_number(cells[cell]);
    });
  }

  void take_units(Heading& heading) const {
    std::vector<std::string_view> cells;
    std::string_view record = records_.text();
    const bool commented = is_comment(record);
    split_cells(record.substr(commented ? 1 : 0), heading.separator, cells);
    if (std::ranges::all_of(cells, &std::string_view::empty)) return;
    heading.units.assign(cells.begin(), cells.end());
    heading.units_line = records_.line();
    const auto fits = [&](std::size_t cell) {
      const auto found = match(heading, cell);
      return found && found->factor && !found->unit.empty();
    };
    // Most comments are only that.
    if (commented && (cells.size() != heading.titles.size() || std::ranges::none_of(heading.named, fits))) {
      heading.units.clear();
    }
  }

  void borrow_units(const std::vector<std::string>& own, Heading& heading) const {
    for (const std::size_t cell : heading.named) {
      const std::string& title = own[cell];
      const std::string& wanted = columns_[names_.match(heading.titles[cell])->column].unit;
      const std::size_t bracket = title.find_last_of("[(");
      const std::string tail =
          title.substr(bracket != std::string::npos ? bracket : title.find_last_of(" _") + 1);
      if (bracket == std::string::npos && !unit_factor(tail, wanted)) continue;
      heading.units[cell] = tail;
      heading.units_line = records_.line();
    }
  }

  std::optional<std::size_t> cell_of(std::size_t column, const Heading& heading) const {
    std::vector<std::pair<std::size_t, std::size_t>> ranked;
    for (std::size_t cell = 0; cell < heading.titles.size(); ++cell) {
      const auto found = match(heading, cell);
      if (found && found->column == column) ranked.emplace_back(found->rank, cell);
    }
    std::ranges::sort(ranked);
    if (ranked.size() > 1 && ranked[0].first == ranked[1].first) {
      records_.fail(fmt::format("two columns are named '{}'", columns_[column].name), heading.line);
    }
    return ranked.empty() ? std::nullopt : std::optional(ranked[0].second);
  }

  TableRecords& records_;
  const std::vector<TableColumn>& columns_;
  ColumnNames names_;
  std::size_t bytes_ = 0;
};

}  // namespace

TableHeader find_header(TableRecords& records, const std::vector<TableColumn>& columns,
                        const std::vector<std::string>& titles) {
  HeaderSearch search(records, columns);
  return search.resolve(titles.empty() ? search.own_heading() : search.given_heading(titles));
}

}  // namespace slosh
