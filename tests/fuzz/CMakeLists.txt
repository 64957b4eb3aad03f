# scripts/fuzz builds these with the asan preset and runs them. Other builds only lint them.
function(spillway_fuzzers libraries)
  foreach(name IN LISTS ARGN)
    if(SPILLWAY_FUZZ)
      add_executable(${name}_fuzzer ${name}_fuzzer.cc)
      target_compile_options(${name}_fuzzer PRIVATE -fsanitize=fuzzer)
      target_link_options(${name}_fuzzer PRIVATE -fsanitize=fuzzer)
    else()
      add_library(${name}_fuzzer OBJECT EXCLUDE_FROM_ALL ${name}_fuzzer.cc)
    endif()
    target_link_libraries(${name}_fuzzer PRIVATE ${libraries})
  endforeach()
endfunction()

# The loader alone, so that the executor is not instrumented for coverage.
add_library(elf_loader STATIC EXCLUDE_FROM_ALL ${PROJECT_SOURCE_DIR}/zkvm/isa/program.cc)
target_link_libraries(elf_loader PUBLIC spillway::verifier PRIVATE absl::demangle_internal)

spillway_fuzzers(spillway::verifier air key proof verifier)
spillway_fuzzers(elf_loader elf)
spillway_fuzzers("spillway_validator;spillway::ethereum" evm rlp trie validator witness)
if(SPILLWAY_FUZZ)
  # Only the code that parses input records coverage.
  foreach(library spillway_verifier spillway_ethereum spillway_validator elf_loader)
    target_compile_options(${library} PRIVATE -fsanitize=fuzzer-no-link)
  endforeach()
  # These run no inner loop of a sanitized test, and compile much faster without optimization.
  foreach(library spillway spillway_stark spillway_gpu spillway_fallback spillway_zkvm
      spillway_keccak_air spillway_workloads)
    target_compile_options(${library} PRIVATE -O0)
  endforeach()
  # Instrumenting its field arithmetic would take most of the build's time.
  target_compile_options(spillway_crypto PRIVATE -fno-sanitize=undefined)
endif()

add_executable(write_block_seeds write_block_seeds.cc)
target_compile_definitions(write_block_seeds PRIVATE SPILLWAY_SOURCE_DIRECTORY="${PROJECT_SOURCE_DIR}")
target_link_libraries(write_block_seeds PRIVATE spillway_validator spillway::ethereum absl::str_format)

add_executable(write_seeds write_seeds.cc)
target_link_libraries(write_seeds PRIVATE spillway_test_support)
