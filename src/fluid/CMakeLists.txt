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
    motion.cpp tank_frame.cpp
    boundary/boundary_particles.cpp boundary/solid_stages.cpp
    forces/self_gravity.cpp
    measure/loads.cpp measure/probing.cpp measure/statistics.cpp measure/wetted_area.cpp
    pressure/cell_hierarchy.cpp pressure/compartments.cpp pressure/free_bodies.cpp pressure/multigrid.cpp
    pressure/pressure_solver.cpp pressure/velocity_constraint.cpp
  FUSED
    calibration.cpp fluid_model.cpp liquid.cpp liquid_stepper.cpp plain_stepper.cpp stepper.cpp
    boundary/walls.cpp
    forces/cohesion.cpp forces/published_forces.cpp forces/surface_tension.cpp forces/viscosity.cpp forces/xsph.cpp
    pressure/density_constraint.cpp pressure/divergence.cpp pressure/laplacian.cpp pressure/local_flow.cpp
    pressure/pressure_gradient.cpp
    start/settling.cpp
  PUBLIC slosh::flow slosh::fluid_scene slosh::gravity slosh::neighbors slosh::solids
  PRIVATE Kokkos::kokkos)
# Joined with the others it would not inline Motion::at, and the linker would give its rounded copy to all callers.
set_source_files_properties(tank_frame.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
