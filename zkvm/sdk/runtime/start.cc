// The guest's entry point, I/O and exit.
#include <cstddef>
#include <cstdint>
#include <cstring>

#include "spillway_guest.h"
#include "zkvm_io.h"

// The linker script, the C library and the C++ ABI choose these names.
// NOLINTBEGIN(readability-identifier-naming)

#ifdef __riscv
asm(R"(
  .section .text._start, "ax"
  .global _start
  .type _start, @function
_start:
  lla sp, __stack_top
  lla tp, __tls_base
  tail spillway_start
)");
#endif

extern "C" {

extern void (*const __init_array_start[])();
extern void (*const __init_array_end[])();
extern uint8_t __input_start[];
extern uint8_t __input_end[];

int GuestMain(int argc, char** argv) asm("main");

[[noreturn]] void _exit(int status) {
  spillway::guest::Invoke(spillway::guest::kExit, status);
  __builtin_trap();
}

void abort() { __builtin_trap(); }

void __assert_func(const char* /*file*/, int /*line*/, const char* /*function*/,
                   const char* condition) {
  write_log(condition, std::strlen(condition));
  write_log(" is false\n", 10);
  abort();
}

[[noreturn, gnu::used]] void spillway_start() {
  for (auto* construct = __init_array_start; construct != __init_array_end; ++construct) {
    (*construct)();
  }
  _exit(GuestMain(0, nullptr));
}

// Nothing outlives the run, so static objects are never destroyed.
void* __dso_handle = nullptr;
int __cxa_atexit(void (* /*destroy*/)(void*), void* /*object*/, void* /*module*/) { return 0; }
void __cxa_pure_virtual() { abort(); }

void read_input(const uint8_t** buf_ptr, size_t* buf_size) {
  static uint8_t* end = nullptr;
  if (end == nullptr) {
    end = __input_start;
    while (const size_t count =
               spillway::guest::Invoke(spillway::guest::kRead, 0, end, __input_end - end)) {
      end += count;
    }
    if (__input_end - end < 8) {
      write_log("the input is over 256 MiB\n", 26);
      abort();
    }
  }
  *buf_ptr = __input_start;
  *buf_size = end - __input_start;
}

void write_output(const uint8_t* output, size_t size) {
  spillway::guest::Invoke(spillway::guest::kWrite, 1, output, size);
}

void write_log(const char* text, size_t size) {
  spillway::guest::Invoke(spillway::guest::kWrite, 2, text, size);
}

}  // extern "C"

// NOLINTEND(readability-identifier-naming)
