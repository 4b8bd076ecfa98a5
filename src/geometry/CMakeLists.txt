find_package(meshoptimizer REQUIRED)
find_package(ZLIB REQUIRED)
# CGAL's readers are headers. Its CMake package would add libraries and flags that only exact arithmetic needs.
find_path(SLOSH_CGAL_HEADERS CGAL/IO/STL.h REQUIRED)
find_path(SLOSH_BOOST_HEADERS boost/version.hpp REQUIRED)

slosh_library(geometry
  SOURCES
    box_index.cpp enclosure.cpp mesh.cpp moments.cpp parts.cpp polygon.cpp polygon_soup.cpp read_shape.cpp
    read_surface.cpp region.cpp shape.cpp surface.cpp tessellate.cpp triangle_grid.cpp voxels.cpp
  PUBLIC slosh::scene
  PRIVATE fmt::fmt meshoptimizer::meshoptimizer ZLIB::ZLIB)
target_include_directories(slosh_geometry SYSTEM PRIVATE ${SLOSH_CGAL_HEADERS} ${SLOSH_BOOST_HEADERS})
set_source_files_properties(polygon_soup.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
