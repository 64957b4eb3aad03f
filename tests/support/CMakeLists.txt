add_library(spillway_test_support STATIC cheating.cc drills.cc problem.cc random_problem.cc)
target_link_libraries(spillway_test_support
  PUBLIC spillway::spillway GTest::gmock)

target_compile_options(spillway_test_support PRIVATE -O1)

add_library(spillway_random_program STATIC random_program.cc)
target_link_libraries(spillway_random_program PUBLIC spillway_verifier GTest::gmock)
