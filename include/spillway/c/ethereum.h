// The block prover's C ABI. The conventions are in spillway/c/verifier.h, and each name means what
// its C++ counterpart in spillway/ethereum.h does. Link spillway-ethereum, or only
// spillway-verifier for spillway_block_verify.
#ifndef SPILLWAY_C_ETHEREUM_H_
#define SPILLWAY_C_ETHEREUM_H_

#include <stddef.h>
#include <stdint.h>

#include "spillway/c/prover.h"
#include "spillway/c/verifier.h"
#include "spillway/c/zkvm.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct spillway_block spillway_block;

// The arguments are a node's replies to debug_getRawBlock and debug_executionWitness.
spillway_code spillway_block_parse(const uint8_t* raw_block, size_t raw_block_size,
                                   const uint8_t* witness, size_t witness_size,
                                   spillway_block** block, spillway_error* error);
void spillway_block_free(spillway_block* block);

typedef struct spillway_validation {
  uint8_t hash[32];
  uint64_t cycles;
} spillway_validation;

spillway_code spillway_block_validate(const spillway_block* block,
                                      const spillway_execute_options* options,
                                      spillway_validation* validation, spillway_error* error);

spillway_code spillway_block_setup(const spillway_prover* prover,
                                   const spillway_parameters* parameters, spillway_guest_key** key,
                                   spillway_error* error);

spillway_code spillway_block_prove(const spillway_prover* prover, const spillway_guest_key* key,
                                   const spillway_block* block,
                                   const spillway_prove_options* options,
                                   const spillway_guest_options* guest_options,
                                   spillway_bytes* proof, spillway_validation* validation,
                                   spillway_error* error);

// SPILLWAY_OK if and only if `proof` shows that the block with `hash` is valid. `key` must be the
// validator's. A `min_security_bits` of 0 means 128.
spillway_code spillway_block_verify(const spillway_verifying_key* key, const uint8_t hash[32],
                                    const uint8_t* proof, size_t size, int32_t min_security_bits,
                                    spillway_error* error);

#ifdef __cplusplus
}  // extern "C"
#endif

#endif  // SPILLWAY_C_ETHEREUM_H_
