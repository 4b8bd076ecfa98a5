find_package(ZLIB REQUIRED)

slosh_library(io
  SOURCES
    files.cpp mpi_session.cpp
    hdf5/checkpoint.cpp hdf5/hdf5.cpp hdf5/parallel_file.cpp hdf5/snapshot_reader.cpp hdf5/snapshot_writer.cpp
    tables/table_header.cpp tables/table_reader.cpp tables/table_records.cpp tables/table_titles.cpp
    tables/table_writer.cpp
  PUBLIC slosh::domains
  PRIVATE fmt::fmt HDF5::HDF5 nlohmann_json::nlohmann_json ZLIB::ZLIB)

find_package(Freetype REQUIRED)
find_package(PNG REQUIRED)
find_file(SLOSH_FONT NAMES DejaVuSans.ttf LiberationSans-Regular.ttf REQUIRED
  PATHS /usr /usr/local
  PATH_SUFFIXES fonts share/fonts/truetype/dejavu share/fonts/dejavu-sans-fonts share/fonts/dejavu share/fonts/TTF
    share/fonts/truetype share/fonts/truetype/liberation share/fonts/liberation-sans
  DOC "The TrueType font of the labels in pictures")
slosh_library(image SOURCES image.cpp PUBLIC slosh::io PRIVATE Freetype::Freetype PNG::PNG)
target_compile_definitions(slosh_image PRIVATE SLOSH_FONT="${SLOSH_FONT}")

add_subdirectory(catalyst)
