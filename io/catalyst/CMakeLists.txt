option(SLOSH_PARAVIEW "Build the plugin for ParaView 5.11 or 5.13, if that is found" ON)
find_package(Threads REQUIRED)
find_package(catalyst 2.0 QUIET)

slosh_library(catalyst
  SOURCES adaptor.cpp peer.cpp
  PUBLIC slosh::io
  PRIVATE fmt::fmt Threads::Threads ${CMAKE_DL_LIBS})
file(RELATIVE_PATH plugin_folder ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_LIBDIR}/slosh)
target_compile_definitions(slosh_catalyst PRIVATE
  SLOSH_PLUGIN_FOLDER="${plugin_folder}" SLOSH_HAS_CATALYST2=$<IF:$<BOOL:${catalyst_FOUND}>,true,false>)
if(catalyst_FOUND)
  target_sources(slosh_catalyst PRIVATE catalyst2.cpp)
  target_link_libraries(slosh_catalyst PRIVATE catalyst::catalyst)
endif()
if(SLOSH_PARAVIEW)
  add_subdirectory(paraview)
endif()
target_compile_definitions(slosh_catalyst PRIVATE SLOSH_PARAVIEW_VERSION="${paraview_version}")
install(DIRECTORY ${PROJECT_SOURCE_DIR}/jobs/catalyst DESTINATION ${CMAKE_INSTALL_DATADIR}/slosh)
