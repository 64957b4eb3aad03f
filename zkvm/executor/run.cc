#include "zkvm/executor/run.h"

#include <algorithm>
#include <cstring>
#include <functional>
#include <map>
#include <optional>

#include "util/status_macros.h"
#include "util/thread_pool.h"
#include "zkvm/air/log.h"
#include "zkvm/air/machine_air.h"
#include "zkvm/executor/journal.h"

namespace spillway::machine {
namespace {

class Profiler {
 public:
  explicit Profiler(const Program& program)
      : program_(program), shapes_(MachineAir(program).shapes()), costs_(program.code.size()) {}

  void Count(const Journal& journal) {
    log_.Clear();
    Replay(program_, journal, log_);
    for (size_t table = 0; table < kTableCount; ++table) {
      const std::span<const std::byte> bytes = log_[table].bytes();
      records_[table] += bytes.size() / shapes_[table].record_bytes;
      const bool is_transfer = table == kIndexOf<InputTable> || table == kIndexOf<OutputTable>;
      if (!IsInstructionTable(table) && !is_transfer) continue;
      uint64_t cells = shapes_[table].cells_per_record;
      if (table == kIndexOf<KeccakTable>)
        cells += shapes_[kIndexOf<PermutationTable>].cells_per_record;
      for (size_t at = 0; at < bytes.size(); at += shapes_[table].record_bytes) {
        Step step;
        std::memcpy(&step, &bytes[at], sizeof(step));
        Cost& cost = costs_[program_.FindInstruction(step.pc) - program_.code.data()];
        cost.cycles += is_transfer ? 0 : 1;
        cost.cells += cells;
      }
    }
  }

  Profile Finish() const {
    std::map<uint64_t, Cost> by_function;
    for (size_t i = 0; i < costs_.size(); ++i) {
      if (costs_[i].cycles == 0) continue;
      const auto after = program_.functions.upper_bound(program_.code[i].pc);
      Cost& cost = by_function[after == program_.functions.begin() ? 0 : std::prev(after)->first];
      cost.cycles += costs_[i].cycles;
      cost.cells += costs_[i].cells;
    }
    Profile profile;
    for (const auto& [address, cost] : by_function) {
      profile.functions.push_back({program_.GetFunctionName(address), cost.cycles, cost.cells});
    }
    for (size_t table = 0; table < kTableCount; ++table) {
      if (records_[table] == 0) continue;
      const TableShape& shape = shapes_[table];
      profile.tables.push_back({shape.name, records_[table] * shape.rows_per_record,
                                records_[table] * shape.cells_per_record});
    }
    std::ranges::sort(profile.functions, std::greater(), &Profile::Entry::cells);
    std::ranges::sort(profile.tables, std::greater(), &Profile::Entry::cells);
    return profile;
  }

 private:
  struct Cost {
    uint64_t cycles = 0;
    uint64_t cells = 0;
  };

  const Program& program_;
  TableShapes shapes_;
  Log log_;
  std::vector<Cost> costs_;  // by instruction
  ByTable<uint64_t> records_ = {};
};

}  // namespace

absl::StatusOr<Execution> Run(const Program& program, std::span<const uint8_t> input,
                              const RunOptions& options, Profile* profile) {
  std::optional<Profiler> profiler;
  if (profile != nullptr) profiler.emplace(program);
  Executor executor(program, input, options);
  for (Journal journal; !executor.exited(); journal.Clear()) {
    RETURN_IF_ERROR(executor.Advance(journal));
    if (profiler.has_value()) RunOnThreadPool([&] { profiler->Count(journal); });
  }
  if (profiler.has_value()) *profile = profiler->Finish();
  return Execution{executor.cycles(), executor.output()};
}

}  // namespace spillway::machine
