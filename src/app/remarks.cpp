#include "app/remarks.hpp"

#include <fmt/format.h>

#include <map>

namespace slosh {

std::vector<Remark> remarks_on(const Scene& scene) {
  return scene.fluid ? review(*scene.fluid) : std::vector<Remark>{};
}

std::vector<std::string> remark_lines(const std::vector<Remark>& remarks) {
  constexpr int most_of_a_kind = 5;
  std::vector<std::string> lines;
  std::map<std::string, int> counts;
  for (const Remark& remark : remarks) {
    if (++counts[remark.kind] <= most_of_a_kind)
      lines.push_back(fmt::format("{}: {}.", remark.is_warning ? "Warning" : "Note", remark.text));
  }
  for (const auto& [kind, count] : counts) {
    if (count > most_of_a_kind)
      lines.push_back(
          fmt::format("slosh check --json lists {} more of the kind \"{}\".", count - most_of_a_kind, kind));
  }
  return lines;
}

}  // namespace slosh
