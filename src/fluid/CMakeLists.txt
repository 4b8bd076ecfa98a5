# The scene's side holds no kernels, and so builds quickly and without nvcc.
slosh_library(fluid_scene
  SOURCES
    flow_scales.cpp fluid_scene.cpp plain_step_control.cpp solver_settings.cpp steering.cpp step_control.cpp tank.cpp
    boundary/boundary_sites.cpp
    start/file_particles.cpp start/fill.cpp start/review.cpp start/seeding.cpp start/tank_contents.cpp
    start/wet_sides.cpp
  PUBLIC slosh::flow_scene slosh::particles slosh::probes
  PRIVATE slosh::gravity_scene fmt::fmt)

slosh_library(fluid
  SOURCES
    calibration.cpp fluid_model.cpp liquid.cpp liquid_stepper.cpp motion.cpp plain_stepper.cpp stepper.cpp tank_frame.cpp
    boundary/boundary_particles.cpp boundary/solid_stages.cpp boundary/walls.cpp
    forces/cohesion.cpp forces/published_forces.cpp forces/self_gravity.cpp forces/surface_tension.cpp
    forces/viscosity.cpp forces/xsph.cpp
    measure/loads.cpp measure/probing.cpp measure/statistics.cpp measure/wetted_area.cpp
    pressure/cell_hierarchy.cpp pressure/density_constraint.cpp pressure/divergence.cpp pressure/free_bodies.cpp
    pressure/laplacian.cpp pressure/local_flow.cpp pressure/multigrid.cpp pressure/pressure_gradient.cpp
    pressure/pressure_solver.cpp pressure/velocity_constraint.cpp
    start/settling.cpp
  PUBLIC slosh::flow slosh::fluid_scene slosh::gravity slosh::neighbors slosh::solids
  PRIVATE Kokkos::kokkos)
slosh_round_each_operation(motion.cpp tank_frame.cpp boundary/solid_stages.cpp forces/self_gravity.cpp
  measure/wetted_area.cpp pressure/cell_hierarchy.cpp pressure/free_bodies.cpp pressure/multigrid.cpp pressure/pressure_solver.cpp)
