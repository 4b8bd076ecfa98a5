slosh_library(domains
  SOURCES
    communicator.cpp field_set.cpp
    decomposition/domain.cpp decomposition/halo.cpp decomposition/partition.cpp
    device/huge_pages.cpp device/prefix_sums.cpp
    messages/broadcast.cpp messages/compositing.cpp messages/gpu_aware.cpp messages/transfer.cpp
  PUBLIC MPI::MPI_CXX
  PRIVATE Kokkos::kokkos)
if("CUDA" IN_LIST Kokkos_DEVICES)
  target_compile_definitions(slosh_domains PUBLIC SLOSH_CUDA)  # for backend.hpp
  if("IMPL_CUDA_MALLOC_ASYNC" IN_LIST Kokkos_OPTIONS)  # the default of Kokkos 4.2 to 4.4
    target_compile_definitions(slosh_domains PUBLIC SLOSH_CUDA_MALLOC_ASYNC)
  endif()
endif()
