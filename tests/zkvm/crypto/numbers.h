// GMP as the oracle for arithmetic, and operands that make carries and borrows.
#ifndef SPILLWAY_TESTS_ZKVM_CRYPTO_NUMBERS_H_
#define SPILLWAY_TESTS_ZKVM_CRYPTO_NUMBERS_H_

#include <gmpxx.h>

#include <random>
#include <string>

#include "tests/zkvm/crypto/hex.h"
#include "zkvm/crypto/uint.h"

namespace spillway {

inline mpz_class ToMpz(crypto::Bytes big_endian) {
  mpz_class number;
  mpz_import(number.get_mpz_t(), big_endian.size(), 1, 1, 0, 0, big_endian.data());
  return number;
}

inline mpz_class ToMpz(const crypto::U256& word) {
  uint8_t bytes[crypto::U256::kBytes];
  word.ToBigEndian(bytes);
  return ToMpz(bytes);
}

// Runs of zeros, of ones and of random bytes.
inline std::string MakeEdgeCaseBytes(std::mt19937_64& random, size_t size) {
  std::string bytes;
  while (bytes.size() < size) {
    const uint64_t kind = random() % 6;
    for (uint64_t run = 1 + random() % 24; run > 0; --run) {
      bytes += static_cast<char>(kind < 2 ? 0 : kind < 4 ? 0xff : random());
    }
    if (random() % 4 == 0) bytes += random() % 2 == 0 ? '\x80' : '\x01';
  }
  return bytes.substr(0, size);
}

// Of any length up to 32 bytes.
inline crypto::U256 MakeEdgeCaseWord(std::mt19937_64& random) {
  const size_t size = random() % 2 == 0 ? crypto::U256::kBytes : random() % crypto::U256::kBytes;
  return crypto::U256::FromBigEndian(AsByteSpan(MakeEdgeCaseBytes(random, size)));
}

}  // namespace spillway

#endif  // SPILLWAY_TESTS_ZKVM_CRYPTO_NUMBERS_H_
