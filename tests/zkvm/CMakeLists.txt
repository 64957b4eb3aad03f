foreach(guest recover statistics)
  spillway_guest(${guest} SOURCES guests/${guest}.cc)
endforeach()
spillway_lint_guest_sources(zkvm_guests guests/library.cc guests/recover.cc guests/statistics.cc)

add_library(test_guests STATIC guests.cc)
target_link_libraries(test_guests PUBLIC spillway_workloads GTest::gmock)
target_compile_options(test_guests PRIVATE -O0)
target_compile_definitions(test_guests PUBLIC
  SPILLWAY_GUEST_CXX="${SPILLWAY_GUEST_CXX}"
  SPILLWAY_GUESTS="${PROJECT_BINARY_DIR}/guests")

spillway_test(executor_test SOURCES failure_test.cc LIBRARIES test_guests)

spillway_test(machine_test
  SOURCES cheater.cc cheating_test.cc command_test.cc oracle_test.cc
    library_test.cc limits_test.cc programs.cc shards_test.cc tables_test.cc
  LIBRARIES test_guests nlohmann_json::nlohmann_json gmp)
target_compile_definitions(machine_test PRIVATE
  SPILLWAY_COMMAND="$<TARGET_FILE:spillway_command>"
  SPILLWAY_MPIRUN="$<TARGET_PROPERTY:spillway_command,LAUNCHER>"
  SPILLWAY_GUEST_SOURCES="${CMAKE_CURRENT_SOURCE_DIR}/guests"
  SPILLWAY_GUEST_CASES="${CMAKE_CURRENT_SOURCE_DIR}/cases")
add_dependencies(machine_test ledger recover spillway_command statistics word_count)
