#pragma once

#include <string>
#include <vector>

#include "fluid/start/review.hpp"
#include "simulation/scene.hpp"

namespace slosh {

std::vector<Remark> remarks_on(const Scene& scene);

/// The lines that `check` and `run` print: the first few of each kind, and the count of the rest.
std::vector<std::string> remark_lines(const std::vector<Remark>& remarks);

}  // namespace slosh
