// The operations that the rounds submit to a strategy. Each operation is plain data and works on a
// tile: some columns of one domain. Its pointers are in the strategy's memory unless documented
// otherwise. It writes only its outputs, always as canonical elements, and every strategy writes
// the same bytes. Row and column counts are at least one.
#ifndef SPILLWAY_STARK_STRATEGY_OPERATIONS_H_
#define SPILLWAY_STARK_STRATEGY_OPERATIONS_H_

#include <array>
#include <cstdint>
#include <functional>
#include <memory>
#include <variant>
#include <vector>

#include "field/extension.h"
#include "lde/column.h"
#include "lde/domain.h"
#include "spillway/field.h"
#include "spillway/row_generator.h"
#include "spillway/trace.h"
#include "spillway/verifier.h"
#include "stark/hash/message.h"
#include "stark/protocol/row_operations.h"
#include "stark/strategy/lookup_index.h"
#include "stark/strategy/program.h"

namespace spillway {

struct Copy {
  void* to;
  const void* from;
  uint64_t bytes;
};

// Copies from host memory, which must stay valid until Finish.
struct Upload {
  std::vector<Copy> copies;
};

// Copies to host memory. Unlike every other operation, it has finished when Submit returns, and it
// fails if an earlier operation has failed.
struct Download {
  std::vector<Copy> copies;
};

struct Clear {
  void* data;
  uint64_t bytes;
};

// Copies each strided column from[c] to contiguous cells at to[c]. All have the same length.
struct Pack {
  std::vector<ColumnView> from;
  std::vector<void*> to;
};

// Writes rows [first_row, first_row + rows) of a generator to the start of cleared columns.
struct Generate {
  std::shared_ptr<const RowGenerator> generator;
  const void* log;
  uint64_t first_row;
  uint64_t rows;
  std::vector<OutputColumn> out;
};

// Evaluates the interpolant of column c on the coset shifts[s] H, in natural order, into
// out[c * shifts.size() + s]. A cell that is not below p is kInvalidArgument, now or at Finish.
struct Extend {
  PowerOfTwo rows;
  std::vector<Column> columns;
  std::vector<Fp> shifts;
  WordColumns out;
};

// Hashes each row. `words` are the columns of this part of the message; see MessagePart. After
// the last part, `state` is unspecified.
struct HashRows {
  Hash hash;
  uint64_t rows;
  std::vector<const uint64_t*> words;
  MessagePart part;
  WordColumns state;  // null if the message is in one part of at most kStatelessWords
  WordColumns digests;
};

// Builds the levels of Merkle trees above the existing level of `from` nodes, up to the level of
// `to` nodes. A tree is kDigestWords columns, with the level of m nodes in rows [m, 2m). Node r of
// that level is the hash of rows 2m + r and 3m + r.
struct HashLevels {
  Hash hash;
  PowerOfTwo from;
  PowerOfTwo to;
  std::vector<WordColumns> trees;  // at most 8
};

// Compiles `programs` ahead of time if that is quick. It is only an optimization: Evaluate also
// works if Compile is omitted or fails.
struct Compile {
  std::vector<std::shared_ptr<const Program>> programs;
};

struct ProgramInput {
  Column column;
  PowerOfTwo rows;  // below Evaluate::rows only if Program::input_repeats is set for it
};

struct Evaluate {
  std::shared_ptr<const Program> program;
  PowerOfTwo rows;
  std::vector<ProgramInput> inputs;
  std::vector<Fp> parameters;
  std::vector<uint64_t*> outputs;
};

// Adds each row's multiplicity, as an integer, to counts[index.FindRow(key)] if the key exists.
struct CountLookups {
  uint64_t rows;
  uint32_t lookups;
  WordColumns pairs;  // for each lookup, a column of keys and then one of multiplicities
  LookupIndex index;
  uint64_t* counts;
};

// Writes the sum T of the cubic column f to total[0, 3), and replaces f by its exclusive prefix sum
// minus i times the mean: s[i] = f[0] + ... + f[i - 1] - i T / rows.
struct RunningSum {
  PowerOfTwo rows;
  WordColumns column;
  uint64_t* total;
};

// The inner product of column c and the cubic column weights[w], at out[3 (c weights.size() + w)].
struct InnerProducts {
  uint64_t rows;
  std::vector<Column> columns;
  std::vector<WordColumns> weights;  // one or two
  uint64_t* out;
};

// Adds the sum of coefficients[c] * columns[c] to the cubic column `sum`.
struct Combine {
  uint64_t rows;
  std::vector<Column> columns;
  std::vector<Fp3> coefficients;
  WordColumns sum;
};

// Finds the smallest nonce that IsProofOfWork accepts. `bits` is at most 32.
struct Grind {
  Hash hash;
  Digest seed;
  int bits;
  uint64_t* nonce;
};

// out[i * out_stride + c] = columns[c][rows[i]].
struct Gather {
  std::vector<const uint64_t*> columns;
  std::vector<uint64_t> rows;
  uint64_t* out;
  uint64_t out_stride;
};

// Calls a host function on the device thread. Fault injection uses it to simulate a hang.
struct Callback {
  std::function<void()> function;
};

using Operation =
    std::variant<Upload, Download, Clear, Pack, Generate, Extend, HashRows, HashLevels, Compile,
                 Evaluate, CountLookups, RunningSum, InnerProducts, Combine, Grind, Gather, Powers,
                 Weights, DeepQuotient, Fold, Callback>;

inline const char* Name(const Operation& operation) {
  constexpr std::array kNames = {
      "Upload",        "Download",   "Clear",   "Pack",     "Generate",     "Extend",
      "HashRows",      "HashLevels", "Compile", "Evaluate", "CountLookups", "RunningSum",
      "InnerProducts", "Combine",    "Grind",   "Gather",   "Powers",       "Weights",
      "DeepQuotient",  "Fold",       "Callback"};
  static_assert(kNames.size() == std::variant_size_v<Operation>);
  return kNames[operation.index()];
}

}  // namespace spillway

#endif  // SPILLWAY_STARK_STRATEGY_OPERATIONS_H_
