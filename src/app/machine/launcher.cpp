#include "app/machine/launcher.hpp"

#include <unistd.h>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <string>

namespace slosh {
namespace {

bool under_open_mpi() { return std::getenv("OMPI_COMM_WORLD_RANK") != nullptr; }

/// A value such as ":oversubscribe" only qualifies the default.
bool states_a_policy(const char* variable) {
  const char* value = std::getenv(variable);
  return value != nullptr && value[0] != ':';
}

std::filesystem::path parent_process() { return "/proc/" + std::to_string(getppid()); }

}  // namespace

bool is_first_process() {
  for (const char* variable : {"OMPI_COMM_WORLD_RANK", "PMIX_RANK", "PMI_RANK", "SLURM_PROCID"}) {
    if (const char* rank = std::getenv(variable)) return std::string_view(rank) == "0";
  }
  return true;
}

bool output_is_terminal() {
  const char* terminal = std::getenv("TERM");
  if (isatty(STDOUT_FILENO) == 0 || (terminal != nullptr && std::string_view(terminal) == "dumb"))
    return false;
  if (!under_open_mpi()) return true;
  // mpirun gives each rank a terminal even when its own output goes to a log. A parent with the same one as
  // ours is only a script in between.
  std::error_code ignored;
  const std::string parents = read_symlink(parent_process() / "fd/1", ignored);
  return (parents.starts_with("/dev/pts/") || parents.starts_with("/dev/tty")) &&
         parents != std::filesystem::read_symlink("/proc/self/fd/1", ignored);
}

bool bound_by_default() {
  constexpr std::array wishes{
      "OMPI_MCA_hwloc_base_binding_policy",    "OMPI_MCA_rmaps_base_mapping_policy",
      "OMPI_MCA_rmaps_base_cpus_per_rank",     "OMPI_MCA_hwloc_base_cpu_list",
      "OMPI_MCA_hwloc_base_cpu_set",           "OMPI_MCA_orte_rankfile",
      "PRTE_MCA_hwloc_default_binding_policy", "PRTE_MCA_rmaps_default_mapping_policy"};
  if (!under_open_mpi() || std::ranges::any_of(wishes, states_a_policy)) return false;

  // Open MPI 5 leaves its options only on its own command line.
  std::ifstream arguments(parent_process() / "cmdline");
  for (std::string word; std::getline(arguments, word, '\0');) {
    if (word.ends_with("-bind-to") || word.ends_with("-map-by") || word.ends_with("-cpu-set")) return false;
  }
  return true;
}

}  // namespace slosh
