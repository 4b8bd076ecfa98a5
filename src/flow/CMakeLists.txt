slosh_library(flow_scene
  SOURCES flow_scene.cpp
  PUBLIC slosh::bodies
  PRIVATE fmt::fmt)

slosh_library(flow
  SOURCES flow.cpp
  PUBLIC slosh::flow_scene slosh::particles
  PRIVATE Kokkos::kokkos)
