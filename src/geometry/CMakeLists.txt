find_package(meshoptimizer REQUIRED)
find_package(ZLIB REQUIRED)

slosh_library(geometry
  SOURCES
    box_index.cpp enclosure.cpp mesh.cpp moments.cpp parts.cpp polygon.cpp read_shape.cpp region.cpp shape.cpp
    surface.cpp tessellate.cpp triangle_grid.cpp voxels.cpp
    files/obj.cpp files/ply.cpp files/read_surface.cpp files/stl.cpp files/words.cpp
  PUBLIC slosh::scene
  PRIVATE fmt::fmt meshoptimizer::meshoptimizer ZLIB::ZLIB)
