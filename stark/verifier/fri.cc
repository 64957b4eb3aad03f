#include "stark/verifier/fri.h"

#include <algorithm>
#include <array>
#include <cstdint>
#include <string>
#include <vector>

#include "absl/strings/str_format.h"
#include "lde/column.h"
#include "lde/polynomial.h"
#include "stark/air/logup.h"
#include "stark/protocol/deep.h"

namespace spillway {
namespace {

// Evaluates a polynomial on the subgroup of size `order`. Evaluation is interpolation with the
// direction reversed and without the factor 1 / order.
std::vector<Fp3> EvaluateOnSubgroup(const std::vector<Fp3>& coefficients, uint64_t order) {
  std::vector<Fp3> values(order);
  for (int k = 0; k < kExtensionDegree; ++k) {
    Words component(order);
    for (size_t i = 0; i < coefficients.size(); ++i) {
      component[(order - i) % order] = (coefficients[i].c[k] * Fp(order)).value();
    }
    const std::vector<Fp> transformed = Interpolate(component);
    for (size_t i = 0; i < order; ++i) values[i].c[k] = transformed[i];
  }
  return values;
}

// The DEEP polynomial of one height.
class DeepPolynomial {
 public:
  DeepPolynomial(const KeyData& key, const ShardShape& shape, const ShardProof& proof,
                 PowerOfTwo rows)
      : proof_(proof),
        batch_(key, shape, rows, proof.opened, proof.gamma),
        next_point_(proof.z * RootOfUnity(rows)) {
    uint32_t column = 0;
    for (size_t t = 0; t < shape.trees.size(); ++t) {
      const auto level = std::ranges::find(shape.trees[t], rows, &TreeLevel::rows);
      if (level == shape.trees[t].end()) continue;
      Source& source = sources_.emplace_back(
          Source{t, static_cast<size_t>(level - shape.trees[t].begin()), column});
      for (uint32_t i = 0; i < level->width; ++i, ++column) {
        source.cells[batch_.opens_next[column] ? 1 : 0].push_back(i);
      }
    }
  }

  // Returns the value at `x` as a fraction, to avoid an inversion. The denominator is nonzero,
  // since z is outside the base field.
  Fraction<Fp3> At(uint64_t coset, uint64_t query, Fp x) const {
    std::array<Fp3, 2> sums;
    for (const Source& source : sources_) {
      const WordSpan row = proof_.trees[source.tree][coset].levels[source.level].GetRowForQuery(
          proof_.paths[coset], query);
      // In a large proof, the row has been evicted from the CPU cache since it was hashed.
      for (size_t i = 0; i < row.size(); i += 8) __builtin_prefetch(&row[i]);
      const Fp3* const coefficients = &batch_.coefficients[source.first_column];
      for (const size_t opens_next : {0, 1}) {
        if (source.cells[opens_next].empty()) continue;
        CubicSum<Fp> sum;
        for (const uint32_t i : source.cells[opens_next])
          sum.Add(coefficients[i], Fp::FromCanonical(row[i]));
        sums[opens_next] = sums[opens_next] + sum.Reduce();
      }
    }
    const Fp3 from_z = x - proof_.z;
    const Fp3 from_next = x - next_point_;
    return {batch_.opening.At(sums[1], sums[0], from_next, from_z), from_z * from_next};
  }

 private:
  // One tree level whose height is this polynomial's.
  struct Source {
    size_t tree;
    size_t level;
    uint32_t first_column;                       // its index in `batch_`
    std::array<std::vector<uint32_t>, 2> cells;  // column indices, indexed by opens_next
  };

