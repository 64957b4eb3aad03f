spillway_test(keccak_air_test
  SOURCES free_cells_test.cc keccak256_test.cc preimages_test.cc
  LIBRARIES spillway_workloads)
target_compile_definitions(keccak_air_test PRIVATE
  SPILLWAY_SAMPLE_BLOCK="${PROJECT_SOURCE_DIR}/examples/sample-block")
