#include "lde/domain.h"

#include <gtest/gtest.h>

#include <cstdint>
#include <set>

#include "lde/stage.h"
#include "tests/field/test_values.h"

namespace spillway {
namespace {

TEST(PowerOfTwo, RoundsUp) {
  EXPECT_EQ(PowerOfTwo::AtLeast(0).value(), 1);
  EXPECT_EQ(PowerOfTwo::AtLeast(1).value(), 1);
  EXPECT_EQ(PowerOfTwo::AtLeast(1024).log(), 10);
  EXPECT_EQ(PowerOfTwo::AtLeast(1025).log(), 11);
  EXPECT_EQ(PowerOfTwo::AtLeast(uint64_t{1} << 63).log(), 63);
}

TEST(RootOfUnity, HasExactlyItsOrder) {
  EXPECT_EQ(RootOfUnity(PowerOfTwo()), Fp(1));
  for (int log = 1; log <= kTwoAdicity; ++log) {
    const auto order = PowerOfTwo::FromLog(log);
    EXPECT_EQ(Pow(RootOfUnity(order), order.value() / 2), -Fp(1)) << log;
    EXPECT_EQ(Pow(RootOfUnity(order), 2), RootOfUnity(PowerOfTwo::FromLog(log - 1))) << log;
  }
}

TEST(RootOfUnity, IsAPowerOfTwoUpToOrder64) {
  for (int log = 0; log <= 6; ++log) {
    EXPECT_EQ(RootOfUnity(PowerOfTwo::FromLog(log)), Pow(Fp(2), kOrderOfTwo >> log)) << log;
  }
}

TEST(CosetShift, GeneratesTheMultiplicativeGroup) {
  for (const uint64_t prime : {2, 3, 5, 17, 257, 65537}) {  // the prime factors of p - 1
    ASSERT_EQ((kModulus - 1) % prime, 0);
    EXPECT_NE(Pow(Fp(kCosetShift), (kModulus - 1) / prime), Fp(1)) << prime;
  }
}

TEST(CosetShift, InterleavesTheCosetsIntoOneDomain) {
  const auto rows = PowerOfTwo::FromLog(3);
  const auto blowup = PowerOfTwo::FromLog(2);
  for (uint64_t i = 0; i < (rows * blowup).value(); ++i) {
    EXPECT_EQ(CosetShift(rows, blowup, i % 4) * Pow(RootOfUnity(rows), i / 4),
              Fp(kCosetShift) * Pow(RootOfUnity(rows * blowup), i));
  }
}

// Two cosets of H are the same exactly if their shifts have the same n-th power.
TEST(CosetShift, GivesCosetsApartFromEachOtherAndFromTheTrace) {
  for (int log = 0; log <= 28; ++log) {
    for (int blowup = 1; blowup <= 3; ++blowup) {
      const auto rows = PowerOfTwo::FromLog(log);
      std::set<uint64_t> seen = {1};
      for (uint64_t coset = 0; coset < 16; ++coset) {
        const Fp shift = CosetShift(rows, PowerOfTwo::FromLog(blowup), coset);
        EXPECT_TRUE(seen.insert(Pow(shift, rows.value()).value()).second) << log << ", " << coset;
      }
    }
  }
}

}  // namespace
}  // namespace spillway
