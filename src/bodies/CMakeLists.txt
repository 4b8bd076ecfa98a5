slosh_library(bodies
  SOURCES bodies.cpp collisions.cpp motion.cpp motion_table.cpp read_solids.cpp solid.cpp wave_maker.cpp
    containers.cpp gaps.cpp hydrostatics.cpp skin.cpp
  PUBLIC slosh::geometry
  PRIVATE slosh::io fmt::fmt)
