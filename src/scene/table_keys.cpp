#include "scene/table_keys.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace slosh {

TableFile read_table_keys(const Section& section) {
  return {section.file("file"),
          section.has("columns") ? section.texts("columns", {}) : std::vector<std::string>{}};
}

void report_unread(const Section& section, const TableFile& file, const TableSummary& summary,
                   const std::function<bool(const std::string&)>& matters, std::string_view known) {
  if (const auto title = std::ranges::find_if(summary.unread, matters); title != summary.unread.end()) {
    section.fail("file", fmt::format("{}: the column '{:.100}' is not one of {}. Rename it, or name all the "
                                     "columns with the key columns, where \"\" passes one over",
                                     file.path.string(), *title, known));
  }
  if (summary.unread.empty()) return;
  section.notify("file", fmt::format("{}: these columns are not used: '{:.300}'", file.path.string(),
                                     fmt::format("{}", fmt::join(summary.unread, "', '"))));
}

}  // namespace slosh
