# No kernels: reading a scene and drawing its bodies.
slosh_library(gravity_scene
  SOURCES nbody_scene.cpp pair_step.cpp steering.cpp start/body_fill.cpp start/body_models.cpp start/starting_bodies.cpp
  PUBLIC slosh::particles slosh::scene
  PRIVATE fmt::fmt)

slosh_library(gravity
  SOURCES body_set.cpp gravity.cpp solver/branch_exchange.cpp solver/branches.cpp solver/frame.cpp solver/morton_order.cpp
  FUSED nbody_model.cpp solver/direct_sum.cpp solver/tree.cpp solver/tree_exchange.cpp solver/tree_walk.cpp
  PUBLIC slosh::gravity_scene
  PRIVATE Kokkos::kokkos)
