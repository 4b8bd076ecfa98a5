find_package(ZLIB REQUIRED)
slosh_test(geometry SOURCES index_test.cpp mesh_file_test.cpp shape_test.cpp LINKS slosh::geometry fmt::fmt ZLIB::ZLIB)
