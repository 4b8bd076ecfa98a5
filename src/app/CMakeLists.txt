find_package(CLI11 2 REQUIRED)
find_package(nanoflann REQUIRED)
include(${PROJECT_SOURCE_DIR}/cmake/generated_sources.cmake)

file(GLOB benchmark_sources CONFIGURE_DEPENDS bench/cases/*.cpp)
slosh_generate_benchmark_list(benchmark_list.cpp ${benchmark_sources})
slosh_generate_bundled_files(bundled_files.cpp ${PROJECT_SOURCE_DIR}/jobs/scenes)
slosh_generate_version(version.cpp)

slosh_library(app_kokkos SOURCES machine/kokkos.cpp PRIVATE slosh::domains Kokkos::kokkos)

slosh_library(app
  SOURCES
    action.cpp body_report.cpp case.cpp check.cpp examples.cpp info.cpp input_files.cpp progress.cpp remarks.cpp
    render.cpp run.cpp run_folder.cpp stop_requests.cpp summary.cpp text.cpp
    bench/bench.cpp bench/benchmark.cpp ${benchmark_sources}
    machine/launcher.cpp machine/limits.cpp machine/machine.cpp machine/memory.cpp machine/threads.cpp
    outputs/catalyst_output.cpp outputs/channels.cpp outputs/frame_output.cpp outputs/outputs.cpp
    outputs/probe_history.cpp outputs/settings.cpp outputs/snapshot_output.cpp outputs/table_output.cpp
    ${CMAKE_CURRENT_BINARY_DIR}/benchmark_list.cpp
    ${CMAKE_CURRENT_BINARY_DIR}/bundled_files.cpp
    ${CMAKE_CURRENT_BINARY_DIR}/version.cpp
  PUBLIC slosh::catalyst slosh::io slosh::render slosh::scene slosh::simulation
  PRIVATE slosh::app_kokkos slosh::neighbors fmt::fmt nanoflann::nanoflann nlohmann_json::nlohmann_json)

add_executable(slosh main.cpp machine/cpu_check.cpp)
target_link_libraries(slosh PRIVATE slosh::app CLI11::CLI11 fmt::fmt)
set_target_properties(slosh PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
install(TARGETS slosh)

# Nothing here runs often enough to repay the time that full optimisation takes to compile.
target_compile_options(slosh_app PRIVATE $<$<CONFIG:Release>:-O1>)
target_compile_options(slosh PRIVATE $<$<CONFIG:Release>:-O1>)
