spillway_guest(vector_guest SOURCES vector_guest.cc OPTIONS ${SPILLWAY_VALIDATOR_GUEST_OPTIONS}
  LIBRARIES spillway_validator spillway_zkvm)
spillway_guest(echo_guest SOURCES echo_guest.cc)
spillway_lint_guest_sources(vector_guest echo_guest.cc vector_guest.cc)

spillway_test(evm_test OPTIMIZE
  SOURCES rules_test.cc trie_test.cc
  LIBRARIES spillway_validator spillway::ethereum gmp)

spillway_test(validator_test
  SOURCES block_test.cc command_test.cc conformance_test.cc cost_test.cc
    witness_test.cc library_test.cc
  LIBRARIES spillway_validator spillway::zkvm spillway_workloads nlohmann_json::nlohmann_json
    gmp)
target_compile_definitions(validator_test PRIVATE
  SPILLWAY_COMMAND="$<TARGET_FILE:spillway_command>"
  SPILLWAY_GUESTS="${PROJECT_BINARY_DIR}/guests"
  SPILLWAY_TEST_BLOCKS="${CMAKE_CURRENT_SOURCE_DIR}/blocks"
  SPILLWAY_SAMPLE_BLOCK="${PROJECT_SOURCE_DIR}/examples/sample-block")
add_dependencies(validator_test echo_guest spillway_command validator vector_guest)

# If this fails, build the target update_validator_elf and commit the file that it writes.
add_test(NAME ValidatorElf.RebuildsBitForBit
  COMMAND ${CMAKE_COMMAND} -E compare_files ${PROJECT_BINARY_DIR}/guests/validator.elf
    ${PROJECT_SOURCE_DIR}/ethereum/prover/validator.elf)
set_tests_properties(ValidatorElf.RebuildsBitForBit PROPERTIES TIMEOUT 900)
