# No kernels: reading a scene and drawing its bodies.
slosh_library(gravity_scene
  SOURCES body_fill.cpp body_models.cpp nbody_scene.cpp pair_step.cpp starting_bodies.cpp steering.cpp
  PUBLIC slosh::particles slosh::scene
  PRIVATE fmt::fmt)

slosh_library(gravity
  SOURCES branches.cpp frame.cpp gravity.cpp holdings.cpp key_order.cpp swarm.cpp
  FUSED direct_sum.cpp nbody_model.cpp tree.cpp tree_exchange.cpp tree_walk.cpp
  PUBLIC slosh::gravity_scene
  PRIVATE Kokkos::kokkos)