  const ShardProof& proof_;
  DeepBatch batch_;
  Fp3 next_point_;
  std::vector<Source> sources_;
};

std::string FormatCubic(const Fp3& value) {
  return absl::StrFormat("(%d, %d, %d)", value.c[0].value(), value.c[1].value(),
                         value.c[2].value());
}

// `expected` is computed from the previous layer, and `actual` is the value in the proof.
[[gnu::cold]] absl::Status MakeQueryError(const char* check, size_t layer, uint64_t coset,
                                          uint64_t query, const Fraction<Fp3>& expected,
                                          const Fp3& actual) {
  return absl::FailedPreconditionError(absl::StrFormat(
      "%s: layer %d, coset %d, query row %d: expected %s, got %s", check, layer, coset, query,
      FormatCubic(expected.numerator * Inverse(expected.denominator)), FormatCubic(actual)));
}

class QueryChecker {
 public:
  QueryChecker(const KeyData& key, const ShardShape& shape, const ShardProof& proof)
      : shape_(shape),
        proof_(proof),
        blowup_(key.blowup()),
        root_(RootOfUnity(shape.heights.front() * blowup_)),
        final_values_(
            EvaluateOnSubgroup(proof.final_polynomial, (shape.final_rows * blowup_).value())) {
    for (const PowerOfTwo rows : shape.heights) deep_.emplace_back(key, shape, proof, rows);
  }

  // FRI runs on the unshifted subgroups, so `x` is the queried point without its coset shift.
  absl::Status Check(uint64_t coset, uint64_t query) const {
    const uint64_t point = coset + blowup_.value() * query;
    Fp x = Pow(root_, point);
    Fp x_inverse = Pow(root_, (shape_.heights.front() * blowup_).value() - point);
    size_t height = 0;
    const auto next_deep = [&] { return deep_[height++].At(coset, query, x * Fp(kCosetShift)); };
    Fraction<Fp3> value = next_deep();

    for (size_t l = 0; l < shape_.fri_layers.size(); ++l) {
      const FriLayer& layer = shape_.fri_layers[l];
      const Folding& folding = proof_.foldings[l];
      std::array<uint64_t, kExtensionDegree << kMaxFoldLog> leaf;
      std::ranges::copy(
          proof_.fri_trees[l][coset].levels.front().GetRowForQuery(proof_.paths[coset], query),
          leaf.begin());
      const WordColumns values = {leaf.data(), layer.arity.value()};
      const uint64_t leaf_index = query % layer.rows.value() / layer.folded_rows().value();
      if (value.Residue(LoadCubic<Fp>(values, leaf_index)) != Fp3()) {
        return MakeQueryError("FRI folding check failed", l, coset, query, value,
                              LoadCubic<Fp>(values, leaf_index));
      }
      const Fp first_inverse =
          x_inverse * Pow(folding.root_inverse, layer.arity.value() - leaf_index);
      value = {folding.At(values, 0, 1, first_inverse), Fp3(Fp(1))};
      for (int i = 0; i < layer.arity.log(); ++i) {
        x = x * x;
        x_inverse = x_inverse * x_inverse;
      }
      if (height < shape_.heights.size() && shape_.heights[height] == layer.folded_rows()) {
        const Fraction<Fp3> joining = next_deep();
        value = value + Fraction<Fp3>{folding.roll_in * joining.numerator, joining.denominator};
      }
    }
    if (value.Residue(final_values_[point % final_values_.size()]) == Fp3())
      return absl::OkStatus();
    return MakeQueryError("FRI final polynomial mismatch", shape_.fri_layers.size(), coset, query,
                          value, final_values_[point % final_values_.size()]);
  }

 private:
  const ShardShape& shape_;
  const ShardProof& proof_;
  PowerOfTwo blowup_;
  Fp root_;
  std::vector<Fp3> final_values_;
  std::vector<DeepPolynomial> deep_;  // by height
};

}  // namespace

absl::Status CheckQueries(const KeyData& key, const ShardShape& shape, const ShardProof& proof,
                          ForEach for_each) {
  const QueryChecker checker(key, shape, proof);
  return CheckEach(for_each, proof.paths.size(), [&](size_t coset) {
    const RowSet& queries = proof.paths[coset].back().rows;
    return CheckEach(for_each, queries.size(),
                     [&](size_t i) { return checker.Check(coset, queries[i]); });
  });
}

}  // namespace spillway
