#pragma once

#include <functional>
#include <string>

#include "io/tables/table_reader.hpp"
#include "scene/section.hpp"

namespace slosh {

/// Reads the keys `file` and `columns`.
TableFile read_table_keys(const Section& section);

/// Refuses the first unread column that `matters`, and tells the user of the others. `known` lists the
/// columns that could have been read.
void report_unread(const Section& section, const TableFile& file, const TableSummary& summary,
                   const std::function<bool(const std::string&)>& matters, std::string_view known);

}  // namespace slosh
