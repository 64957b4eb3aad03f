# Makes a CMake project build guests. Use the installed copy, which has the libraries beside it:
#   cmake --toolchain PREFIX/share/spillway/sdk/toolchain.cmake

set(CMAKE_SYSTEM_NAME Generic)
set(CMAKE_SYSTEM_PROCESSOR riscv64)
set(CMAKE_TRY_COMPILE_TARGET_TYPE STATIC_LIBRARY)
include(${CMAKE_CURRENT_LIST_DIR}/flags.cmake)

if(NOT EXISTS ${sdk}/libspillway_guest.a)
  message(FATAL_ERROR "Run cmake --install on spillway's build, and use the installed toolchain.cmake")
endif()

find_program(CMAKE_C_COMPILER clang-22 REQUIRED)
set(CMAKE_CXX_COMPILER ${SPILLWAY_GUEST_CXX})
string(JOIN " " CMAKE_C_FLAGS_INIT ${SPILLWAY_GUEST_TARGET_FLAGS} ${SPILLWAY_GUEST_C_FLAGS})
string(JOIN " " CMAKE_CXX_FLAGS_INIT ${SPILLWAY_GUEST_TARGET_FLAGS} ${SPILLWAY_GUEST_CXX_FLAGS})
string(JOIN " " CMAKE_EXE_LINKER_FLAGS_INIT ${SPILLWAY_GUEST_LINK_FLAGS})
string(JOIN " " CMAKE_C_STANDARD_LIBRARIES
  ${sdk}/libspillway_zkvm.a ${sdk}/libspillway_guest.a ${SPILLWAY_GUEST_LIBRARIES})
set(CMAKE_CXX_STANDARD_LIBRARIES ${CMAKE_C_STANDARD_LIBRARIES})
