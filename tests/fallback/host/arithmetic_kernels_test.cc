// Compares each arithmetic operation with a scalar reference implementation.
#include <gtest/gtest.h>

#include <array>
#include <cstdint>
#include <vector>

#include "field/extension.h"
#include "tests/fallback/host/host_test.h"
#include "tests/support/random_lookups.h"

namespace spillway {
namespace {

// Row counts that cover a partial vector, vectors with a remainder, and several tasks.
constexpr std::array<uint64_t, 6> kRowCounts = {1, 2, 8, 21, 512, 9001};

class ArithmeticKernelsTest : public HostTest {
 protected:
  WordColumns CubicColumn(uint64_t rows) { return values_.Matrix(kExtensionDegree, rows); }
  Fp3 GenericPoint() { return {values_.Generic(), values_.Generic(), values_.Generic()}; }
};
SPILLWAY_TEST_ON_EACH_TARGET(ArithmeticKernelsTest);

TEST_P(ArithmeticKernelsTest, ExtendWritesEachCosetAndRejectsWhatIsNotCanonical) {
  const auto rows = PowerOfTwo::FromLog(8);
  std::vector<uint64_t> cells(rows.value());
  Submit(Powers{rows.value(), Fp(1), RootOfUnity(rows), cells.data()});  // f(x) = x
  const Extend extend = {rows, {{cells.data()}}, {Fp(3), Fp(5)}, values_.Matrix(2, rows.value())};
  Submit(extend);
  for (uint64_t row = 0; row < rows.value(); ++row) {
    ASSERT_EQ(extend.out[0][row], naive::Multiply(cells[row], 3));
    ASSERT_EQ(extend.out[1][row], naive::Multiply(cells[row], 5));
  }
  cells[100] = kModulus;
  EXPECT_EQ(host_->Submit(extend).code(), absl::StatusCode::kInvalidArgument);
}

TEST_P(ArithmeticKernelsTest, InnerProducts) {
  for (const uint64_t rows : kRowCounts) {
    for (const uint64_t count : {1, 2}) {
      InnerProducts operation = {rows, values_.MixedColumns(count == 1 ? 70 : 5, rows)};
      while (operation.weights.size() < count) operation.weights.push_back(CubicColumn(rows));
      std::vector<uint64_t> out = values_.Canonical(3 * operation.columns.size() * count);
      operation.out = out.data();
      Submit(operation);
      for (uint64_t i = 0; 3 * i < out.size(); ++i) {
        Fp3 sum;
        for (uint64_t row = 0; row < rows; ++row) {
          sum = sum + LoadCubic<Fp>(operation.weights[i % count], row) *
                          Fp(operation.columns[i / count][row]);
        }
        ASSERT_EQ(LoadCubic<Fp>({out.data(), 1}, 3 * i), sum) << rows << " rows, result " << i;
      }
    }
  }
}

TEST_P(ArithmeticKernelsTest, Combine) {
  for (const uint64_t rows : kRowCounts) {
    for (const uint64_t width : {1, 6, 150}) {
      Combine operation = {rows, values_.MixedColumns(width, rows), {}, CubicColumn(rows)};
      for (uint64_t c = 0; c < width; ++c) operation.coefficients.push_back(values_.Extension());
      std::vector<Fp3> expected;
      for (uint64_t row = 0; row < rows; ++row) {
        Fp3& sum = expected.emplace_back(LoadCubic<Fp>(operation.sum, row));
        for (uint64_t c = 0; c < width; ++c) {
          sum = sum + operation.coefficients[c] * Fp(operation.columns[c][row]);
        }
      }
      Submit(operation);
      for (uint64_t row = 0; row < rows; ++row) {
        ASSERT_EQ(LoadCubic<Fp>(operation.sum, row), expected[row]) << rows << " x " << width;
      }
    }
  }
}

TEST_P(ArithmeticKernelsTest, RunningSum) {
  for (const int log : {0, 1, 3, 10, 16}) {
    const auto rows = PowerOfTwo::FromLog(log);
    const WordColumns column = CubicColumn(rows.value());
    std::vector<Fp3> prefixes = {Fp3()};
    for (uint64_t row = 0; row < rows.value(); ++row) {
      prefixes.push_back(prefixes.back() + LoadCubic<Fp>(column, row));
    }
    std::array<uint64_t, kExtensionDegree> total;
    Submit(RunningSum{rows, column, total.data()});
    ASSERT_EQ(LoadCubic<Fp>({total.data(), 1}, 0), prefixes.back());
    const Fp3 share = prefixes.back() * Inverse(Fp(rows.value()));
    for (uint64_t row = 0; row < rows.value(); ++row) {
      ASSERT_EQ(LoadCubic<Fp>(column, row), prefixes[row] - share * Fp(row)) << log << ", " << row;
    }
  }
}

TEST_P(ArithmeticKernelsTest, CountLookups) {
  std::vector<uint64_t> entries(2 * test::kLookupSlots.value());
  const LookupIndex index = test::IndexMultiplesOfThree(entries.data());
  for (const uint64_t rows : {1, 100, 5000, 300001}) {
    std::vector<uint64_t> counts(test::kLookupTableRows, 5);
    std::vector<uint64_t> expected = counts;
    const uint32_t lookups = 1 + rows % 3;
    const WordColumns pairs = values_.Matrix(uint64_t{2} * lookups, rows);
    test::GenerateLookups(values_, lookups, rows, pairs);
    for (uint64_t i = 0; i < lookups * rows; ++i) {
      const uint64_t key = pairs[i / rows * 2][i % rows];
      if (key % 3 == 0) expected[key / 3] += pairs[i / rows * 2 + 1][i % rows];
    }
    Submit(CountLookups{rows, lookups, pairs, index, counts.data()});
    EXPECT_EQ(counts, expected) << rows;
  }
}

TEST_P(ArithmeticKernelsTest, Powers) {
  for (const uint64_t rows : kRowCounts) {
    const Powers operation = {rows, values_.Generic(), values_.Generic(),
                              values_.Matrix(1, rows)[0]};
    Submit(operation);
    for (uint64_t row = 0; row < rows; ++row) {
      ASSERT_EQ(operation.out[row], (operation.first * Pow(operation.ratio, row)).value()) << row;
    }
  }
}

TEST_P(ArithmeticKernelsTest, Weights) {
  for (const uint64_t items : kRowCounts) {
    const uint64_t rows = Weights::kRowsPerItem * items;
    const Fp ratio = values_.Generic();
    const Weights operation = {items,          values_.Generic(), ratio, Pow(ratio, items),
                               GenericPoint(), CubicColumn(rows)};
    Submit(operation);
    Fp x = operation.first;
    for (uint64_t row = 0; row < rows; ++row, x = x * ratio) {
      ASSERT_EQ(LoadCubic<Fp>(operation.out, row) * (x - operation.z), Fp3(x)) << row;
    }
  }
}

TEST_P(ArithmeticKernelsTest, DeepQuotient) {
  for (const uint64_t rows : kRowCounts) {
    const Fp3 z = GenericPoint();
    const Fp g = values_.Generic();
    const DeepOpening opening = {values_.Extension(), values_.Extension(), values_.Extension()};
    const DeepQuotient operation = {rows,
                                    opening,
                                    Inverse(z),
                                    Inverse(g),
                                    CubicColumn(rows),
                                    CubicColumn(rows),
                                    CubicColumn(rows),
                                    CubicColumn(rows),
                                    CubicColumn(rows)};
    std::vector<Fp3> expected;
    for (uint64_t row = 0; row < rows; ++row) {
      const Fp x = values_.Generic();
      const Fp3 over_z = Inverse(x - z);
      const Fp3 over_next = Inverse(x - z * g);
      StoreCubic(x * over_z, operation.weights, row);
      StoreCubic(x * over_next, operation.next_weights, row);
      const Fp3 both = LoadCubic<Fp>(operation.both, row);
      const Fp3 all = both + LoadCubic<Fp>(operation.rest, row);
      expected.push_back((all - opening.all_at_z) * over_z +
                         opening.next_scale * (both - opening.both_at_next) * over_next);
    }
    Submit(operation);
    for (uint64_t row = 0; row < rows; ++row) {
      ASSERT_EQ(LoadCubic<Fp>(operation.out, row), expected[row]) << row << " of " << rows;
    }
  }
}

// With f(X) = sum of X^j f_j(X^k), each item picks random f_j(x^k) and derives the k values of f.
TEST_P(ArithmeticKernelsTest, Fold) {
  for (const uint64_t items : {1, 2, 8, 1024}) {
    for (int log = 1; log <= kMaxFoldLog; ++log) {
      const auto arity = PowerOfTwo::FromLog(log);
      const Fp shift = values_.Generic();
      const Fp root = RootOfUnity(PowerOfTwo::AtLeast(items) * arity);
      const Fp3 beta = values_.Extension();
      const WordColumns joining = log % 2 == 0 ? CubicColumn(items) : WordColumns();
      const Fold operation = {items,
                              Folding(arity, beta),
                              Inverse(shift),
                              Inverse(root),
                              CubicColumn(items * arity.value()),
                              joining,
                              CubicColumn(items)};
      std::vector<Fp3> expected;
      for (uint64_t item = 0; item < items; ++item) {
        std::vector<Fp3> parts(arity.value());
        for (Fp3& part : parts) part = values_.Extension();
        const auto horner = [&](Fp3 sum, const Fp3& at) {
          for (const Fp3& part : parts) sum = sum * at + part;
          return sum;
        };
        for (uint64_t row = item; row < items * arity.value(); row += items) {
          StoreCubic(horner(Fp3(), Fp3(shift * Pow(root, row))), operation.from, row);
        }
        expected.push_back(horner(joining.data ? LoadCubic<Fp>(joining, item) : Fp3(), beta));
      }
      Submit(operation);
      for (uint64_t item = 0; item < items; ++item) {
        ASSERT_EQ(LoadCubic<Fp>(operation.out, item), expected[item]) << items << ", 2^" << log;
      }
    }
  }
}

}  // namespace
}  // namespace spillway
