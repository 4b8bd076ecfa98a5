#include "domains/messages/gpu_aware.hpp"

#include <cstdlib>
#include <string_view>

#include "domains/backend.hpp"

namespace slosh {

bool mpi_is_gpu_aware() {
  if (const char* choice = std::getenv("SLOSH_GPU_AWARE_MPI")) return std::string_view(choice) != "0";
  return backend::mpi_supports_gpu();
}

}  // namespace slosh
