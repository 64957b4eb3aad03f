# A project of its own, which scripts/consumers copies out of the checkout with the examples.
# It finds the installed package, or with -DREPOSITORY=URL fetches and builds the library.
cmake_minimum_required(VERSION 4.4)
project(consumer LANGUAGES CXX)
enable_testing()

if(REPOSITORY)
  include(FetchContent)
  FetchContent_Declare(spillway GIT_REPOSITORY ${REPOSITORY} GIT_TAG main)
  FetchContent_MakeAvailable(spillway)
else()
  find_package(spillway 0.1 REQUIRED)
endif()

add_executable(consumer main.cc)
target_link_libraries(consumer PRIVATE spillway::spillway)
add_executable(prove_guest prove_guest.cc)
target_link_libraries(prove_guest PRIVATE spillway::zkvm)
add_executable(prove_block prove_block.cc)
target_link_libraries(prove_block PRIVATE spillway::ethereum)
add_executable(verify verify.cc)
target_link_libraries(verify PRIVATE spillway::verifier)
