#pragma once

#include <map>
#include <string>

namespace slosh {

struct WriteOptions {
  int compression = 0;                       ///< deflate level, from 0 (none) to 9
  std::map<std::string, std::string> hints;  ///< for MPI-IO, as striping_factor = 16
};

}  // namespace slosh
