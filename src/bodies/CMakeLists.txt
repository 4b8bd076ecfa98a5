find_package(Eigen3 REQUIRED NO_MODULE)

slosh_library(bodies
  SOURCES bodies.cpp collisions.cpp containers.cpp gaps.cpp hydrostatics.cpp motion.cpp motion_curve.cpp
    motion_formats.cpp motion_noise.cpp motion_record.cpp motion_table.cpp read_solids.cpp skin.cpp solid.cpp
    wave_maker.cpp
  PUBLIC slosh::geometry
  PRIVATE slosh::io Eigen3::Eigen fmt::fmt)
# Only this file needs Eigen. Its sums must not depend on how a rank's memory happens to be aligned.
set_source_files_properties(motion_curve.cpp PROPERTIES
  SKIP_UNITY_BUILD_INCLUSION ON COMPILE_DEFINITIONS EIGEN_DONT_VECTORIZE)
