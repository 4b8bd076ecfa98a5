# The scene's side holds no kernels, and so builds quickly and without nvcc.
slosh_library(fluid_scene
  SOURCES
    fluid_scene.cpp solver_settings.cpp steering.cpp step_control.cpp tank.cpp
    boundary/boundary_sites.cpp
    start/file_particles.cpp start/fill.cpp start/review.cpp start/seeding.cpp start/tank_contents.cpp
    start/wet_sides.cpp
  PUBLIC slosh::flow_scene slosh::particles slosh::probes
  PRIVATE slosh::gravity_scene fmt::fmt)

slosh_library(fluid
  SOURCES
    calibration.cpp fluid_model.cpp liquid.cpp motion.cpp stepper.cpp tank_frame.cpp
    boundary/boundary_particles.cpp boundary/solid_stages.cpp boundary/walls.cpp
    forces/published_forces.cpp forces/self_gravity.cpp forces/stress_correction.cpp forces/stresses.cpp
    forces/surface_tension.cpp
    measure/loads.cpp measure/probing.cpp measure/statistics.cpp
    pressure/density_constraint.cpp
    start/settling.cpp
  PUBLIC slosh::flow slosh::fluid_scene slosh::gravity slosh::neighbors slosh::solids
  PRIVATE Kokkos::kokkos)
slosh_round_each_operation(motion.cpp tank_frame.cpp boundary/solid_stages.cpp forces/self_gravity.cpp)
