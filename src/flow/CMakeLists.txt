slosh_library(flow_scene
  SOURCES open_boundary_scene.cpp
  PUBLIC slosh::bodies
  PRIVATE fmt::fmt)

slosh_library(flow
  SOURCES open_boundaries.cpp
  PUBLIC slosh::flow_scene slosh::particles
  PRIVATE Kokkos::kokkos)
