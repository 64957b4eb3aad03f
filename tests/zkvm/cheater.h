// A malicious prover. It forges the result of one target instruction and keeps the rest of the
// trace consistent with it, so that a test can name the one constraint that rejects the proof.
#ifndef SPILLWAY_TESTS_ZKVM_CHEATER_H_
#define SPILLWAY_TESTS_ZKVM_CHEATER_H_

#include <gtest/gtest.h>

#include <cstdint>
#include <map>
#include <string>
#include <utility>
#include <vector>

#include "absl/status/status.h"
#include "spillway/field.h"
#include "tests/zkvm/keccak/cells.h"
#include "zkvm/air/log.h"
#include "zkvm/air/machine_air.h"
#include "zkvm/executor/executor.h"
#include "zkvm/isa/program.h"

namespace spillway::machine {

// Cells by the names of their columns. A negative one is taken modulo p.
using CellOverrides = std::map<std::string, int64_t>;

// Fills a row as RowFiller does, but applies the overrides. Later cells are computed from them.
class ForgingRow {
 public:
  using Value = uint64_t;

  ForgingRow(const TableShape& shape, CellOverrides overrides, keccak_air::Cells& cells)
      : shape_(shape), overrides_(std::move(overrides)), cells_(cells) {}
  ~ForgingRow() { EXPECT_EQ(overrides_, CellOverrides()) << "there are no such columns"; }

  static uint64_t active() { return 1; }
  static uint64_t GetInteger(uint64_t value) { return value; }
  uint64_t Column(const char* name, uint64_t cell, CellType type);
  static void Require(const char* /*name*/, uint64_t /*zero*/) {}
  static void Send(BusId /*bus*/, const auto&... /*rest*/) {}
  static void Receive(BusId /*bus*/, const auto&... /*rest*/) {}

 private:
  const TableShape& shape_;
  CellOverrides overrides_;
  keccak_air::Cells& cells_;
  size_t column_ = 1;  // after the selector
};

class Cheater {
 public:
  // Assembles the three parts and an exit, and executes up to `target_instruction`.
  Cheater(const std::string& before, const std::string& target_instruction,
          const std::string& after = "");

  // The instruction that the executor runs, which a test may make differ from the one in the key.
  Instruction& target_instruction() {
    return executed_program_
        .code[executed_program_.FindInstruction(target_pc_) - executed_program_.code.data()]
        .instruction;
  }
  Executor& executor() { return executor_; }
  Registers& registers() { return executor_.registers(); }
  Memory& memory() { return executor_.memory(); }
  Log& log() { return log_; }
  // The output that the proof claims. Finish sets it.
  std::vector<uint8_t>& output() { return output_; }

  void Step();
  // Executes the target instruction, and replaces its result with `value`.
  void StepWithResult(uint64_t value);
  void Finish();

  // The cells of a table, to edit. This finishes the run.
  keccak_air::Cells& GetCells(size_t table);
  uint64_t& GetLastCell(size_t table, const std::string& column);

  // Refills the table's last row with `overrides`.
  template <class Table>
  void Forge(const CellOverrides& overrides) {
    ForgingRow row(air_.shapes()[kIndexOf<Table>], overrides, GetCells(kIndexOf<Table>));
    Table::DefineRow(row, log_.GetRecords<Table>().back());
  }

  // Proves. If the verifier rejects the proof, this names the first constraint that is broken, or
  // failing that the first bus that does not balance; lookups are the last buses.
  absl::Status ProveCurrentTrace() const;
  absl::Status FinishAndProve() {
    Finish();
    return ProveCurrentTrace();
  }

 private:
  Program program_;
  Program executed_program_;
  MachineAir air_;
  Executor executor_;
  uint32_t target_pc_ = 0;
  Log log_;
  std::vector<uint8_t> output_;
  std::map<size_t, keccak_air::Cells> edited_;
};

}  // namespace spillway::machine

#endif  // SPILLWAY_TESTS_ZKVM_CHEATER_H_
