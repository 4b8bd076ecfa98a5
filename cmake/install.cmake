# Installs the solver as a library for find_package(slosh), the job scripts and the manual, and packages them
# with the program.
include(CMakePackageConfigHelpers)
set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/slosh)

get_property(libraries GLOBAL PROPERTY slosh_libraries)
list(FILTER libraries EXCLUDE REGEX "^slosh_app")
install(TARGETS ${libraries} EXPORT slosh-targets
  ARCHIVE DESTINATION ${CMAKE_INSTALL_LIBDIR}/slosh
  INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR}/slosh)
install(EXPORT slosh-targets NAMESPACE slosh:: DESTINATION ${package_folder})
install(DIRECTORY domains io src/ DESTINATION ${CMAKE_INSTALL_INCLUDEDIR}/slosh
  FILES_MATCHING PATTERN *.hpp PATTERN app EXCLUDE)

# The packages to find again are those whose targets the libraries link.
foreach(library IN LISTS libraries)
  get_target_property(links ${library} INTERFACE_LINK_LIBRARIES)
  string(REGEX MATCHALL "[A-Za-z0-9_]+::" namespaces "${links}")
  list(APPEND packages ${namespaces})
endforeach()
list(TRANSFORM packages REPLACE "::" "")
list(REMOVE_DUPLICATES packages)
list(REMOVE_ITEM packages slosh Kokkos)

# The Kokkos that jobs/setup built would vanish with the checkout.
set(kokkos_hint ${Kokkos_DIR})
set(own_kokkos ${PROJECT_SOURCE_DIR}/.deps/kokkos)
cmake_path(IS_PREFIX own_kokkos ${Kokkos_DIR} uses_own_kokkos)
if(uses_own_kokkos)
  install(DIRECTORY ${own_kokkos} DESTINATION ${CMAKE_INSTALL_LIBDIR}/slosh USE_SOURCE_PERMISSIONS)
  set(kokkos_hint "\${CMAKE_CURRENT_LIST_DIR}/../../slosh/kokkos")
endif()

configure_file(cmake/slosh-config.cmake.in package/slosh-config.cmake @ONLY)
write_basic_package_version_file(package/slosh-config-version.cmake COMPATIBILITY SameMinorVersion)
install(DIRECTORY ${PROJECT_BINARY_DIR}/package/ DESTINATION ${package_folder})

install(PROGRAMS jobs/scaling jobs/slurm_cpu.sbatch jobs/slurm_gpu.sbatch jobs/pbs.sh
  DESTINATION ${CMAKE_INSTALL_DATADIR}/slosh/jobs)
install(FILES LICENSE TYPE DOC)
install(DIRECTORY docs/ TYPE DOC)

set(CPACK_GENERATOR TGZ)
set(CPACK_STRIP_FILES ON)
set(CPACK_PACKAGE_CONTACT "the slosh authors")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "Simulates very large tanks of liquid on CPUs and GPUs")
set(CPACK_RESOURCE_FILE_LICENSE ${PROJECT_SOURCE_DIR}/LICENSE)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_DEPENDS openmpi-bin)
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "python3 (>= 3.11), python3-paraview")  # for job scripts and pipelines
include(CPack)
