// An ELF file is refused, or loads to a program whose layout is consistent.
#include <algorithm>
#include <cstdint>
#include <cstdlib>

#include "zkvm/isa/program.h"

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  using spillway::machine::Program;
  constexpr size_t kMaxMessageLength = 4096;
  const absl::StatusOr<Program> program = Program::FromElf({data, size});
  if (!program.ok()) {
    const absl::Status& status = program.status();
    if (!absl::IsInvalidArgument(status) || status.message().size() > kMaxMessageLength)
      std::abort();
    return 0;
  }
  const Program::Code* const entry = program->FindInstruction(program->entry);
  if (entry == nullptr || entry->pc != program->entry) std::abort();
  if (std::ranges::adjacent_find(program->image, std::ranges::greater_equal(),
                                 &Program::ImageWord::address) != program->image.end()) {
    std::abort();
  }
  for (const auto& [address, name] : program->functions) {
    if (program->GetFunctionName(address).size() > kMaxMessageLength) std::abort();
  }
  return 0;
}
