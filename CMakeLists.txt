cmake_minimum_required(VERSION 4.4)
project(spillway
  VERSION 0.1.0
  DESCRIPTION "A STARK prover for GPUs that finishes on the host when it must"
  LANGUAGES CXX)

include(CMakeDependentOption)
option(SPILLWAY_PROVER "Build the prover, and not only the verifier" ON)
option(SPILLWAY_CUDA "Build the GPU strategy if nvcc is found" ON)
cmake_dependent_option(SPILLWAY_DEVELOP "Build the command, examples, tests and benchmarks"
  ${PROJECT_IS_TOP_LEVEL} SPILLWAY_PROVER OFF)
option(SPILLWAY_INSTALL "Add the install rules" ${PROJECT_IS_TOP_LEVEL})
option(SPILLWAY_FUZZ "Link the libFuzzer targets; see the asan preset" OFF)
option(SPILLWAY_WERROR "Treat compiler warnings as errors" OFF)

include(cmake/toolchain.cmake)
include_directories(${PROJECT_SOURCE_DIR})  # the internal headers, which a parent project never sees

# A parent project that has its own copy of a dependency shares it.
if(NOT TARGET absl::status)
  find_package(absl REQUIRED)
endif()
if(SPILLWAY_PROVER)
  if(NOT TARGET hwy::hwy)
    find_package(hwy REQUIRED)
  endif()
  if(NOT TARGET TBB::tbb)
    find_package(TBB REQUIRED)
  endif()
  find_package(Threads REQUIRED)
endif()

# A project that needs only the AIR prover does not have to install these.
if(SPILLWAY_PROVER)
  find_library(GMP_LIBRARY gmp)
  find_path(GMP_INCLUDE_DIRECTORY gmpxx.h)
  find_package(nlohmann_json QUIET)
endif()
if(GMP_LIBRARY AND GMP_INCLUDE_DIRECTORY)
  set(has_gmp ON)
endif()
cmake_dependent_option(SPILLWAY_ZKVM "Build spillway::zkvm, which needs GMP"
  "${has_gmp}" SPILLWAY_PROVER OFF)
cmake_dependent_option(SPILLWAY_ETHEREUM "Build spillway::ethereum, which needs nlohmann-json"
  "${nlohmann_json_FOUND}" SPILLWAY_ZKVM OFF)
if((SPILLWAY_ZKVM AND NOT has_gmp) OR (SPILLWAY_DEVELOP AND NOT SPILLWAY_ETHEREUM))
  message(FATAL_ERROR "The zkVM needs libgmp-dev. The command needs nlohmann-json3-dev too, "
    "with SPILLWAY_ZKVM and SPILLWAY_ETHEREUM on.")
endif()

include(cmake/library.cmake)
add_subdirectory(field)
add_subdirectory(stark)
if(SPILLWAY_PROVER)
  foreach(directory util lde gpu fallback api)
    add_subdirectory(${directory})
  endforeach()
endif()
# A parent project compiles these two only if it links or installs them.
if(NOT PROJECT_IS_TOP_LEVEL AND NOT SPILLWAY_INSTALL)
  set(on_demand EXCLUDE_FROM_ALL)
endif()
if(SPILLWAY_ZKVM)
  add_subdirectory(zkvm ${on_demand})
endif()
if(SPILLWAY_ETHEREUM)
  add_subdirectory(ethereum ${on_demand})
endif()

if(SPILLWAY_DEVELOP)
  enable_language(C)
  enable_testing()
  foreach(directory harness examples tests bench)
    add_subdirectory(${directory})
  endforeach()

  # Never built: it gives scripts/lint a compile command for what only other builds compile.
  add_library(compiled_elsewhere OBJECT EXCLUDE_FROM_ALL
    gpu/without_cuda.cc tests/consumers/main.c tests/consumers/main.cc tests/consumers/verify.cc)
  target_link_libraries(compiled_elsewhere PRIVATE spillway::spillway)
  set_target_properties(compiled_elsewhere PROPERTIES UNITY_BUILD OFF)
endif()

if(SPILLWAY_INSTALL)
  include(cmake/package.cmake)
endif()
