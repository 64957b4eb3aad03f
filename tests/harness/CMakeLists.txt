spillway_guest(tee_guest SOURCES tee_guest.cc)
spillway_lint_guest_sources(tee_guest tee_guest.cc)

spillway_test(command_test
  SOURCES command_test.cc console_test.cc launcher_test.cc output_test.cc verify_test.cc
  LIBRARIES spillway_formatting spillway_workloads nlohmann_json::nlohmann_json)
target_compile_definitions(command_test PRIVATE
  SPILLWAY_COMMAND="$<TARGET_FILE:spillway_command>"
  SPILLWAY_GUESTS="${PROJECT_BINARY_DIR}/guests"
  SPILLWAY_MPIRUN="$<TARGET_PROPERTY:spillway_command,LAUNCHER>"
  SPILLWAY_SAMPLE_BLOCK="${PROJECT_SOURCE_DIR}/examples/sample-block")
add_dependencies(command_test spillway_command tee_guest word_count)
