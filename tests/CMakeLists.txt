find_package(GTest REQUIRED)
find_package(rapidcheck REQUIRED)
include(GoogleTest)

# spillway_test(NAME [OPTIMIZE] SOURCES file... LIBRARIES target... [PROPERTIES name value...])
# makes build/.../tests/NAME.
# A test is compiled without optimization, unless its own code is where its time goes.
function(spillway_test name)
  cmake_parse_arguments(PARSE_ARGV 1 test OPTIMIZE "" "SOURCES;LIBRARIES;PROPERTIES")
  add_executable(${name} ${test_SOURCES})
  target_link_libraries(${name} PRIVATE ${test_LIBRARIES} GTest::gmock_main rapidcheck)
  target_compile_options(${name} PRIVATE
    $<$<COMPILE_LANGUAGE:CXX>:$<IF:$<BOOL:${test_OPTIMIZE}>,-O1,-O0>>)
  set_target_properties(${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)
  gtest_discover_tests(${name} DISCOVERY_MODE PRE_TEST
    PROPERTIES ENVIRONMENT "RC_PARAMS=seed=1" TIMEOUT 900 ${test_PROPERTIES})
endfunction()

foreach(directory support field lde stark gpu fallback fallback/host zkvm zkvm/crypto zkvm/keccak
    ethereum bindings harness released fuzz)
  add_subdirectory(${directory})
endforeach()
