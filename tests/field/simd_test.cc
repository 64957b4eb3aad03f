// The SIMD lane types against naive arithmetic. Hardly anything here is a SPILLWAY_KERNEL, so this
// also shows that the shared formulas can call lanes that are not inlined.
#include <gtest/gtest.h>

#include <array>
#include <cstdint>
#include <limits>
#include <numeric>
#include <utility>
#include <vector>

#include "field/extension.h"
#include "tests/field/each_target.h"
#include "tests/field/test_values.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "tests/field/simd_test.cc"
#include "hwy/foreach_target.h"
// Per-target headers come after foreach_target.h.
#include "field/cell_sum-inl.h"
#include "field/fp_vector-inl.h"
#include "field/wide_vector-inl.h"
#include "field/words-inl.h"
#include "hwy/highway.h"

HWY_BEFORE_NAMESPACE();
namespace spillway::HWY_NAMESPACE {
namespace {

using Array = std::array<uint64_t, kLanes>;

Array ToArray(const Words& words) {
  Array lanes;
  words.Store(lanes.data());
  return lanes;
}

Array ToArray(const FpVector& vector) { return ToArray(vector.words()); }

Array EachLane(uint64_t (*function)(uint64_t, uint64_t), const Words& a, const Words& b) {
  Array lanes = ToArray(a);
  for (uint64_t i = 0; i < kLanes; ++i) lanes[i] = function(lanes[i], ToArray(b)[i]);
  return lanes;
}

// Checks every pair of edge values, then random pairs.
void ForEachPair(void (*check)(const Words&, const Words&)) {
  TestValues values;
  std::vector<uint64_t> a;
  std::vector<uint64_t> b;
  for (const uint64_t edge : EdgeWords()) {
    for (const uint64_t other : EdgeWords()) {
      a.push_back(edge);
      b.push_back(other);
    }
  }
  while (a.size() < 4096) {
    a.push_back(values.Word());
    b.push_back(values.Word());
  }
  for (uint64_t i = 0; i < a.size() && !testing::Test::HasFailure(); i += kLanes) {
    check(Words::Load(&a[i]), Words::Load(&b[i]));
  }
}

Cubic<FpVector> RandomCubic(TestValues& values) {
  return LoadCubic<FpVector>(values.Matrix(kExtensionDegree, kLanes), 0);
}

Fp3 Lane(const Cubic<FpVector>& vector, uint64_t lane) {
  return {Fp::FromCanonical(ToArray(vector.c[0])[lane]),
          Fp::FromCanonical(ToArray(vector.c[1])[lane]),
          Fp::FromCanonical(ToArray(vector.c[2])[lane])};
}

int64_t CompiledTarget() { return HWY_TARGET; }

void TestTranspose() {
  std::array<uint64_t, kLanes * kLanes> cells;
  std::iota(cells.begin(), cells.end(), 0);
  Words rows[kLanes];
  for (uint64_t i = 0; i < kLanes; ++i) rows[i] = Words::Load(&cells[i * kLanes]);
  Transpose(rows);
  for (uint64_t i = 0; i < cells.size(); ++i) EXPECT_EQ(ToArray(rows[i % kLanes])[i / kLanes], i);
}

void CheckField(const Words& a, const Words& b) {
  EXPECT_EQ(ToArray(FpVector(a) + FpVector(b)), EachLane(naive::Add, a, b));
  EXPECT_EQ(ToArray(FpVector(a) - FpVector(b)), EachLane(naive::Subtract, a, b));
  EXPECT_EQ(ToArray(FpVector(a) * FpVector(b)), EachLane(naive::Multiply, a, b));
  EXPECT_EQ(ToArray(FpVector(MultiplyWords(a, b))), EachLane(naive::Multiply, a, b));
  const Words small = LowBits<31>(b);
  EXPECT_EQ(ToArray(MultiplySmall(FpVector(a), FpVector(small))),
            EachLane(naive::Multiply, a, small));
  const auto invert = [](uint64_t /*a*/, uint64_t word) { return Inverse(Fp(word)).value(); };
  EXPECT_EQ(ToArray(Inverse(FpVector(b))), EachLane(invert, a, b));
}

void TestField() { ForEachPair(CheckField); }

void TestExtension() {
  TestValues values;
  for (int i = 0; i < 300; ++i) {
    const Cubic<FpVector> a = RandomCubic(values);
    const Cubic<FpVector> b = RandomCubic(values);
    const Cubic<FpVector> product = a * b;
    const Cubic<FpVector> inverse = Inverse(a);
    for (uint64_t lane = 0; lane < kLanes; ++lane) {
      ASSERT_EQ(Lane(product, lane), naive::Multiply(Lane(a, lane), Lane(b, lane)));
      ASSERT_EQ(Lane(inverse, lane), Inverse(Lane(a, lane)));
    }
  }
}

// The halves of p - 2 give nearly the largest possible partial products.
SPILLWAY_KERNEL void TestFullProductSum() {
  const FpVector term(Fp(kModulus - 2));
  ProductSum<FpVector> sum;
  for (uint64_t i = 0; i < kMaxProductSumTerms; ++i) sum.Add(term, term);
  EXPECT_EQ(ToArray(sum.Reduce()), ToArray(Words(4 * kMaxProductSumTerms)));
}

template <class Cell>
void TestCellSumForType(bool largest) {
  TestValues values;
  const Fp3 large = {Fp(kModulus - 1), Fp(kModulus - 2), Fp(kEpsilon)};
  CellSum sum(large);
  std::vector<Fp3> expected(kLanes, large);
  for (uint64_t term = 0; term < kMaxCellTerms; ++term) {
    const Fp3 factor = largest ? large : values.Extension();
    std::array<Cell, kLanes> cells;
    for (Cell& cell : cells) cell = largest ? std::numeric_limits<Cell>::max() : values.Word();
    sum.Add<Cell>(CellFactor(factor), Words::Load(cells.data()));
    for (uint64_t lane = 0; lane < kLanes; ++lane) {
      expected[lane] = expected[lane] + naive::Multiply(factor, Fp3(Fp(cells[lane])));
      ASSERT_EQ(Lane(sum.Reduce(), lane), expected[lane]) << sizeof(Cell) << " bytes, " << term;
    }
  }
}

void TestCellSum() {
  for (const bool largest : {false, true}) {
    TestCellSumForType<uint8_t>(largest);
    TestCellSumForType<uint16_t>(largest);
    TestCellSumForType<uint32_t>(largest);
    TestCellSumForType<uint64_t>(largest);
  }
}

Array ValueOf(const WideVector& wide) { return ToArray(FpVector(wide.Biased().Narrow())); }

template <int... kBits>
void CheckShifts(const WideVector& wide, std::integer_sequence<int, kBits...> /*shifts*/) {
  const Words value = Words::Load(ValueOf(wide).data());
  const std::array shifted = {std::pair(kBits, wide.Shifted<kBits>())...};
  for (const auto& [bits, result] : shifted) {
    EXPECT_EQ(ValueOf(result), EachLane(naive::Multiply, value, Words(Pow(Fp(2), bits).value())))
        << bits;
  }
}

void CheckWide(const Words& a, const Words& b) {
  const WideVector product = WideVector::Product(a, b);
  EXPECT_EQ(ValueOf(product), EachLane(naive::Multiply, a, b));
  EXPECT_EQ(ValueOf(WideVector::From(a) + WideVector::From(b)), EachLane(naive::Add, a, b));
  EXPECT_EQ(ValueOf(WideVector::From(a) - WideVector::From(b)), EachLane(naive::Subtract, a, b));

  // Sums of 64 terms, of either sign.
  for (WideVector sum : {product, WideVector::From(Words(uint64_t{0})) - product}) {
    const Words term = Words::Load(ValueOf(sum).data());
    for (int i = 0; i < 6; ++i) sum = sum + sum;
    EXPECT_EQ(ValueOf(sum), EachLane(naive::Multiply, term, Words(uint64_t{64})));
    CheckShifts(sum, std::integer_sequence<int, 0, 1, 3, 12, 24, 36, 47, 48, 49, 60, 84, 95>());
  }
}

void TestWide() { ForEachPair(CheckWide); }

}  // namespace
}  // namespace spillway::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace spillway {
namespace {

HWY_EXPORT(CompiledTarget);
HWY_EXPORT(TestTranspose);
HWY_EXPORT(TestField);
HWY_EXPORT(TestExtension);
HWY_EXPORT(TestFullProductSum);
HWY_EXPORT(TestCellSum);
HWY_EXPORT(TestWide);

class SimdTest : public EachTarget {};
SPILLWAY_TEST_ON_EACH_TARGET(SimdTest);

TEST_P(SimdTest, DispatchesToTheTargetUnderTest) {
  EXPECT_EQ(HWY_DYNAMIC_DISPATCH(CompiledTarget)(), GetParam());
}

TEST_P(SimdTest, Transposes) { HWY_DYNAMIC_DISPATCH(TestTranspose)(); }
TEST_P(SimdTest, FieldMatchesNaiveArithmetic) { HWY_DYNAMIC_DISPATCH(TestField)(); }
TEST_P(SimdTest, ExtensionMatchesNaiveArithmetic) { HWY_DYNAMIC_DISPATCH(TestExtension)(); }
TEST_P(SimdTest, CellSumMatchesNaiveArithmeticUntilFull) { HWY_DYNAMIC_DISPATCH(TestCellSum)(); }
TEST_P(SimdTest, WideMatchesNaiveArithmetic) { HWY_DYNAMIC_DISPATCH(TestWide)(); }

TEST_P(SimdTest, ProductSumHoldsMaxTermCount) {
#if !defined(__OPTIMIZE__) || defined(__SANITIZE_ADDRESS__) || defined(__SANITIZE_THREAD__)
  GTEST_SKIP() << "2^28 products take minutes in this build";
#endif
  HWY_DYNAMIC_DISPATCH(TestFullProductSum)();
}

}  // namespace
}  // namespace spillway
#endif
