slosh_library(particles
  SOURCES owned_rows.cpp particle_file.cpp phase_clock.cpp tiles.cpp
  PUBLIC slosh::domains slosh::scene
  PRIVATE slosh::io Kokkos::kokkos)
