// Records the calls made through spillway/air.h and converts them to an AirSpec.
#ifndef SPILLWAY_STARK_AIR_BUILDER_H_
#define SPILLWAY_STARK_AIR_BUILDER_H_

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "spillway/air.h"
#include "stark/air/spec.h"

namespace spillway {

// Per-table data that the prover needs and the verifying key omits.
struct TableData {
  std::vector<std::vector<uint64_t>> preprocessed;
  uint32_t rows_together = 1;
};

struct BuiltAir {
  AirSpec spec;
  std::vector<TableData> data;  // by table
};

class AirBuilder {
 public:
  static Expr Apply(NodeKind kind, const Expr& a, const Expr& b);
  static Expr Next(const Expr& expr);

  uint32_t AddTable(std::string_view name);
  Bus AddBus(std::string_view name, int width);
  Expr Public(std::string_view name);

  Expr AddMain(uint32_t table, std::string_view name);
  Expr AddPreprocessed(uint32_t table, std::string_view name, std::vector<uint64_t> values);
  Expr AddPeriodic(uint32_t table, std::string_view name, std::vector<uint64_t> values);
  void Constrain(uint32_t table, std::string_view name, Rows rows, const std::vector<Expr>& zeros);
  void Interact(uint32_t table, Bus bus, const std::vector<Expr>& tuple, const Multiplicity& times,
                bool sends);
  void AnswerLookups(uint32_t table, Bus bus, const std::vector<Expr>& columns);
  void SetHeight(uint32_t table, uint64_t rows);
  void AllowSplitting(uint32_t table, uint32_t rows_together);
  // Shared by Interact and AnswerLookups. Adds no constraint.
  void AddInteraction(uint32_t table, Bus bus, const std::vector<Expr>& tuple,
                      const Expr& multiplicity, uint32_t bound);

  // Records a usage error for Build to return. Only the first is retained.
  void Refuse(uint32_t table, std::string_view problem);

  absl::StatusOr<BuiltAir> Build() const;

 private:
  class Extractor;

  // A node as recorded by the builder. Until Build, a table's NodeIds are indices of Terms.
  struct Term {
    Node node;
    bool shifted = false;  // the whole term is evaluated on the next row
    bool reads_next = false;
    std::optional<uint32_t> table;  // the table whose columns the term reads
  };

  struct Draft {
    TableSpec spec;
    TableData data;
    bool splits = false;
    uint32_t lookup_bus_count = 0;
  };

  Expr Add(const Term& term);
  Expr AddColumn(uint32_t table, NodeKind kind, uint64_t index);
  NodeId GetTerm(const Expr& expr);
  NodeId GetTermInTable(uint32_t table, const Expr& expr);
  absl::Status CheckLookupBuses() const;

  absl::Status first_error_;
  std::vector<Term> terms_;
  std::vector<Draft> drafts_;
  std::vector<std::string> publics_;
  std::map<std::string, uint64_t> public_indices_;
  std::vector<BusSpec> buses_;
  std::vector<uint32_t> lookup_table_counts_;  // by bus: how many tables answer lookups on it
  std::vector<bool> received_;                 // by bus: whether any table calls Receive on it
};

}  // namespace spillway

#endif  // SPILLWAY_STARK_AIR_BUILDER_H_
