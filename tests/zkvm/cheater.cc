#include "tests/zkvm/cheater.h"

#include <algorithm>

#include "absl/strings/str_cat.h"
#include "spillway/prover.h"
#include "tests/support/status_matchers.h"
#include "tests/zkvm/guests.h"

namespace spillway::machine {
namespace {

constexpr uint8_t kInput[100] = "the input";

}  // namespace

uint64_t ForgingRow::Column(const char* /*name*/, uint64_t cell, CellType /*type*/) {
  if (const auto entry = overrides_.extract(shape_.columns[column_])) cell = entry.mapped();
  cells_[column_++].back() = FromSigned(cell).value();
  return cell;
}

Cheater::Cheater(const std::string& before, const std::string& target_instruction,
                 const std::string& after)
    : program_(Program::FromElf(Assemble(absl::StrCat(before, "\n.type victim, @function\nvictim: ",
                                                      target_instruction, "\n", after, kExit)))
                   .value()),
      executed_program_(program_),
      air_(program_),
      executor_(executed_program_, kInput) {
  target_pc_ = program_.entry;  // where _start may hide its name
  for (const auto& [address, name_offset] : program_.functions) {
    if (program_.GetFunctionName(address) == "victim") target_pc_ = address;
  }
  while (executor_.pc() != target_pc_ && !testing::Test::HasFailure()) Step();
}

void Cheater::Step() { EXPECT_OK(Advance(executed_program_, executor_, log_, 1)); }

void Cheater::StepWithResult(uint64_t value) {
  Step();
  EXPECT_NE(registers()[target_instruction().rd], value)
      << "the forged value equals the correct one";
  registers()[target_instruction().rd] = value;
}

void Cheater::Finish() {
  if (executor_.exited()) return;
  while (!executor_.exited() && !testing::Test::HasFailure()) Step();
  output_ = executor_.output();
}

keccak_air::Cells& Cheater::GetCells(size_t table) {
  Finish();
  return edited_.try_emplace(table, MakeTraces(log_, air_.shapes())[table]).first->second;
}

uint64_t& Cheater::GetLastCell(size_t table, const std::string& column) {
  const std::vector<std::string>& columns = air_.shapes()[table].columns;
  const size_t index = std::ranges::find(columns, column) - columns.begin();
  EXPECT_LT(index, columns.size()) << column;
  return GetCells(table)[index % columns.size()].back();
}

absl::Status Cheater::ProveCurrentTrace() const {
  Shard traces = MakeTraces(log_, air_.shapes());
  for (const auto& [table, cells] : edited_) traces[table] = cells.trace();
  const Prover prover({.strategy = StrategyChoice::kHost});
  ASSIGN_OR_RETURN(const ProvingKey key, prover.Setup(air_.air(), kTestParameters));
  return prover.Prove(key, traces, zkvm::MakeStatement(output_).value()).status();
}

}  // namespace spillway::machine
