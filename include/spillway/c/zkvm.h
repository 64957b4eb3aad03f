// The zkVM's C ABI. The conventions are in spillway/c/verifier.h, and each name means what its C++
// counterpart in spillway/zkvm.h does. Link spillway-zkvm, or only spillway-verifier for
// spillway_guest_verify.
#ifndef SPILLWAY_C_ZKVM_H_
#define SPILLWAY_C_ZKVM_H_

#include <stddef.h>
#include <stdint.h>

#include "spillway/c/prover.h"
#include "spillway/c/verifier.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct spillway_guest spillway_guest;

spillway_code spillway_guest_load(const uint8_t* elf, size_t size, spillway_guest** guest,
                                  spillway_error* error);
void spillway_guest_free(spillway_guest* guest);

typedef struct spillway_guest_options {
  uint64_t max_cycles;  // 4e9 by default
  int32_t epoch_log;    // 23 by default
  // Receives the bytes that the guest writes to descriptor 2, possibly on another thread.
  void (*log)(void* user, const uint8_t* bytes, size_t size);
  void* user;
} spillway_guest_options;

typedef struct spillway_execute_options {
  spillway_guest_options guest;
  const spillway_stop* stop;
  double timeout_seconds;  // none by default
  spillway_limit memory_limit;
} spillway_execute_options;

// Free `output` with spillway_bytes_free.
typedef struct spillway_execution {
  uint64_t cycles;
  spillway_bytes output;
} spillway_execution;

spillway_code spillway_guest_execute(const spillway_guest* guest, const uint8_t* input, size_t size,
                                     const spillway_execute_options* options,
                                     spillway_execution* execution, spillway_error* error);

// A guest key does not borrow the guest or the prover.
typedef struct spillway_guest_key spillway_guest_key;

spillway_code spillway_guest_setup(const spillway_prover* prover, const spillway_guest* guest,
                                   const spillway_parameters* parameters, spillway_guest_key** key,
                                   spillway_error* error);
// The result is owned by `key`, and is freed with it.
const spillway_verifying_key* spillway_guest_key_get_verifying_key(const spillway_guest_key* key);
void spillway_guest_key_release_idle_memory(const spillway_guest_key* key);
void spillway_guest_key_free(spillway_guest_key* key);

spillway_code spillway_guest_prove(const spillway_prover* prover, const spillway_guest_key* key,
                                   const uint8_t* input, size_t size,
                                   const spillway_prove_options* options,
                                   const spillway_guest_options* guest_options,
                                   spillway_bytes* proof, spillway_execution* execution,
                                   spillway_error* error);

// SPILLWAY_OK if and only if `proof` shows that the guest of `key` exits 0 with `output`. A
// `min_security_bits` of 0 means 128.
spillway_code spillway_guest_verify(const spillway_verifying_key* key, const uint8_t* output,
                                    size_t output_size, const uint8_t* proof, size_t proof_size,
                                    int32_t min_security_bits, spillway_error* error);

#ifdef __cplusplus
}  // extern "C"
#endif

#endif  // SPILLWAY_C_ZKVM_H_
