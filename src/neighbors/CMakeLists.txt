if("CUDA" IN_LIST Kokkos_DEVICES)
  set(lists warp_lists.cpp)
else()
  set(lists pack_lists.cpp)
endif()

slosh_library(neighbors
  SOURCES block_table.cpp cell_grid.cpp
  FUSED search_trial.cpp ${lists}
  PUBLIC slosh::particles
  PRIVATE Kokkos::kokkos)
