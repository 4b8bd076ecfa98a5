slosh_library(simulation
  SOURCES build_info.cpp scene.cpp simulation.cpp
  PUBLIC slosh::domains slosh::probes slosh::scene
  PRIVATE slosh::fluid slosh::gravity Kokkos::kokkos)
