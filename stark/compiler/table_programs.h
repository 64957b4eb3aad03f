// Turns a table's expression graph into programs, each small enough to compile quickly.
//
// Input columns are numbered as in TableLayout, followed by the extra columns defined below.
#ifndef SPILLWAY_STARK_COMPILER_TABLE_PROGRAMS_H_
#define SPILLWAY_STARK_COMPILER_TABLE_PROGRAMS_H_

#include <cstdint>
#include <vector>

#include "field/extension.h"
#include "stark/air/layout.h"
#include "stark/compiler/program_builder.h"
#include "stark/protocol/key.h"

namespace spillway {

// The point x itself, and the polynomial that is 1 on the first row and 0 on the others.
inline uint32_t GetPointColumn(const TableLayout& layout) { return layout.periodic.end; }
inline uint32_t GetFirstRowColumn(const TableLayout& layout) { return layout.periodic.end + 1; }

// Input columns from this index on are the outputs of earlier programs.
inline uint32_t GetFirstOutputColumn(const TableLayout& layout) { return layout.periodic.end + 2; }

using Programs = std::vector<BoundProgram>;

// The outputs are two zero-initialized cubic columns: the result, then a scratch column.
inline constexpr uint32_t kCompositionOutputs = 2 * kExtensionDegree;

// Run in order on a coset, the programs add kScale times the combined constraints to the first
// output. A program is closed to further constraints once it reads `input_limit` columns.
Programs BuildCompositionPrograms(const KeyData& key, uint32_t table,
                                  size_t input_limit = SIZE_MAX);

// Like BuildCompositionPrograms, but on the trace and without LogUp. Valid rows sum to zero.
Programs BuildCheckPrograms(const KeyData& key, uint32_t table);

// Run on the trace, the programs store each group's sum in its auxiliary column, except that the
// last group's column accumulates the sum of the whole row.
Programs BuildAuxPrograms(const KeyData& key, uint32_t table);

// Compresses a tuple to one field element by Horner's rule. The key is used to find lookup table
// rows and unmatched messages; soundness does not depend on it.
template <class Value, class Element>
Value ComputeTupleKey(const Value& ratio, size_t width, const Element& element) {
  Value key = element(0);
  for (size_t j = 1; j < width; ++j) {
    const Value shifted = key * ratio;
    key = shifted + element(j);
  }
  return key;
}

// Run on the trace, each program stores ComputeTupleKey and the multiplicity for a subset of the
// table's interactions with `bus`. Interaction i writes outputs 2 i and 2 i + 1.
Programs BuildKeyPrograms(const KeyData& key, uint32_t table, uint32_t bus);

}  // namespace spillway

#endif  // SPILLWAY_STARK_COMPILER_TABLE_PROGRAMS_H_
