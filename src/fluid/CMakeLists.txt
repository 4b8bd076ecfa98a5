# The scene's side holds no kernels, and so builds quickly and without nvcc.
slosh_library(fluid_scene
  SOURCES boundary_sites.cpp fill.cpp fluid_scene.cpp furnishing.cpp seeding.cpp solver_settings.cpp steering.cpp step_control.cpp tank.cpp
  PUBLIC slosh::flow_scene slosh::particles slosh::probes
  PRIVATE slosh::gravity_scene fmt::fmt)

slosh_library(fluid
  SOURCES
    boundary_particles.cpp calibration.cpp density_constraint.cpp fluid_model.cpp liquid.cpp loads.cpp motion.cpp
    probing.cpp published_forces.cpp self_gravity.cpp settling.cpp solid_stages.cpp statistics.cpp stepper.cpp
    stress_correction.cpp stresses.cpp surface_tension.cpp tank_frame.cpp walls.cpp
  PUBLIC slosh::flow slosh::fluid_scene slosh::gravity slosh::neighbors slosh::solids
  PRIVATE Kokkos::kokkos)
slosh_round_each_operation(motion.cpp self_gravity.cpp solid_stages.cpp tank_frame.cpp)
