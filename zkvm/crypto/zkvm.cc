// The zkvm_* functions for hashes and signatures. Those for modexp and the pairing curves are with
// their arithmetic.
#include <algorithm>

#include "zkvm/crypto/ecdsa.h"
#include "zkvm/crypto/hashes.h"
#include "zkvm/crypto/keccak.h"
#include "zkvm/sdk/include/zkvm_accelerators.h"

namespace spillway::crypto {
namespace {

U256 First(const zkvm_bytes_64& pair) { return U256::FromBigEndian(pair.data); }
U256 Second(const zkvm_bytes_64& pair) { return U256::FromBigEndian(pair.data + U256::kBytes); }

zkvm_status Verify(decltype(VerifyP256)& verify, const zkvm_bytes_32& hash,
                   const zkvm_bytes_64& signature, const zkvm_bytes_64& key, bool& verified) {
  verified = verify(U256::FromBigEndian(hash.data), First(signature), Second(signature),
                    {First(key), Second(key)});
  return ZKVM_EOK;
}

}  // namespace

extern "C" {

zkvm_status zkvm_keccak256(const uint8_t* data, size_t len, zkvm_keccak256_hash* output) {
  Store(output, Keccak256({data, len}));
  return ZKVM_EOK;
}

zkvm_status zkvm_sha256(const uint8_t* data, size_t len, zkvm_sha256_hash* output) {
  Store(output, Sha256({data, len}));
  return ZKVM_EOK;
}

zkvm_status zkvm_ripemd160(const uint8_t* data, size_t len, zkvm_ripemd160_hash* output) {
  const auto digest = Ripemd160({data, len});
  *output = {};
  std::ranges::copy_backward(digest, std::end(output->data));
  return ZKVM_EOK;
}

zkvm_status zkvm_blake2f(uint32_t rounds, zkvm_blake2f_state* h, const zkvm_blake2f_message* m,
                         const zkvm_blake2f_offset* t, uint8_t f) {
  if (f > 1) return ZKVM_EFAIL;
  auto state = Load<std::array<uint64_t, 8>>(h);
  Blake2Compress(rounds, state, Load<std::array<uint64_t, 16>>(m), Load<std::array<uint64_t, 2>>(t),
                 f == 1);
  Store(h, state);
  return ZKVM_EOK;
}

zkvm_status zkvm_secp256k1_ecrecover(const zkvm_secp256k1_hash* msg,
                                     const zkvm_secp256k1_signature* sig, uint8_t recid,
                                     zkvm_secp256k1_pubkey* output) {
  if (recid > 1) return ZKVM_EFAIL;
  const std::optional<PublicKey> key =
      RecoverSecp256k1(U256::FromBigEndian(msg->data), First(*sig), Second(*sig), recid == 1);
  if (!key) return ZKVM_EFAIL;
  key->x.ToBigEndian(output->data);
  key->y.ToBigEndian(output->data + U256::kBytes);
  return ZKVM_EOK;
}

zkvm_status zkvm_secp256k1_verify(const zkvm_secp256k1_hash* msg,
                                  const zkvm_secp256k1_signature* sig,
                                  const zkvm_secp256k1_pubkey* pubkey, bool* verified) {
  return Verify(VerifySecp256k1, *msg, *sig, *pubkey, *verified);
}

zkvm_status zkvm_secp256r1_verify(const zkvm_secp256r1_hash* msg,
                                  const zkvm_secp256r1_signature* sig,
                                  const zkvm_secp256r1_pubkey* pubkey, bool* verified) {
  return Verify(VerifyP256, *msg, *sig, *pubkey, *verified);
}

}  // extern "C"
}  // namespace spillway::crypto
