spillway_test(stark_test
  SOURCES air_test.cc free_cells_test.cc security_test.cc trace_test.cc
  LIBRARIES spillway_test_support)

spillway_test(verifier_test
  SOURCES
    fixtures_test.cc
    second_verifier.cc
    second_verifier_test.cc
    soundness_test.cc
    tampering_test.cc
    transcript_test.cc
  LIBRARIES spillway_test_support)
target_compile_definitions(verifier_test PRIVATE SPILLWAY_TESTS="${PROJECT_SOURCE_DIR}/tests")
