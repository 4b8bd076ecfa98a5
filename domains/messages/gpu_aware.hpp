#pragma once

namespace slosh {

/// Whether GPU memory is handed straight to MPI, rather than staged through pinned host memory. MPI is asked,
/// unless the variable SLOSH_GPU_AWARE_MPI is 0 or 1. MPI must be running.
bool mpi_is_gpu_aware();

}  // namespace slosh
