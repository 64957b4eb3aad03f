// Computes the effect of changing one cell, by evaluating only the nodes that read it.
#ifndef SPILLWAY_STARK_DEBUG_ROW_PROBE_H_
#define SPILLWAY_STARK_DEBUG_ROW_PROBE_H_

#include <array>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "absl/status/status.h"
#include "spillway/field.h"
#include "stark/air/builder.h"
#include "stark/air/spec.h"
#include "util/hash_table.h"

namespace spillway {

// The hashes of the tuples in each bus's lookup table. Empty for a bus that has none.
using LookupTableHashes = std::vector<HashSet<uint64_t>>;

LookupTableHashes HashLookupTables(const BuiltAir& air);

// A row of an instance, with the main cells of the rows before it, at it and after it.
struct RowWindow {
  uint64_t height;
  uint64_t row;
  std::array<std::vector<uint64_t>, 3> cells;
};

inline bool IsSend(Fp multiplicity) { return multiplicity.value() <= kModulus / 2; }

// A message that a row sends or receives, on a bus without a lookup table.
struct RowMessage {
  uint64_t hash;  // of the bus and the tuple
  uint32_t interaction;
  bool is_send;
};

// A message whose tuple differs after a cell is changed.
struct MessageChange {
  uint64_t old_hash;
  uint64_t new_hash;
  Fp multiplicity;
  uint32_t element_index;  // of the first tuple element that differs
  Fp difference;           // that element's new value minus its old value
};

// The effect of changing one cell on the buses without lookup tables.
struct CellEffect {
  bool is_balanced = false;  // every tuple's net multiplicity is unchanged
  bool changes_multiplicity = false;
  std::vector<MessageChange> messages;
};

class RowProbe {
 public:
  RowProbe(const BuiltAir& air, uint32_t table, const LookupTableHashes& lookup_hashes,
           std::span<const uint64_t> public_values);

  // Fails, naming the constraint or bus, unless the window's row and the one before it are valid.
  absl::Status MoveTo(const RowWindow& window);

  // The effect of setting `column` to `value` on the current row, or nothing if that violates a
  // constraint or a lookup. The row is left unchanged.
  std::optional<CellEffect> TryChange(uint32_t column, Fp value);

  // The messages of the window's row. Does not read `window.cells[0]`.
  std::vector<RowMessage> ListMessages(const RowWindow& window) const;

 private:
  // The nodes, constraints and interactions that depend on one main column, in table order.
  struct Readers {
    std::vector<NodeId> nodes;
    std::vector<const Constraint*> constraints;
    std::vector<const Interaction*> interactions;
  };

  // The graph's values on one row. Node::b is `row_offset` in the nodes that read the window's row.
  struct Evaluation {
    uint64_t row;
    uint32_t row_offset;
    std::vector<Fp> values;
  };

  Readers FindReaders(uint32_t column) const;
  bool IsSatisfied(const Constraint& constraint, const Evaluation& evaluation) const;
  bool IsLookupValid(const Interaction& interaction, const Evaluation& evaluation) const;
  Evaluation EvaluateRow(const RowWindow& window, uint32_t row_offset) const;
  CellEffect CompareMessages(const Readers& readers, const std::vector<Evaluation>& changed) const;

  const std::vector<BusSpec>& buses_;
  const TableSpec& table_;
  const TableData& data_;
  const LookupTableHashes& lookup_hashes_;
  std::span<const uint64_t> public_values_;
  std::vector<Readers> readers_;  // by main column
  uint64_t height_ = 0;
  std::vector<Evaluation> evaluations_;
};

}  // namespace spillway

#endif  // SPILLWAY_STARK_DEBUG_ROW_PROBE_H_
