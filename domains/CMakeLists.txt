slosh_library(domains
  SOURCES broadcast.cpp communicator.cpp compositing.cpp counts.cpp domain.cpp field_set.cpp gpu_aware.cpp halo.cpp huge_pages.cpp partition.cpp transfer.cpp
  PUBLIC MPI::MPI_CXX
  PRIVATE Kokkos::kokkos)
if("CUDA" IN_LIST Kokkos_DEVICES)
  target_compile_definitions(slosh_domains PUBLIC SLOSH_CUDA)  # for backend.hpp
endif()
