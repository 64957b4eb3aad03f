#include "zkvm/released/released_keys.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <cstring>
#include <optional>
#include <span>
#include <utility>

#include "util/status_macros.h"
#include "zkvm/air/program_columns.h"
#include "zkvm/isa/records.h"
#include "zkvm/sdk/include/spillway_calls.h"

namespace spillway::machine {
namespace {

constexpr uint8_t kBlockKey[] = {
#embed "v1/block.key"
};
constexpr uint8_t kBlockCommitments[] = {
#embed "v1/block_commitments.bin"
};

// A version 1 key of the machine, in the format of docs/formats.md.
class KeyEditor {
 public:
  // The words that depend on the program.
  enum Word : size_t { kCodeHeight = 247, kEntryPoint = 136635, kImageHeight = 136699 };
  // The tables with preprocessed columns, in the order of their commitments.
  enum Commitment : size_t { kLimbs, kCode, kSparseBytes, kRegisterFile, kImage, kCount };

  // Starts as the block validator's key. `parameters.blowup` is 2, 4 or 8.
  explicit KeyEditor(const Parameters& parameters)
      : commitment_bytes_(kDigestBytes * parameters.blowup),
        bytes_(std::begin(kBlockKey), std::end(kBlockKey) - kCount * kDigestBytes * 2) {
    SetWord(2, static_cast<uint64_t>(parameters.hash));
    SetWord(3, parameters.blowup);
    SetWord(4, parameters.security_bits);
    // Each coset has one digest, and the cosets of smaller blowups come first.
    const size_t coset_offset = (2 + 4 + 8) * static_cast<size_t>(parameters.hash) +  //
                                (parameters.blowup - 2);
    bytes_.append_range(std::span(kBlockCommitments)
                            .subspan(coset_offset * kCount * kDigestBytes,  //
                                     kCount * commitment_bytes_));
  }

  void SetWord(size_t index, uint64_t value) {
    std::memcpy(&bytes_[index * sizeof(value)], &value, sizeof(value));
  }

  // Takes the commitments of `source`, which has one for each of `targets`.
  void CopyCommitments(const VerifyingKey& source, std::span<const Commitment> targets) {
    const std::vector<uint8_t> source_bytes = source.Serialize();
    auto next = source_bytes.end() - targets.size() * commitment_bytes_;
    for (const Commitment target : targets) {
      std::copy_n(next, commitment_bytes_, bytes_.end() - (kCount - target) * commitment_bytes_);
      next += commitment_bytes_;
    }
  }

  absl::StatusOr<std::vector<VerifyingKey>> Finish() const {
    ASSIGN_OR_RETURN(VerifyingKey key, VerifyingKey::Parse(bytes_));
    return std::vector{std::move(key)};
  }

 private:
  static constexpr size_t kDigestBytes = 32;

  size_t commitment_bytes_;
  std::vector<uint8_t> bytes_;
};

bool IsSupportedByVersion1(const Parameters& parameters) {
  return parameters.hash <= Hash::kKeccak256 &&
         std::ranges::contains(std::array{2, 4, 8}, parameters.blowup);
}

// Version 1 has a row for every 4 bytes between the code segments too, up to 64 MiB.
std::optional<std::vector<Program::Code>> FillCodeGaps(const Program& program) {
  const uint32_t begin = program.code_segments.front().begin;
  if (program.code_segments.back().begin - begin > 64 << 20) return std::nullopt;
  std::vector<Program::Code> code;
  for (const Program::CodeSegment& segment : program.code_segments) {
    for (uint32_t pc = begin + 4 * code.size(); pc < segment.begin; pc += 4) {
      code.push_back({.pc = pc});
    }
    code.append_range(program.GetCode(segment));
  }
  return code;
}

// Version 1 does not constrain the size of a hint. This finds the calls whose number and size are
// constants that straight-line code loads.
bool HasOversizedHint(const Program& program) {
  uint64_t number = 0;  // a7 and a2, or 0 if unknown
  uint64_t size = 0;
  for (const auto& [instruction, encoding, pc] : program.code) {
    const bool is_constant = instruction.opcode == op::kConstant;
    if (instruction.opcode == op::kCall && number == guest::kHint && size > guest::kMaxHintBytes) {
      return true;
    }
    if (instruction.rd == kA7) number = is_constant ? instruction.immediate : 0;
    if (instruction.rd == kA0 + 2) size = is_constant ? instruction.immediate : 0;
    const bool jumps =
        instruction.opcode == op::kJumpRegister || (is_constant && instruction.literal != pc + 4);
    if (jumps || instruction.opcode == op::kIllegal) number = size = 0;
  }
  return false;
}

}  // namespace

absl::StatusOr<std::vector<VerifyingKey>> DeriveReleasedGuestKeys(const Program& program,
                                                                  const Parameters& parameters,
                                                                  const Prover& prover) {
  if (!IsSupportedByVersion1(parameters) || HasOversizedHint(program)) {
    return std::vector<VerifyingKey>();
  }
  const std::optional<std::vector<Program::Code>> code = FillCodeGaps(program);
  if (!code.has_value()) return std::vector<VerifyingKey>();

  // A commitment depends on its columns alone, so an AIR with no constraints gives the same ones.
  Air air;
  AddCodeColumns(air.AddTable("program"), *code);
  AddRegisterColumns(air.AddTable("registers"), program);
  AddImageColumns(air.AddTable("image"), program.image);
  ASSIGN_OR_RETURN(const ProvingKey committed, prover.Setup(air, parameters));

  KeyEditor editor(parameters);
  editor.SetWord(KeyEditor::kCodeHeight, std::bit_ceil(code->size()));
  editor.SetWord(KeyEditor::kEntryPoint, program.entry);
  editor.SetWord(KeyEditor::kImageHeight, std::bit_ceil(program.image.size()));
  editor.CopyCommitments(committed.verifying_key(),
                         std::array{KeyEditor::kCode, KeyEditor::kRegisterFile, KeyEditor::kImage});
  return editor.Finish();
}

absl::StatusOr<std::vector<VerifyingKey>> DeriveReleasedBlockKeys(const Parameters& parameters) {
  if (!IsSupportedByVersion1(parameters)) return std::vector<VerifyingKey>();
  return KeyEditor(parameters).Finish();
}

}  // namespace spillway::machine
