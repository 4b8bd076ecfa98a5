# The in-situ library's signatures change from one ParaView to the next, and later ones implement Catalyst 2. Debian's
# ParaViewConfig.cmake does not work without the headers of all that ParaView uses.
find_path(PARAVIEW_INCLUDE_DIR vtkInSituInitializationHelper.h PATH_SUFFIXES paraview-5.13 paraview-5.11)
string(REGEX MATCH "5\\.1[13]$" version "${PARAVIEW_INCLUDE_DIR}")
find_package(Python3 COMPONENTS Development.Embed)
set(libraries Python3::Python)
foreach(module PVInSitu PVPythonCatalyst PythonInterpreter RemotingLive RemotingServerManager PVVTKExtensionsCore
    IOXMLParser CommonDataModel CommonExecutionModel CommonCore
    WrappingPythonCore${Python3_VERSION_MAJOR}.${Python3_VERSION_MINOR} sys)
  find_library(PARAVIEW_${module} vtk${module}-pv${version})
  list(APPEND libraries ${PARAVIEW_${module}})
endforeach()
if(NOT PARAVIEW_INCLUDE_DIR OR NOT Python3_FOUND OR libraries MATCHES NOTFOUND)
  message(STATUS "No ParaView 5.11 or 5.13 with headers and Python: building without its plugin")
  return()
endif()

set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS guard.py)
file(READ guard.py guard)
file(CONFIGURE OUTPUT guard_source.hpp @ONLY CONTENT "constexpr const char* guard_source = R\"python(@guard@)python\";\n")

# It takes its few sources from the rest of slosh one by one, so that Kokkos stays out.
add_library(slosh_paraview MODULE live.cpp plugin.cpp script.cpp ../peer.cpp ${PROJECT_SOURCE_DIR}/domains/communicator.cpp)
target_include_directories(slosh_paraview PRIVATE ${PROJECT_SOURCE_DIR})
target_include_directories(slosh_paraview SYSTEM PRIVATE ${PARAVIEW_INCLUDE_DIR} ${CMAKE_CURRENT_BINARY_DIR})
target_link_libraries(slosh_paraview PRIVATE ${libraries} fmt::fmt MPI::MPI_CXX Threads::Threads)
target_link_options(slosh_paraview PRIVATE LINKER:--no-undefined)
set_target_properties(slosh_paraview PROPERTIES
  LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR} INSTALL_RPATH_USE_LINK_PATH ON)
set(paraview_version ${version} PARENT_SCOPE)
add_dependencies(slosh_catalyst slosh_paraview)
install(TARGETS slosh_paraview DESTINATION ${CMAKE_INSTALL_LIBDIR}/slosh)
