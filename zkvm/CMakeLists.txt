spillway_add_objects(spillway_keccak_air
  SOURCES
    air/keccak/keccak256.cc air/keccak/lookups.cc air/keccak/permutation.cc air/keccak/preimages.cc
    air/keccak/sponge.cc air/keccak/traces.cu)

spillway_add_library(spillway_zkvm EXPORT_NAME zkvm
  SOURCES
    air/log.cc air/machine_air.cc air/program_columns.cc air/traces.cu executor/calls.cc
    executor/executor.cc executor/inverse.cc executor/journal.cc executor/modular.cc
    executor/profile_format.cc executor/run.cc executor/shard_cutter.cc executor/shard_stream.cc
    executor/storage.cc isa/program.cc released/released_keys.cc
    zkvm.cc ../bindings/c/zkvm.cc
  OBJECTS spillway_keccak_air
  PUBLIC spillway
  PRIVATE absl::demangle_internal absl::synchronization TBB::tbb Threads::Threads gmp)
target_compile_options(spillway_zkvm PRIVATE
  $<$<COMPILE_LANG_AND_ID:CXX,Clang>:-Wno-c23-extensions>)  # for #embed
target_include_directories(spillway_zkvm SYSTEM PRIVATE ${GMP_INCLUDE_DIRECTORY})
if(SPILLWAY_HAS_CUDA)
  target_link_libraries(spillway_zkvm PRIVATE CUDA::cudart_static)
else()
  set_source_files_properties(air/traces.cu air/keccak/traces.cu PROPERTIES LANGUAGE CXX)
endif()
# It runs once, and would be the slowest file to optimize.
set_source_files_properties(air/machine_air.cc PROPERTIES COMPILE_OPTIONS -O0)
# Packing a record's fields into vectors costs more than storing them one by one.
set_source_files_properties(executor/executor.cc executor/journal.cc
  PROPERTIES COMPILE_OPTIONS -fno-tree-slp-vectorize)

# Only these need a RISC-V compiler.
if(SPILLWAY_DEVELOP)
  add_subdirectory(sdk)
  add_subdirectory(crypto)
endif()
