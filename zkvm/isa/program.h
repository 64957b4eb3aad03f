// A guest, loaded from a static RV64IM ELF file.
#ifndef SPILLWAY_ZKVM_ISA_PROGRAM_H_
#define SPILLWAY_ZKVM_ISA_PROGRAM_H_

#include <bit>
#include <cstdint>
#include <map>
#include <span>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "zkvm/isa/instruction.h"

namespace spillway::machine {

// Segments lie in [kLowestAddress, kSegmentsEnd). Memory runs from the lowest segment's page to
// kMemoryEnd.
inline constexpr uint32_t kLowestAddress = 0x1000;
inline constexpr uint32_t kSegmentsEnd = 0xF0000000;
inline constexpr uint32_t kMemoryEnd = 0xFFFF0000;
// The zeros above the initial sp read as empty argv and envp.
inline constexpr uint32_t kInitialStack = kMemoryEnd - 64;
inline constexpr uint32_t kMaxImageMebibytes = 64;

struct Program {
  struct Code {
    Instruction instruction;
    uint32_t code;
    uint32_t pc;
  };
  struct ImageWord {
    uint32_t address;
    bool read_only;
    uint64_t value;
  };
  struct Lines {
    uint32_t begin;
    uint32_t end;
  };

  // The instructions of one executable segment: one for every 4 bytes from `begin`.
  struct CodeSegment {
    // An index below `count` if an instruction of this segment starts at `pc`.
    uint64_t GetOffset(uint64_t pc) const { return std::rotr(pc - begin, 2); }
    bool Contains(uint64_t pc) const { return GetOffset(pc) < count; }

    uint32_t begin = 0;
    uint32_t first_index = 0;  // into `code`
    uint32_t count = 0;
  };

  // Errors are kInvalidArgument, and name the cause.
  static absl::StatusOr<Program> FromElf(std::span<const uint8_t> file);

  std::span<const Code> GetCode(const CodeSegment& segment) const {
    return std::span(code).subspan(segment.first_index, segment.count);
  }
  // These two return null if no instruction starts at `pc`.
  const CodeSegment* FindCodeSegment(uint64_t pc) const {
    for (const CodeSegment& segment : code_segments) {
      if (segment.Contains(pc)) return &segment;
    }
    return nullptr;
  }
  const Code* FindInstruction(uint64_t pc) const {
    const CodeSegment* const segment = FindCodeSegment(pc);
    return segment != nullptr ? &GetCode(*segment)[segment->GetOffset(pc)] : nullptr;
  }
  // The name of the last function that starts at or before `pc`, or "?". It is demangled, without
  // its arguments, and is one line of printable ASCII of bounded length.
  std::string GetFunctionName(uint64_t pc) const;

  uint32_t entry = 0;
  std::vector<Code> code;                  // in the order of addresses
  std::vector<CodeSegment> code_segments;  // likewise
  uint32_t memory_begin = 0;
  // Every line that has bytes of the file or is read-only, in order.
  std::vector<ImageWord> image;
  // The rest of memory, in order. It starts as zeros.
  std::vector<Lines> free_regions;
  // Each function's address, and the offset of its name. Many symbols may share one long name.
  std::map<uint64_t, uint32_t> functions;
  std::string symbol_names;
};

}  // namespace spillway::machine

#endif  // SPILLWAY_ZKVM_ISA_PROGRAM_H_
