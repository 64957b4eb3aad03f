// Files and error handling for prove_guest.c and prove_block.c. Each function exits on failure.
#ifndef SPILLWAY_EXAMPLES_C_HELPERS_H_
#define SPILLWAY_EXAMPLES_C_HELPERS_H_

#include <spillway/c/prover.h>
#include <stdio.h>
#include <stdlib.h>

static spillway_error error;

static inline void CheckCode(spillway_code code) {
  if (code == SPILLWAY_OK) return;
  fprintf(stderr, "%s\n", error.message);
  exit(1);
}

static inline void CheckFile(bool succeeded, const char* path) {
  if (succeeded) return;
  perror(path);
  exit(1);
}

// Free the result with free().
static inline uint8_t* ReadFile(const char* path, size_t* size) {
  FILE* file = fopen(path, "rb");
  CheckFile(file != nullptr && fseek(file, 0, SEEK_END) == 0, path);
  *size = ftell(file);
  uint8_t* bytes = malloc(*size + 1);
  CheckFile(bytes != nullptr && fseek(file, 0, SEEK_SET) == 0, path);
  CheckFile(fread(bytes, 1, *size, file) == *size && fclose(file) == 0, path);
  return bytes;
}

static inline void WriteFile(const char* path, spillway_bytes bytes) {
  FILE* file = fopen(path, "wb");
  CheckFile(file != nullptr && fwrite(bytes.data, 1, bytes.size, file) == bytes.size, path);
  CheckFile(fclose(file) == 0, path);
}

// Injects `fault` on a simulated device, unless it is null.
static inline spillway_prover* CreateProver(const char* fault) {
  const spillway_prover_options options = {
      .strategy = SPILLWAY_STRATEGY_SIMULATED, .faults = &fault, .fault_count = 1};
  spillway_prover* prover = nullptr;
  CheckCode(spillway_prover_new(fault != nullptr ? &options : nullptr, &prover, &error));
  return prover;
}

#endif  // SPILLWAY_EXAMPLES_C_HELPERS_H_
