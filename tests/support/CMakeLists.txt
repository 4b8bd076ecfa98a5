add_library(slosh_test_support STATIC main.cpp)
target_include_directories(slosh_test_support PUBLIC ${PROJECT_SOURCE_DIR}/tests)
target_link_libraries(slosh_test_support PUBLIC slosh::domains GTest::gtest GTest::gmock PRIVATE Kokkos::kokkos)
target_compile_definitions(slosh_test_support INTERFACE SLOSH_TESTS_FOLDER="${PROJECT_SOURCE_DIR}/tests")
