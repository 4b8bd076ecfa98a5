slosh_library(solids
  FUSED obstacle_set.cpp
  PUBLIC slosh::bodies slosh::particles
  PRIVATE Kokkos::kokkos)
