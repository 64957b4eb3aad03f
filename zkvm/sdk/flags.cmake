# The guests' compiler, its flags and its libraries. The paths are those of Debian's
# clang-22, lld-22, libc++-22-dev, picolibc-riscv64-unknown-elf and gcc-riscv64-unknown-elf.

find_program(SPILLWAY_GUEST_CXX clang++-22 REQUIRED)
find_program(SPILLWAY_GUEST_AR riscv64-unknown-elf-ar REQUIRED)
find_program(SPILLWAY_GUEST_GCC riscv64-unknown-elf-gcc REQUIRED)
set(SPILLWAY_GUEST_LIBCXX /usr/lib/llvm-22/include/c++/v1 CACHE PATH "libc++'s headers")
set(SPILLWAY_GUEST_LIBC /usr/lib/picolibc/riscv64-unknown-elf CACHE PATH "picolibc for RISC-V")
execute_process(COMMAND ${SPILLWAY_GUEST_GCC} -march=rv64im -mabi=lp64 -print-libgcc-file-name
  OUTPUT_VARIABLE libgcc OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)

set(sdk ${CMAKE_CURRENT_LIST_DIR})
set(SPILLWAY_GUEST_TARGET_FLAGS
  --target=riscv64-unknown-elf -march=rv64im -mabi=lp64 -mcmodel=medany -mno-strict-align
  -ffunction-sections -fdata-sections -ftls-model=local-exec
  CACHE INTERNAL "")
set(SPILLWAY_GUEST_C_FLAGS -nostdlibinc -I${sdk}/include -idirafter${SPILLWAY_GUEST_LIBC}/include
  CACHE INTERNAL "")
set(SPILLWAY_GUEST_CXX_FLAGS ${SPILLWAY_GUEST_C_FLAGS}
  -std=c++23 -fno-exceptions -fno-rtti -fno-threadsafe-statics
  -isystem${sdk}/libcxx -isystem${SPILLWAY_GUEST_LIBCXX}
  CACHE INTERNAL "")
set(SPILLWAY_GUEST_LINK_FLAGS -nostdlib -static -fuse-ld=lld -Wl,--gc-sections -T${sdk}/guest.ld
  CACHE INTERNAL "")
set(SPILLWAY_GUEST_LIBRARIES ${SPILLWAY_GUEST_LIBC}/lib/release/rv64im/lp64/libc.a ${libgcc}
  CACHE INTERNAL "")
