#include <fmt/core.h>

#include "app/commands.hpp"
#include "app/text.hpp"
#include "app/version.hpp"
#include "domains/messages/gpu_aware.hpp"
#include "io/catalyst/adaptor.hpp"
#include "io/mpi_session.hpp"
#include "simulation/build_info.hpp"

namespace slosh {

void print_info(const Communicator& comm) {
  if (!comm.is_root()) return;
  const KernelBuild kernels = kernel_build();
  print_labelled("version", version());
  print_labelled("commit", commit());
  print_labelled("back end", fmt::format("{} (Kokkos {})", kernels.backend, kernels.kokkos_version));
  print_labelled("SIMD width", std::to_string(kernels.simd_width));
  print_labelled("MPI", MpiSession::library_version());
  print_labelled("GPU-aware MPI", mpi_is_gpu_aware() ? "yes" : "no");
  print_labelled("HDF5", MpiSession::hdf5_version());
  print_labelled("Catalyst", catalyst::support());
}

}  // namespace slosh
