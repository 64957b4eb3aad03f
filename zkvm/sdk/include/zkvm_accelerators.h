// Ethereum's cryptography, with the names and types of the Ethereum zkVM standards. For C and C++.
// Link libspillway_zkvm.a, which implements them with the machine's accelerators.
//
// Numbers are big-endian. A point is x and then y, and zeros are the point at infinity. ZKVM_EFAIL
// means a malformed operand: a number past its modulus, or a point off its curve or its subgroup.
#ifndef SPILLWAY_ZKVM_SDK_INCLUDE_ZKVM_ACCELERATORS_H_
#define SPILLWAY_ZKVM_SDK_INCLUDE_ZKVM_ACCELERATORS_H_

#include <stdalign.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

// NOLINTBEGIN(readability-identifier-naming, modernize-use-using)

typedef enum { ZKVM_EOK = 0, ZKVM_EFAIL = -1 } zkvm_status;

// clang-format off
typedef struct { alignas(8) uint8_t data[16]; } zkvm_bytes_16;
typedef struct { alignas(8) uint8_t data[32]; } zkvm_bytes_32;
typedef struct { alignas(8) uint8_t data[48]; } zkvm_bytes_48;
typedef struct { alignas(8) uint8_t data[64]; } zkvm_bytes_64;
typedef struct { alignas(8) uint8_t data[96]; } zkvm_bytes_96;
typedef struct { alignas(8) uint8_t data[128]; } zkvm_bytes_128;
typedef struct { alignas(8) uint8_t data[192]; } zkvm_bytes_192;
// clang-format on

// Hashes. RIPEMD-160's digest follows 12 zero bytes. BLAKE2's words are little-endian.
typedef zkvm_bytes_32 zkvm_keccak256_hash, zkvm_sha256_hash, zkvm_ripemd160_hash;
typedef zkvm_bytes_64 zkvm_blake2f_state;
typedef zkvm_bytes_128 zkvm_blake2f_message;
typedef zkvm_bytes_16 zkvm_blake2f_offset;

zkvm_status zkvm_keccak256(const uint8_t* data, size_t len, zkvm_keccak256_hash* output);
zkvm_status zkvm_sha256(const uint8_t* data, size_t len, zkvm_sha256_hash* output);
zkvm_status zkvm_ripemd160(const uint8_t* data, size_t len, zkvm_ripemd160_hash* output);
zkvm_status zkvm_blake2f(uint32_t rounds, zkvm_blake2f_state* h, const zkvm_blake2f_message* m,
                         const zkvm_blake2f_offset* t, uint8_t f);

// ECDSA. A signature is r and then s.
typedef zkvm_bytes_32 zkvm_secp256k1_hash, zkvm_secp256r1_hash;
typedef zkvm_bytes_64 zkvm_secp256k1_signature, zkvm_secp256r1_signature;
typedef zkvm_bytes_64 zkvm_secp256k1_pubkey, zkvm_secp256r1_pubkey;

zkvm_status zkvm_secp256k1_ecrecover(const zkvm_secp256k1_hash* msg,
                                     const zkvm_secp256k1_signature* sig, uint8_t recid,
                                     zkvm_secp256k1_pubkey* output);
zkvm_status zkvm_secp256k1_verify(const zkvm_secp256k1_hash* msg,
                                  const zkvm_secp256k1_signature* sig,
                                  const zkvm_secp256k1_pubkey* pubkey, bool* verified);
zkvm_status zkvm_secp256r1_verify(const zkvm_secp256r1_hash* msg,
                                  const zkvm_secp256r1_signature* sig,
                                  const zkvm_secp256r1_pubkey* pubkey, bool* verified);

// The output is as long as the modulus, and is zero if that is.
zkvm_status zkvm_modexp(const uint8_t* base, size_t base_len, const uint8_t* exp, size_t exp_len,
                        const uint8_t* modulus, size_t mod_len, uint8_t* output);

