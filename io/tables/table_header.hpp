#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "io/tables/table_reader.hpp"
#include "io/tables/table_records.hpp"

namespace slosh {

/// Where a table keeps the columns asked for.
struct TableHeader {
  struct Source {
    std::size_t cell;
    double factor;  ///< to the column's unit
  };

  char separator = ',';
  std::vector<std::string> titles;             ///< for each cell
  std::vector<std::optional<Source>> sources;  ///< for each column asked for
};

/// Reads on to the first row of numbers, which is then the present record. `titles`, if there are any, take
/// the place of the file's own.
TableHeader find_header(TableRecords& records, const std::vector<TableColumn>& columns,
                        const std::vector<std::string>& titles);

}  // namespace slosh
