#include "lde/extend.h"

#include <gtest/gtest.h>
#include <oneapi/tbb/global_control.h>
#include <oneapi/tbb/task_arena.h>

#include <algorithm>
#include <cstdint>
#include <vector>

#include "field/extension.h"
#include "lde/domain.h"
#include "tests/field/each_target.h"
#include "tests/field/test_values.h"

namespace spillway {
namespace {

constexpr uint64_t kPadding = 8;
constexpr uint64_t kUntouched = UINT64_MAX;

struct Extension {
  Extension(PowerOfTwo rows, const std::vector<Column>& columns, const std::vector<Fp>& shifts)
      : words(columns.size() * shifts.size() * (rows.value() + kPadding), kUntouched),
        out{words.data(), rows.value() + kPadding} {
    std::vector<uint64_t> workspace(CountExtendWorkspaceWords(rows, shifts.size()));
    canonical = ExtendColumns(rows, columns, shifts, out, workspace.data());
  }

  std::vector<uint64_t> words;
  WordColumns out;
  bool canonical;
};

// The Lagrange basis of the coset `shift` H at z: (z^n - shift^n) x / (n shift^n (z - x)).
std::vector<Fp> LagrangeBasis(PowerOfTwo rows, Fp shift, Fp z) {
  const uint64_t n = rows.value();
  const Fp root = RootOfUnity(rows);
  std::vector<Fp> basis(n);
  std::vector<Fp> scratch(n);
  Fp x = shift;
  for (uint64_t i = 0; i < n; ++i, x = x * root) basis[i] = z - x;
  InvertAll(basis.data(), scratch.data(), n);
  x = shift * (Pow(z, n) - Pow(shift, n)) * Inverse(Fp(n) * Pow(shift, n));
  for (uint64_t i = 0; i < n; ++i, x = x * root) basis[i] = basis[i] * x;
  return basis;
}

Fp Dot(const std::vector<Fp>& basis, Column column) {
  Fp sum;
  for (uint64_t i = 0; i < basis.size(); ++i) sum = sum + basis[i] * Fp(column[i]);
  return sum;
}

class ExtendTest : public EachTarget {
 protected:
  std::vector<Fp> Shifts(uint64_t count) {
    std::vector<Fp> shifts(count);
    for (Fp& shift : shifts) shift = values_.Generic();
    return shifts;
  }

  // Two polynomials that agree at a random point are the same, so this checks every row.
  void ExpectSamePolynomials(PowerOfTwo rows, const std::vector<Column>& columns,
                             const std::vector<Fp>& shifts) {
    SCOPED_TRACE(testing::Message() << "2^" << rows.log() << " rows");
    const Extension extension(rows, columns, shifts);
    ASSERT_TRUE(extension.canonical);
    const Fp z = values_.Generic();
    const std::vector<Fp> trace_basis = LagrangeBasis(rows, Fp(1), z);
    for (uint64_t s = 0; s < shifts.size(); ++s) {
      const std::vector<Fp> basis = LagrangeBasis(rows, shifts[s], z);
      for (uint64_t c = 0; c < columns.size(); ++c) {
        const uint64_t* coset = extension.out[c * shifts.size() + s];
        const uint64_t* end = coset + rows.value();
        ASSERT_EQ(Dot(basis, {coset}), Dot(trace_basis, columns[c])) << c << ", coset " << s;
        ASSERT_LT(*std::max_element(coset, end), kModulus);
        ASSERT_EQ(std::count(end, end + kPadding, kUntouched), kPadding);
      }
    }
  }

  TestValues values_;
};
SPILLWAY_TEST_ON_EACH_TARGET(ExtendTest);

TEST_P(ExtendTest, MatchesHornerOnEveryRow) {
  for (int log = 0; log <= 10; ++log) {
    const auto rows = PowerOfTwo::FromLog(log);
    const std::vector<uint64_t> coefficients = values_.Canonical(rows.value());
    const auto on_coset = [&](Fp x) {
      std::vector<uint64_t> cells;
      for (; cells.size() < rows.value(); x = x * RootOfUnity(rows)) {
        Fp sum;
        for (const uint64_t coefficient : coefficients) sum = sum * x + Fp(coefficient);
        cells.push_back(sum.value());
      }
      return cells;
    };
    const std::vector<uint64_t> cells = on_coset(Fp(1));
    const std::vector<Fp> shifts = {Fp(kCosetShift), Fp(1), values_.Generic()};
    const Extension extension(rows, {{cells.data()}}, shifts);
    for (uint64_t s = 0; s < shifts.size(); ++s) {
      EXPECT_EQ(std::vector(extension.out[s], extension.out[s] + rows.value()), on_coset(shifts[s]))
          << "2^" << log << " rows, coset " << s;
    }
  }
}

TEST_P(ExtendTest, KeepsThePolynomialAtEverySizeAndCellType) {
  for (int log = 0; log <= 21; ++log) {
    const auto rows = PowerOfTwo::FromLog(log);
    ExpectSamePolynomials(rows, values_.MixedColumns(log <= 18 ? 5 : 1, rows.value()), Shifts(2));
  }
}

TEST_P(ExtendTest, TakesOneToEightShifts) {
  for (const int log : {3, 9, 17}) {
    const auto rows = PowerOfTwo::FromLog(log);
    const std::vector<Column> columns = values_.MixedColumns(2, rows.value());
    for (int count = 1; count <= 8; ++count) ExpectSamePolynomials(rows, columns, Shifts(count));
  }
}

// Unreduced sums are largest when a whole group holds the largest word.
TEST_P(ExtendTest, ExtendsColumnsOfOneEdgeValue) {
  const auto rows = PowerOfTwo::FromLog(12);
  for (const uint64_t edge : EdgeWords()) {
    const std::vector<uint64_t> cells(rows.value(), Fp(edge).value());
    const Extension extension(rows, {{cells.data()}}, Shifts(1));
    EXPECT_TRUE(std::equal(cells.begin(), cells.end(), extension.out[0])) << edge;
  }
}

// With few columns and many threads, the blocks are smaller.
TEST_P(ExtendTest, GivesTheSameWordsOnAnyNumberOfThreads) {
  const tbb::global_control oversubscribe(tbb::global_control::max_allowed_parallelism, 16);
  for (const int log : {13, 16, 18}) {
    const auto rows = PowerOfTwo::FromLog(log);
    const std::vector<Column> columns = values_.MixedColumns(2, rows.value());
    const std::vector<Fp> shifts = Shifts(2);
    const auto extend = [&] { return Extension(rows, columns, shifts).words; };
    EXPECT_TRUE(tbb::task_arena(1).execute(extend) == tbb::task_arena(16).execute(extend)) << log;
  }
}

TEST_P(ExtendTest, ReportsACellThatIsNotCanonical) {
  for (const int log : {0, 6, 7, 12, 17}) {
    const auto rows = PowerOfTwo::FromLog(log);
    for (const uint64_t row : {uint64_t{0}, values_.Below(rows.value()), rows.value() - 1}) {
      std::vector<uint64_t> cells = values_.Canonical(rows.value());
      const std::vector<Column> columns = {values_.Cells(CellType::kU8, rows.value()),
                                           {cells.data()}};
      for (const uint64_t cell : {kModulus - 1, kModulus, UINT64_MAX}) {
        cells[row] = cell;
        EXPECT_EQ(Extension(rows, columns, Shifts(1)).canonical, cell < kModulus) << log;
      }
    }
  }
}

}  // namespace
}  // namespace spillway
