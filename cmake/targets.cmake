# slosh_library(NAME [SOURCES ...] [FUSED ...] [PUBLIC ...] [PRIVATE ...])
# Makes the static library slosh::NAME. Kokkos belongs under PRIVATE, so that in a CUDA build only the folders
# that hold kernels go through nvcc.
#
# A library with kernels rounds after each operation. Otherwise a compiler may vectorise a loop over single
# particles, and fuse a multiply and an add in its body but not in its remainder; a particle's last bit would then
# depend on the rank count. Pair kernels work on whole SIMD packs and have no remainder, so their files go under
# FUSED instead of SOURCES: the target slosh_NAME_fused, which keeps its fused multiply-adds.
function(slosh_library name)
  cmake_parse_arguments(ARG "" "" "SOURCES;FUSED;PUBLIC;PRIVATE" ${ARGN})
  add_library(slosh_${name} STATIC ${ARG_SOURCES})
  add_library(slosh::${name} ALIAS slosh_${name})
  set_target_properties(slosh_${name} PROPERTIES EXPORT_NAME ${name})
  set_property(GLOBAL APPEND PROPERTY slosh_libraries slosh_${name})
  if("Kokkos::kokkos" IN_LIST ARG_PRIVATE)
    target_compile_options(slosh_${name} PRIVATE -ffp-contract=off)
  endif()

  set(targets slosh_${name})
  if(ARG_FUSED)
    add_library(slosh_${name}_fused OBJECT ${ARG_FUSED})
    target_sources(slosh_${name} PRIVATE $<TARGET_OBJECTS:slosh_${name}_fused>)
    list(APPEND targets slosh_${name}_fused)
  endif()
  foreach(target IN LISTS targets)
    target_compile_features(${target} PUBLIC cxx_std_20)
    target_include_directories(${target} PUBLIC
      $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}>
      $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/src>)
    target_link_libraries(${target} PUBLIC ${ARG_PUBLIC} PRIVATE ${ARG_PRIVATE})
  endforeach()
endfunction()
