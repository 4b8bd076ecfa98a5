find_package(ZLIB REQUIRED)

slosh_library(io
  SOURCES checkpoint.cpp files.cpp hdf5.cpp mpi_session.cpp parallel_file.cpp snapshot_reader.cpp
    snapshot_writer.cpp table_header.cpp table_reader.cpp table_records.cpp table_titles.cpp
    table_writer.cpp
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
