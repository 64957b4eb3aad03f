# Each example is also a test, which passes if the example prints `expected`.
function(spillway_example name sources expected)
  add_executable(${name} ${sources})
  target_link_libraries(${name} PRIVATE spillway::spillway)
  add_test(NAME example.${name} COMMAND ${name})
  set_tests_properties(example.${name} PROPERTIES TIMEOUT 900 PASS_REGULAR_EXPRESSION "${expected}")
endfunction()

spillway_example(fibonacci fibonacci.cc "F.1024. = 16804231586740408223 mod p")
spillway_example(fibonacci_c fibonacci.c "F.64. = 10610209857723,")
spillway_example(lookup lookup.cc "34 one bits.*a false trace: FAILED_PRECONDITION.*popcount")
spillway_example(rollup_example "rollup/air.cc;rollup/main.cc;rollup/witness.cc"
  "verified 10000.*padding: 0\nanother batch: FAILED_PRE.*an overdraft: FAILED_PRE.*limbs")

# scripts/consumers runs these, against the installed package.
foreach(name prove_guest prove_block)
  add_executable(${name} ${name}.cc)
  add_executable(${name}_c ${name}.c)
  target_link_libraries(${name} PRIVATE spillway::ethereum)
  target_link_libraries(${name}_c PRIVATE spillway::ethereum)
endforeach()
