// The verifier's C ABI, and the types that it shares with the prover's. Each name corresponds to
// its C++ counterpart in spillway/verifier.h. Conventions for the whole ABI:
//
// - A function that can fail returns a code, and explains it in `error` unless that is null. It
//   sets its outputs to null first. No exception escapes, and nothing is kept per thread.
// - A zero-initialized struct, or a null pointer to one, selects the defaults.
// - Arguments are borrowed for the call, unless a comment says otherwise. Strings are UTF-8.
// - Any number of threads may use a const handle at once. Freeing null does nothing.
#ifndef SPILLWAY_C_VERIFIER_H_
#define SPILLWAY_C_VERIFIER_H_

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#define SPILLWAY_MODULUS UINT64_C(0xFFFFFFFF00000001)

// The values match gRPC's and Abseil's status codes.
typedef int32_t spillway_code;
enum {
  SPILLWAY_OK = 0,
  SPILLWAY_CANCELLED = 1,
  SPILLWAY_INVALID_ARGUMENT = 3,  // an invalid argument or API misuse
  SPILLWAY_DEADLINE_EXCEEDED = 4,
  SPILLWAY_RESOURCE_EXHAUSTED = 8,   // every memory that the prover may use is exhausted
  SPILLWAY_FAILED_PRECONDITION = 9,  // a false claim: a rejected proof or an invalid trace
  SPILLWAY_INTERNAL = 13,
  SPILLWAY_UNAVAILABLE = 14,  // a device failed, and no fallback is allowed
  SPILLWAY_DATA_LOSS = 15,    // a lost device held the only copy of a trace
};

typedef struct spillway_error {
  char message[2048];  // ends in "..." if truncated
} spillway_error;

// Bytes that the library allocated.
typedef struct spillway_bytes {
  const uint8_t* data;
  size_t size;
  void* owner;
} spillway_bytes;

void spillway_bytes_free(spillway_bytes* bytes);

enum { SPILLWAY_BLAKE3, SPILLWAY_KECCAK256 };

typedef struct spillway_parameters {
  uint32_t hash;
  int32_t blowup;         // 2 by default
  int32_t security_bits;  // 128 by default
} spillway_parameters;

typedef uint32_t spillway_bus;

typedef struct spillway_message {
  spillway_bus bus;
  int32_t multiplicity;  // positive sends, negative receives
  const uint64_t* tuple;
  size_t width;
} spillway_message;

typedef struct spillway_statement {
  const uint64_t* public_values;
  size_t public_value_count;
  const spillway_message* messages;
  size_t message_count;
} spillway_statement;

typedef struct spillway_verifying_key spillway_verifying_key;

// A key determines what a proof means, so compare its digest with a trusted one.
spillway_code spillway_verifying_key_load(const uint8_t* bytes, size_t size,
                                          spillway_verifying_key** key, spillway_error* error);
spillway_code spillway_verifying_key_save(const spillway_verifying_key* key, spillway_bytes* bytes,
                                          spillway_error* error);
void spillway_verifying_key_digest(const spillway_verifying_key* key, uint8_t digest[32]);
spillway_parameters spillway_verifying_key_parameters(const spillway_verifying_key* key);
void spillway_verifying_key_free(spillway_verifying_key* key);

// SPILLWAY_OK if and only if `proof` proves `statement` under `key`. Any bytes are safe to pass.
// A `min_security_bits` of 0 means 128.
spillway_code spillway_verify(const spillway_verifying_key* key,
                              const spillway_statement* statement, const uint8_t* proof,
                              size_t size, int32_t min_security_bits, spillway_error* error);

#ifdef __cplusplus
}  // extern "C"
#endif

#endif  // SPILLWAY_C_VERIFIER_H_
