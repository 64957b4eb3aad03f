# Languages and warnings. Sets SPILLWAY_HAS_CUDA.

if(CMAKE_CXX_COMPILER_ID STREQUAL GNU AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS 16)
  message(FATAL_ERROR "spillway needs GCC 16 or later, and ${CMAKE_CXX_COMPILER} is "
    "${CMAKE_CXX_COMPILER_VERSION}. Set CXX to another, and configure in a new build directory.")
endif()

set(CMAKE_C_STANDARD 23)
set(CMAKE_C_EXTENSIONS OFF)
set(CMAKE_CXX_STANDARD 23)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_COMPILE_WARNING_AS_ERROR ${SPILLWAY_WERROR})

# Parsing the standard library's headers dominates compile time, so targets use unity builds, and
# their files' private names must differ. The debug preset compiles each file separately.
if(NOT DEFINED CMAKE_UNITY_BUILD)
  set(CMAKE_UNITY_BUILD ON)
  set(CMAKE_UNITY_BUILD_BATCH_SIZE 16)
endif()

# For files that Highway includes again for each instruction set, whose own code takes the time, or
# whose private names collide, as those that guests share do.
function(spillway_compile_apart)
  set_source_files_properties(${ARGN} PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
endfunction()

# Options structs are filled in by designated initializers that omit most fields, and
# Debian's Abseil triggers a #warning in GCC's <ciso646>.
set(warnings -Wall -Wextra -Wno-missing-field-initializers -Wno-cpp)
add_compile_options("$<$<COMPILE_LANGUAGE:C,CXX>:${warnings};-Wshadow>")

set(SPILLWAY_HAS_CUDA OFF)
if(SPILLWAY_CUDA AND SPILLWAY_PROVER)
  find_program(CMAKE_CUDA_COMPILER nvcc HINTS ENV CUDA_HOME PATHS /usr/local/cuda PATH_SUFFIXES bin)
  if(CMAKE_CUDA_COMPILER)
    find_package(CUDAToolkit 13.0)
    set(SPILLWAY_HAS_CUDA ${CUDAToolkit_FOUND})
  endif()
endif()

if(SPILLWAY_HAS_CUDA)
  # Machine code for Ampere to Blackwell, and PTX for whatever comes after.
  if(NOT DEFINED CMAKE_CUDA_ARCHITECTURES AND "$ENV{CUDAARCHS}" STREQUAL "")
    set(CMAKE_CUDA_ARCHITECTURES 80-real 90-real 100-real 120)
  endif()
  set(CMAKE_CUDA_RUNTIME_LIBRARY Static)
  # nvcc cannot parse GCC 16's standard library, so CUDA files take an older GCC.
  if(NOT CMAKE_CUDA_COMPILER_LOADED AND NOT DEFINED ENV{CUDAHOSTCXX})
    find_program(CMAKE_CUDA_HOST_COMPILER NAMES g++-15 g++-14 g++-13 g++-12)
    if(NOT CMAKE_CUDA_HOST_COMPILER)
      message(FATAL_ERROR "nvcc needs one of GCC 12 to 15 beside GCC 16. Install one, name it in "
        "CUDAHOSTCXX, or build for the host alone with -DSPILLWAY_CUDA=OFF.")
    endif()
  endif()
  enable_language(CUDA)
  # Programs must still link the newer GCC's libraries.
  list(FILTER CMAKE_CUDA_IMPLICIT_LINK_DIRECTORIES EXCLUDE REGEX /gcc/)
  # nvcc 13.0 supports at most C++20. That limits every header that CUDA files include.
  set(CMAKE_CUDA_STANDARD 20)
  set(CMAKE_CUDA_EXTENSIONS OFF)
  add_compile_options("$<$<COMPILE_LANGUAGE:CUDA>:-Xcompiler=$<JOIN:${warnings},$<COMMA>>>")
else()
  message(STATUS "spillway: building for the host alone; a GPU needs the CUDA Toolkit 13.0 or later")
endif()
