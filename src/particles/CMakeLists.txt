slosh_library(particles
  SOURCES owned_rows.cpp phase_clock.cpp tiles.cpp
  FUSED particle_file.cpp
  PUBLIC slosh::domains slosh::scene
  PRIVATE slosh::io Kokkos::kokkos)
