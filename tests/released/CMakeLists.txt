spillway_test(released_test SOURCES released_test.cc
  LIBRARIES spillway_workloads nlohmann_json::nlohmann_json)
target_compile_definitions(released_test PRIVATE
  SPILLWAY_COMMAND="$<TARGET_FILE:spillway_command>"
  SPILLWAY_RELEASED_FIXTURES="${CMAKE_CURRENT_SOURCE_DIR}/v1")
add_dependencies(released_test spillway_command)

# The Python verifier derives the statement from the output, as docs/formats.md specifies.
function(spillway_second_verifier_test name output expected)
  add_test(NAME SecondVerifier.${name} WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR}/v1
    COMMAND python3 -B ../../second_verifier/verify_guest.py 22 word_count.key ${output}
      word_count.proof)
  set_tests_properties(SecondVerifier.${name} PROPERTIES
    PASS_REGULAR_EXPRESSION ${expected} TIMEOUT 900)
endfunction()

spillway_second_verifier_test(AcceptsAGuestProof word_count.output "^accepted")
spillway_second_verifier_test(RejectsAGuestProofForAnotherOutput /dev/null "^rejected")
