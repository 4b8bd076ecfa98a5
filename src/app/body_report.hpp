#pragma once

#include <nlohmann/json_fwd.hpp>

#include "bodies/solid.hpp"

namespace slosh {

// What `slosh check` says of a free body.

void print_body(const Basin& basin, const Solid& solid);
nlohmann::ordered_json body_json(const Basin& basin, const Solid& solid);

nlohmann::ordered_json vector_json(const Vec3d& vector);

}  // namespace slosh
