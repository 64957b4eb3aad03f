#include "spillway/c/verifier.h"

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <vector>

#include "bindings/c/boundary.h"
#include "bindings/c/handles.h"
#include "spillway/c/ethereum.h"
#include "spillway/c/zkvm.h"
#include "spillway/ethereum.h"
#include "spillway/verifier.h"
#include "spillway/zkvm.h"

namespace spillway::c {
namespace {

VerifyOptions MakeVerifyOptions(int32_t min_security_bits) {
  return min_security_bits != 0 ? VerifyOptions{min_security_bits} : VerifyOptions();
}

}  // namespace

Statement ConvertStatement(const spillway_statement* statement) {
  const spillway_statement c_statement = GetOrDefault(statement);
  Statement result;
  result.public_values =
      CopyArray(c_statement.public_values, c_statement.public_value_count, "public_values");
  for (const spillway_message& message :
       MakeSpan(c_statement.messages, c_statement.message_count, "messages")) {
    result.messages.push_back(
        {{message.bus}, CopyArray(message.tuple, message.width, "tuple"), message.multiplicity});
  }
  return result;
}

extern "C" {

void spillway_bytes_free(spillway_bytes* bytes) {
  if (bytes == nullptr) return;
  delete static_cast<std::vector<uint8_t>*>(bytes->owner);
  *bytes = {};
}

spillway_code spillway_verifying_key_load(const uint8_t* bytes, size_t size,
                                          spillway_verifying_key** key, spillway_error* error) {
  return TranslateExceptions(error, [&] {
    spillway_verifying_key*& out = ResetOutput(key, "key");
    out = new spillway_verifying_key{
        ValueOrThrow(VerifyingKey::Parse(MakeSpan(bytes, size, "bytes")))};
  });
}

spillway_code spillway_verifying_key_save(const spillway_verifying_key* key, spillway_bytes* bytes,
                                          spillway_error* error) {
  return TranslateExceptions(error, [&] {
    spillway_bytes& out = ResetOutput(bytes, "bytes");
    out = MakeOwnedBytes(RequireNonNull(key, "key").key.Serialize());
  });
}

void spillway_verifying_key_digest(const spillway_verifying_key* key, uint8_t digest[32]) {
  std::ranges::copy(key->key.digest(), digest);
}

spillway_parameters spillway_verifying_key_parameters(const spillway_verifying_key* key) {
  const Parameters& parameters = key->key.parameters();
  return {parameters.hash == Hash::kBlake3 ? SPILLWAY_BLAKE3 : SPILLWAY_KECCAK256,
          parameters.blowup, parameters.security_bits};
}

void spillway_verifying_key_free(spillway_verifying_key* key) { delete key; }

spillway_code spillway_verify(const spillway_verifying_key* key,
                              const spillway_statement* statement, const uint8_t* proof,
                              size_t size, int32_t min_security_bits, spillway_error* error) {
  return TranslateExceptions(error, [&] {
    ThrowIfError(Verify(RequireNonNull(key, "key").key, ConvertStatement(statement),
                        MakeSpan(proof, size, "proof"), MakeVerifyOptions(min_security_bits)));
  });
}

spillway_code spillway_guest_verify(const spillway_verifying_key* key, const uint8_t* output,
                                    size_t output_size, const uint8_t* proof, size_t proof_size,
                                    int32_t min_security_bits, spillway_error* error) {
  return TranslateExceptions(error, [&] {
    ThrowIfError(
        zkvm::Verify(RequireNonNull(key, "key").key, MakeSpan(output, output_size, "output"),
                     MakeSpan(proof, proof_size, "proof"), MakeVerifyOptions(min_security_bits)));
  });
}

spillway_code spillway_block_verify(const spillway_verifying_key* key, const uint8_t hash[32],
                                    const uint8_t* proof, size_t size, int32_t min_security_bits,
                                    spillway_error* error) {
  return TranslateExceptions(error, [&] {
    ethereum::BlockHash block_hash;
    std::ranges::copy(MakeSpan(hash, block_hash.size(), "hash"), block_hash.begin());
    ThrowIfError(ethereum::Verify(RequireNonNull(key, "key").key, block_hash,
                                  MakeSpan(proof, size, "proof"),
                                  MakeVerifyOptions(min_security_bits)));
  });
}

}  // extern "C"
}  // namespace spillway::c