// BN254. A coordinate in G2 has its imaginary part first, as in EIP-197.
typedef zkvm_bytes_32 zkvm_bn254_scalar;
typedef zkvm_bytes_64 zkvm_bn254_g1_point;
typedef zkvm_bytes_128 zkvm_bn254_g2_point;
typedef struct {
  zkvm_bn254_g1_point g1;
  zkvm_bn254_g2_point g2;
} zkvm_bn254_pairing_pair;

zkvm_status zkvm_bn254_g1_add(const zkvm_bn254_g1_point* p1, const zkvm_bn254_g1_point* p2,
                              zkvm_bn254_g1_point* result);
zkvm_status zkvm_bn254_g1_mul(const zkvm_bn254_g1_point* point, const zkvm_bn254_scalar* scalar,
                              zkvm_bn254_g1_point* result);
zkvm_status zkvm_bn254_pairing(const zkvm_bn254_pairing_pair* pairs, size_t num_pairs,
                               bool* verified);

// BLS12-381. A coordinate in G2 has its real part first, as in EIP-2537.
typedef zkvm_bytes_32 zkvm_bls12_381_scalar;
typedef zkvm_bytes_48 zkvm_bls12_381_fp;
typedef zkvm_bytes_96 zkvm_bls12_381_fp2, zkvm_bls12_381_g1_point;
typedef zkvm_bytes_192 zkvm_bls12_381_g2_point;
typedef struct {
  zkvm_bls12_381_g1_point point;
  zkvm_bls12_381_scalar scalar;
} zkvm_bls12_381_g1_msm_pair;
typedef struct {
  zkvm_bls12_381_g2_point point;
  zkvm_bls12_381_scalar scalar;
} zkvm_bls12_381_g2_msm_pair;
typedef struct {
  zkvm_bls12_381_g1_point g1;
  zkvm_bls12_381_g2_point g2;
} zkvm_bls12_381_pairing_pair;

zkvm_status zkvm_bls12_g1_add(const zkvm_bls12_381_g1_point* p1, const zkvm_bls12_381_g1_point* p2,
                              zkvm_bls12_381_g1_point* result);
zkvm_status zkvm_bls12_g2_add(const zkvm_bls12_381_g2_point* p1, const zkvm_bls12_381_g2_point* p2,
                              zkvm_bls12_381_g2_point* result);
zkvm_status zkvm_bls12_g1_msm(const zkvm_bls12_381_g1_msm_pair* pairs, size_t num_pairs,
                              zkvm_bls12_381_g1_point* result);
zkvm_status zkvm_bls12_g2_msm(const zkvm_bls12_381_g2_msm_pair* pairs, size_t num_pairs,
                              zkvm_bls12_381_g2_point* result);
zkvm_status zkvm_bls12_pairing(const zkvm_bls12_381_pairing_pair* pairs, size_t num_pairs,
                               bool* verified);
zkvm_status zkvm_bls12_map_fp_to_g1(const zkvm_bls12_381_fp* field_element,
                                    zkvm_bls12_381_g1_point* result);
zkvm_status zkvm_bls12_map_fp2_to_g2(const zkvm_bls12_381_fp2* field_element,
                                     zkvm_bls12_381_g2_point* result);

// KZG openings under Ethereum's ceremony (EIP-4844). The points are compressed.
typedef zkvm_bytes_48 zkvm_kzg_commitment, zkvm_kzg_proof;
typedef zkvm_bytes_32 zkvm_kzg_field_element;

zkvm_status zkvm_kzg_point_eval(const zkvm_kzg_commitment* commitment,
                                const zkvm_kzg_field_element* z, const zkvm_kzg_field_element* y,
                                const zkvm_kzg_proof* proof, bool* verified);

// NOLINTEND(readability-identifier-naming, modernize-use-using)

#ifdef __cplusplus
}
#endif

#endif  // SPILLWAY_ZKVM_SDK_INCLUDE_ZKVM_ACCELERATORS_H_
