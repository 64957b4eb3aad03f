// What needs no third-party vectors: published answers, GMP, and the laws of the groups.
#include <gtest/gtest.h>

#include <array>
#include <random>
#include <string>
#include <vector>

#include "tests/zkvm/crypto/hex.h"
#include "tests/zkvm/crypto/numbers.h"
#include "zkvm/air/keccak/keccak256.h"
#include "zkvm/crypto/ecdsa.h"
#include "zkvm/crypto/hashes.h"
#include "zkvm/crypto/keccak.h"
#include "zkvm/crypto/primes.h"
#include "zkvm/sdk/include/zkvm_accelerators.h"

namespace spillway::crypto {
namespace {

template <class T>
T FromHex(const std::string& hex) {
  const std::string bytes = Unhex(hex);
  EXPECT_EQ(bytes.size(), sizeof(T));
  return Load<T>(bytes.data());
}

zkvm_bytes_32 Scalar(const U256& number) {
  zkvm_bytes_32 scalar;
  number.ToBigEndian(scalar.data);
  return scalar;
}

TEST(Hashes, GiveThePublishedDigests) {
  const Bytes two_blocks = AsByteSpan("abcdbcdecdefdefgefghfghighijhijkijkljklmklmnlmnomnopnopq");
  EXPECT_EQ(Hex(Sha256(AsByteSpan("abc")).bytes()),
            "0xba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad");
  EXPECT_EQ(Hex(Sha256(two_blocks).bytes()),
            "0x248d6a61d20638b8e5c026930c3e6039a33ce45964ff2167f6ecedd419db06c1");
  EXPECT_EQ(Hex(Ripemd160(AsByteSpan("abc"))), "0x8eb208f7e05d987a9b044a8e98c6b087f15a0bfc");
  EXPECT_EQ(Hex(Ripemd160(two_blocks)), "0x12a053384a9c0c88e405a06c27dcf49ada62eb2b");
}

TEST(Hashes, KeccakMatchesAtEveryLengthAndAlignment) {
  std::mt19937_64 random(1);
  std::string text(500, 0);
  for (char& byte : text) byte = static_cast<char>(random());
  for (size_t offset = 0; offset < 8; ++offset) {
    for (size_t size = 0; size < 420; ++size) {
      const std::string_view message = std::string_view(text).substr(offset, size);
      ASSERT_EQ(Hex(Keccak256(AsByteSpan(message)).bytes()), Hex(keccak_air::Keccak256(message)))
          << size << " bytes at " << offset;
    }
  }
}

void ExpectGmpsPower(Bytes base, Bytes exponent, Bytes modulus) {
  std::vector<uint8_t> power(modulus.size(), 0xaa);
  zkvm_modexp(base.data(), base.size(), exponent.data(), exponent.size(), modulus.data(),
              modulus.size(), power.data());
  mpz_class expected;
  if (ToMpz(modulus) != 0) {
    mpz_powm(expected.get_mpz_t(), ToMpz(base).get_mpz_t(), ToMpz(exponent).get_mpz_t(),
             ToMpz(modulus).get_mpz_t());
  }
  EXPECT_TRUE(ToMpz(power) == expected)
      << Hex(base) << " ^ " << Hex(exponent) << " mod " << Hex(modulus);
}

TEST(ModExp, AgreesWithGmp) {
  std::mt19937_64 random(2);
  for (int i = 0; i < 10000 && !HasFailure(); ++i) {
    const std::string base = MakeEdgeCaseBytes(random, random() % 200);
    const std::string exponent = MakeEdgeCaseBytes(random, random() % 12);
    const std::string modulus = MakeEdgeCaseBytes(random, random() % 100);
    ExpectGmpsPower(AsByteSpan(base), AsByteSpan(exponent), AsByteSpan(modulus));
  }
}

TEST(ModExp, InvertsByFermatsTheorem) {
  for (const U256& prime : {kBn254Order, kBn254Prime, kBls12Order, kSecp256k1Order}) {
    for (const U256& base : {U256{}, U256{7}, prime, prime - U256{1}, ~U256{}}) {
      ExpectGmpsPower(Scalar(base).data, Scalar(prime - U256{2}).data, Scalar(prime).data);
    }
  }
}

// With the key 1 and the nonce 1, r is the generator's x, and s = hash + r.
TEST(Secp256k1, RecoversAndVerifiesTheGenerator) {
  constexpr PublicKey kGenerator = {
      U256::FromHex("79be667ef9dcbbac55a06295ce870b07029bfcdb2dce28d959f2815b16f81798"),
      U256::FromHex("483ada7726a3c4655da4fbfc0e1108a8fd17b448a68554199c47d08ffb10d4b8")};
  const U256& r = kGenerator.x;
  for (const U256& hash : {U256{}, U256{1}, U256{0x123456789}, r}) {
    const std::optional<PublicKey> key = RecoverSecp256k1(hash, r, hash + r, false);
    EXPECT_TRUE(key && key->x == kGenerator.x && key->y == kGenerator.y);
    EXPECT_TRUE(VerifySecp256k1(hash, r, hash + r, kGenerator));
    EXPECT_FALSE(VerifySecp256k1(hash + U256{1}, r, hash + r, kGenerator));
  }
  EXPECT_FALSE(RecoverSecp256k1({5}, r, {5}, false)) << "the key would be infinity";
  EXPECT_FALSE(RecoverSecp256k1({1}, {5}, {1}, false)) << "no point has x = 5";
  EXPECT_FALSE(RecoverSecp256k1({1}, r, {}, false));
  EXPECT_FALSE(RecoverSecp256k1({1}, r, kSecp256k1Order, false));
}

TEST(Bn254, PairingIsLinearAndNotTrivial) {
  const auto g2 = FromHex<zkvm_bn254_g2_point>(
      "198e9393920d483a7260bfb731fb5d25f1aa493335a9e71297e485b7aef312c2"
      "1800deef121f1e76426a00665e5c4479674322d4f75edadd46debd5cd992f6ed"
      "090689d0585ff075ec9e99ad690c3395bc4b313370b38ef355acdadcd122975b"
      "12c85ea5db8c6deb4aab71808dcb408fe3d1e7690c43d37b4ce6cc0166fa7daa");
  const auto generator = std::bit_cast<zkvm_bn254_g1_point>(std::array{Scalar({1}), Scalar({2})});
  const auto sums_to_zero = [&](const std::vector<U256>& scalars) {
    std::vector<zkvm_bn254_pairing_pair> pairs;
    for (const U256& number : scalars) {
      const zkvm_bytes_32 scalar = Scalar(number);
      pairs.push_back({.g2 = g2});
      EXPECT_EQ(zkvm_bn254_g1_mul(&generator, &scalar, &pairs.back().g1), ZKVM_EOK);
    }
    bool holds = false;
    EXPECT_EQ(zkvm_bn254_pairing(pairs.data(), pairs.size(), &holds), ZKVM_EOK);
    return holds;
  };
  std::mt19937_64 random(3);
  for (int i = 0; i < 8; ++i) {
    const U256 a = MakeEdgeCaseWord(random) >> 4;
    const U256 b = MakeEdgeCaseWord(random) >> 4;
    const U256 order_times_five = kBn254Order * U256{5};
    EXPECT_TRUE(sums_to_zero({a, b, order_times_five - a - b}));
    EXPECT_FALSE(sums_to_zero({a, b + U256{1}, order_times_five - a - b}));
  }
}

// Any 256 bits are a scalar, and both of their parts must fit in 128.
TEST(Bn254, ProductsAddUp) {
  const auto generator = std::bit_cast<zkvm_bn254_g1_point>(std::array{Scalar({1}), Scalar({2})});
  const auto times = [&](const U256& number) {
    const zkvm_bytes_32 scalar = Scalar(number);
    zkvm_bn254_g1_point product;
    EXPECT_EQ(zkvm_bn254_g1_mul(&generator, &scalar, &product), ZKVM_EOK);
    return product;
  };
  std::mt19937_64 random(4);
  for (int i = 0; i < 200; ++i) {
    const U256 a = MakeEdgeCaseWord(random);
    const U256 b = MakeEdgeCaseWord(random) & ~a;
    const zkvm_bn254_g1_point terms[] = {times(a), times(b)};
    zkvm_bn254_g1_point sum;
    ASSERT_EQ(zkvm_bn254_g1_add(&terms[0], &terms[1], &sum), ZKVM_EOK);
    ASSERT_EQ(Hex(sum.data), Hex(times(a + b).data));
  }
}

TEST(Bls12, PairingIsBilinearOnMappedPoints) {
  zkvm_bls12_381_fp2 element = {};
  element.data[47] = 7;
  const auto real_part = Load<zkvm_bls12_381_fp>(&element);
  zkvm_bls12_381_g1_point p;
  zkvm_bls12_381_g2_point q;
  ASSERT_EQ(zkvm_bls12_map_fp_to_g1(&real_part, &p), ZKVM_EOK);
  ASSERT_EQ(zkvm_bls12_map_fp2_to_g2(&element, &q), ZKVM_EOK);

  const U256 a = kBls12Order >> 3;
  for (const uint64_t error : {0, 1}) {
    const zkvm_bls12_381_g1_msm_pair left = {p, Scalar(a)};
    const zkvm_bls12_381_g2_msm_pair right = {q, Scalar(kBls12Order - a + U256{error})};
    zkvm_bls12_381_pairing_pair pairs[] = {{p, q}, {p, q}};
    ASSERT_EQ(zkvm_bls12_g1_msm(&left, 1, &pairs[0].g1), ZKVM_EOK);
    ASSERT_EQ(zkvm_bls12_g2_msm(&right, 1, &pairs[1].g2), ZKVM_EOK);
    bool holds = false;
    ASSERT_EQ(zkvm_bls12_pairing(pairs, 2, &holds), ZKVM_EOK);
    EXPECT_EQ(holds, error == 0);
  }
}

}  // namespace
}  // namespace spillway::crypto
