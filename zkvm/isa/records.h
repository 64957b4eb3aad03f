// The executor's log records, which hold only the values that a row generator cannot derive.
//
// The clock starts at 1 and gains a tick for each instruction, and a few for an accelerator. Words
// are accessed at ticks, and registers at quarters of a tick. A gap is the time since the previous
// access to the same location, minus one.
#ifndef SPILLWAY_ZKVM_ISA_RECORDS_H_
#define SPILLWAY_ZKVM_ISA_RECORDS_H_

#include <array>
#include <cstdint>

namespace spillway::machine {

// The quarter of a tick in which each operand is accessed.
enum Slot : uint8_t { kFirstSlot, kSecondSlot, kResultSlot, kSlots = 4 };

enum Register : uint8_t {
  kRa = 1,
  kSp = 2,
  kA0 = 10,
  kA7 = 17,
  kStreams = 33,  // hidden: the output's length, and above it whether the input has ended
  kRegisters = 64,
};

// Memory outside the image is initialized and finalized in lines of this many words.
inline constexpr uint32_t kLineWords = 8;
inline constexpr uint32_t kLineBytes = 8 * kLineWords;

struct Step {
  uint32_t time;
  uint32_t pc;
  uint32_t code;
  std::array<uint16_t, 2> gaps;  // of the first two registers accessed
};

struct WordAccess {
  uint64_t value;  // before the access
  uint32_t gap;
  uint32_t read_only;
};

// An instruction with two registers: rs1 and rs2, or rs1 and what rd held before.
struct PairStep {
  Step step;
  uint64_t first;
  uint64_t second;
};

struct TripleStep {
  Step step;
  uint64_t first;
  uint64_t second;  // rs2 or the immediate
  uint64_t overwritten;
  uint16_t result_gap;
};

// A load or a store that touches up to `kWords` words.
template <int kWords>
struct MemoryStep {
  Step step;
  uint64_t second;  // the value to store, or what rd held before
  uint32_t base;
  std::array<WordAccess, kWords> words;
};

// An `ecall`, whose step has the gap of a7.
template <int kArguments>
struct CallStep {
  Step step;
  uint32_t number;
  std::array<uint64_t, kArguments> arguments;
  std::array<uint16_t, kArguments> gaps;
};

// A read, a write or a hint. The second gap of its step is that of kStreams.
struct StreamStep {
  CallStep<3> call;
  uint64_t streams;
  uint32_t count;
};

// The part of such a call's buffer that lies in one word.
struct Transfer {
  Step step;
  uint32_t address;
  uint32_t count;
  uint32_t position;  // in the output
  WordAccess word;
  uint64_t after;
};

struct KeccakStep {
  CallStep<2> call;
  std::array<WordAccess, 25> state;
  std::array<WordAccess, 17> block;
};

template <int kWords>
struct MultiplyAddStep {
  CallStep<5> call;
  std::array<std::array<WordAccess, kWords>, 5> operands;  // in the order of the arguments
  std::array<uint64_t, kWords> quotient;
  std::array<uint64_t, kWords> result;
};

template <int kWords>
struct CurveStep {
  CallStep<4> call;
  std::array<std::array<WordAccess, 2 * kWords>, 4> operands;
  // The inverse of the slope's denominator, the slope, x and y.
  std::array<std::array<uint64_t, kWords>, 4> unknowns;
  // Of the equation that defines each, in two's complement.
  std::array<std::array<uint64_t, kWords + 1>, 4> quotients;
};

// A register or a word when the run has ended.
struct Final {
  uint64_t value;
  uint64_t time;
};

struct FinalLine {
  uint32_t line;
  uint32_t skipped;  // untouched lines just below
  std::array<Final, kLineWords> words;
};

}  // namespace spillway::machine

#endif  // SPILLWAY_ZKVM_ISA_RECORDS_H_
