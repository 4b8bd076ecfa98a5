# What several folders need. A library that one folder alone uses is found in that folder.
set(MPI_CXX_SKIP_MPICXX ON CACHE BOOL "slosh uses MPI's C interface")
find_package(MPI REQUIRED COMPONENTS C CXX)
find_package(Kokkos REQUIRED PATHS ${PROJECT_SOURCE_DIR}/.deps/kokkos)  # where jobs/setup builds one
if(SLOSH_REQUIRE_CUDA AND NOT "CUDA" IN_LIST Kokkos_DEVICES)
  set(found ${Kokkos_DIR})
  unset(Kokkos_DIR CACHE)
  message(FATAL_ERROR "The Kokkos in ${found} lacks CUDA. Set Kokkos_ROOT to a CUDA build of Kokkos 4 or later.")
endif()
foreach(device HIP SYCL OPENMPTARGET OPENACC)
  if(device IN_LIST Kokkos_DEVICES)
    message(FATAL_ERROR "The Kokkos in ${Kokkos_DIR} is built for ${device}, which slosh does not support. "
      "Set Kokkos_ROOT to one for OpenMP or CUDA, in a new build folder.")
  endif()
endforeach()
find_package(fmt REQUIRED)
find_package(nlohmann_json 3.9 REQUIRED)

set(HDF5_PREFER_PARALLEL ON)
find_package(HDF5 1.10.7 REQUIRED COMPONENTS C)
# CMake's own HDF5_IS_PARALLEL is false for HDF5 2.
find_file(hdf5_settings NAMES H5pubconf-64.h H5pubconf.h  # Fedora's H5pubconf.h only includes the first
  PATHS ${HDF5_INCLUDE_DIRS} NO_DEFAULT_PATH NO_CACHE REQUIRED)
file(STRINGS ${hdf5_settings} hdf5_is_parallel REGEX "^#define H5_HAVE_PARALLEL ")
if(NOT hdf5_is_parallel)
  message(FATAL_ERROR "slosh needs parallel HDF5, but found a serial one in ${HDF5_INCLUDE_DIRS}. Set HDF5_ROOT.")
endif()
