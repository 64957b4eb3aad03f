#include "spillway/field.h"

#include <gtest/gtest.h>
#include <rapidcheck/gtest.h>

#include <array>
#include <cstdint>
#include <vector>

#include "field/extension.h"
#include "field/lanes.h"
#include "field/product_sum.h"
#include "tests/field/test_values.h"

namespace spillway {
namespace {

using Triple = std::array<uint64_t, kExtensionDegree>;

Fp3 ToFp3(const Triple& words) { return {Fp(words[0]), Fp(words[1]), Fp(words[2])}; }

void ExpectNaiveResults(uint64_t a, uint64_t b) {
  SCOPED_TRACE(testing::Message() << a << ", " << b);
  EXPECT_EQ(Fp(a).value(), a % kModulus);
  EXPECT_EQ((-Fp(a)).value(), naive::Subtract(0, a));
  EXPECT_EQ((Fp(a) + Fp(b)).value(), naive::Add(a, b));
  EXPECT_EQ((Fp(a) - Fp(b)).value(), naive::Subtract(a, b));
  EXPECT_EQ((Fp(a) * Fp(b)).value(), naive::Multiply(a, b));
  EXPECT_EQ(Fp::Reduce(a, b).value(), static_cast<uint64_t>((__uint128_t{b} << 64 | a) % kModulus));
}

TEST(Fp, MatchesNaiveArithmeticOnEveryPairOfEdges) {
  for (const uint64_t a : EdgeWords()) {
    for (const uint64_t b : EdgeWords()) ExpectNaiveResults(a, b);
  }
}

TEST(Fp, MatchesNaiveArithmeticOnRandomWords) {
  TestValues values;
  for (int i = 0; i < 10000; ++i) ExpectNaiveResults(values.Word(), values.Word());
}

TEST(Fp, InvertsEveryEdgeAndTakesZeroToZero) {
  for (const uint64_t word : EdgeWords()) {
    const Fp x(word);
    EXPECT_EQ(Inverse(x), Pow(x, kModulus - 2));
    EXPECT_EQ(x * Inverse(x), Fp(x == Fp() ? 0 : 1));
  }
}

RC_GTEST_PROP(Fp, PowersAddTheirExponents, (uint64_t x, uint32_t m, uint32_t n)) {
  RC_ASSERT(Pow(Fp(x), uint64_t{m} + n) == Pow(Fp(x), m) * Pow(Fp(x), n));
}

RC_GTEST_PROP(Fp, GeometricIsFirstTimesAPower, (uint64_t first, uint64_t ratio, uint32_t index)) {
  RC_ASSERT(Geometric<Fp>(Fp(first), Fp(ratio), index) == Fp(first) * Pow(Fp(ratio), index));
}

TEST(ProductSum, MatchesNaiveArithmeticAfterEveryTerm) {
  TestValues values;
  ProductSum<Fp> sum;
  uint64_t expected = 0;
  for (int i = 0; i < 10000; ++i) {
    ASSERT_EQ(sum.Reduce().value(), expected) << i;
    const Fp a = values.Base();
    const Fp b = values.Base();
    sum.Add(a, b);
    expected = naive::Add(expected, naive::Multiply(a.value(), b.value()));
  }
}

// So X^3 - 2 has no root, and the extension is a field.
TEST(Fp3, TwoIsNotACube) { EXPECT_NE(Pow(Fp(2), (kModulus - 1) / 3), Fp(1)); }

TEST(Fp3, MultipliesAsPolynomialsDo) {
  TestValues values;
  for (int i = 0; i < 10000; ++i) {
    const Fp3 a = values.Extension();
    const Fp3 b = values.Extension();
    ASSERT_EQ(a * b, naive::Multiply(a, b));
  }
}

RC_GTEST_PROP(Fp3, SubtractionUndoesAddition, (const Triple& a, const Triple& b)) {
  RC_ASSERT(ToFp3(a) + ToFp3(b) - ToFp3(b) == ToFp3(a));
}

RC_GTEST_PROP(Fp3, BaseOperandsActAsTheirEmbeddings, (const Triple& words, uint64_t word)) {
  const Fp3 a = ToFp3(words);
  const Fp b(word);
  RC_ASSERT(a + b == a + Fp3(b));
  RC_ASSERT(b + a == a + Fp3(b));
  RC_ASSERT(a - b == a - Fp3(b));
  RC_ASSERT(b - a == Fp3(b) - a);
  RC_ASSERT(a * b == a * Fp3(b));
  RC_ASSERT(b * a == a * Fp3(b));
}

RC_GTEST_PROP(Fp3, TimesItsInverseIsOne, (const Triple& words)) {
  const Fp3 a = ToFp3(words);
  RC_PRE(a != Fp3());
  RC_ASSERT(a * Inverse(a) == Fp3(Fp(1)));
}

TEST(Fp3, TakesZeroToZero) { EXPECT_EQ(Inverse(Fp3()), Fp3()); }

TEST(CubicSum, MixesBaseAndExtensionTerms) {
  TestValues values;
  CubicSum<Fp> sum;
  Fp3 expected;
  for (int i = 0; i < 1000; ++i) {
    ASSERT_EQ(sum.Reduce(), expected) << i;
    const Fp3 a = values.Extension();
    const Fp3 b = values.Extension();
    const Fp c = values.Base();
    sum.Add(a, b);
    sum.Add(a, c);
    expected = expected + naive::Multiply(a, b + c);
  }
}

TEST(InvertAll, InvertsEachValue) {
  TestValues values;
  for (const uint64_t count : {0, 1, 2, 33}) {
    std::vector<Fp3> originals(count);
    for (Fp3& value : originals) value = {values.Generic(), values.Base(), values.Base()};
    std::vector<Fp3> inverses = originals;
    std::vector<Fp3> scratch(count);
    InvertAll(inverses.data(), scratch.data(), count);
    for (uint64_t i = 0; i < count; ++i) EXPECT_EQ(inverses[i], Inverse(originals[i]));
  }
}

}  // namespace
}  // namespace spillway
