// A guest's input and output, as the Ethereum zkVM standards define them. For C and C++.
#ifndef SPILLWAY_ZKVM_SDK_INCLUDE_ZKVM_IO_H_
#define SPILLWAY_ZKVM_SDK_INCLUDE_ZKVM_IO_H_

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

// NOLINTBEGIN(readability-identifier-naming)

// The whole input, up to 256 MiB, aligned to 8 bytes. Every call gives the same buffer.
void read_input(const uint8_t** buf_ptr, size_t* buf_size);

// Appends to the public output, which holds up to 1 MiB.
void write_output(const uint8_t* output, size_t size);

// Not in the standards: writes to the host's standard error. No proof covers it.
void write_log(const char* text, size_t size);

// NOLINTEND(readability-identifier-naming)

#ifdef __cplusplus
}
#endif

#endif  // SPILLWAY_ZKVM_SDK_INCLUDE_ZKVM_IO_H_
