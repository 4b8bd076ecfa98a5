find_package(assimp REQUIRED)
find_package(meshoptimizer REQUIRED)

slosh_library(geometry
  SOURCES box_index.cpp mesh.cpp read_shape.cpp read_surface.cpp shape.cpp surface.cpp tessellate.cpp triangle_grid.cpp
  PUBLIC slosh::scene
  PRIVATE assimp::assimp fmt::fmt meshoptimizer::meshoptimizer)
