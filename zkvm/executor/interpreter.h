// Runs the ordinary instructions of RV64IM: all but `ecall`, and those that trap.
//
// It reaches memory and the log through a port. The executor's port has the real memory, and a
// replay's has a journal. A port has
//
//   Contains(address)                                           false stops the interpreter
//   IsReadOnly(address), Touch(address, time)                   as Memory has them
//   Write(address, word)                                        for a word just touched
//   Add<Table>(record)                                          as Log has it
#ifndef SPILLWAY_ZKVM_EXECUTOR_INTERPRETER_H_
#define SPILLWAY_ZKVM_EXECUTOR_INTERPRETER_H_

#include <algorithm>
#include <array>
#include <cstdint>
#include <optional>
#include <tuple>
#include <utility>

#include "zkvm/air/tables.h"
#include "zkvm/executor/alu.h"
#include "zkvm/executor/storage.h"
#include "zkvm/isa/instruction.h"
#include "zkvm/isa/program.h"
#include "zkvm/isa/records.h"

namespace spillway::machine {

// Executes one instruction, and logs its row.
template <class Port>
class Operation {
 public:
  [[gnu::always_inline]] Operation(Port& port, Registers& registers, const Program::Code& code,
                                   uint32_t time)
      : port_(port),
        registers_(registers),
        code_(code),
        instruction_(code.instruction),
        time_(time) {}

  // False, with nothing changed, for a call or an instruction that traps.
  template <int kOpcode, bool kIsAligned>
  [[gnu::always_inline]] bool Execute(const Program& program) {
    constexpr bool kIsImmediate = kOpcode >= op::kImmediate + op::kAddHalf;
    constexpr int kPlain = kOpcode - (kIsImmediate ? op::kImmediate : 0);
    constexpr auto kIsIn = [](int family, int size) {
      return kPlain >= family && kPlain < family + size;
    };
    if constexpr (kOpcode == op::kConstant) {
      return ExecuteConstant();
    } else if constexpr (kOpcode == op::kJumpRegister) {
      target_ = ComputeAddress() & ~uint64_t{1};
      return program.FindCodeSegment(*target_) != nullptr &&
             ExecuteUnary<JumpRegisterTable>(code_.pc + 4);
    } else if constexpr (kOpcode == op::kBranchEqual) {
      return ExecuteBranch<BranchEqualTable>(ReadRs1() == ReadRs2());
    } else if constexpr (kOpcode == op::kBranchBelow) {
      return ExecuteBranch<BranchLessTable<false>>(ReadRs1() < ReadRs2());
    } else if constexpr (kOpcode == op::kBranchLess) {
      return ExecuteBranch<BranchLessTable<true>>(IsLess(ReadRs1(), ReadRs2()));
    } else if constexpr (kOpcode == op::kMove) {
      return ExecuteUnary<MoveTable>(ReadRs1());
    } else if constexpr (kOpcode == op::kAddOffset) {
      return ExecuteUnary<AddOffsetTable>(ComputeAddress());
    } else if constexpr (kOpcode == op::kMask) {
      return ExecuteUnary<MaskTable>(ReadRs1() & instruction_.literal);
    } else if constexpr (kIsIn(op::kShiftConstant, 4)) {
      const int window = kPlain - op::kShiftConstant;
      return ExecuteUnary<ShiftConstantTable>(__uint128_t{ReadRs1()} * instruction_.literal << 32 >>
                                              (32 * window));
    } else if constexpr (kIsIn(op::kLoad, 7)) {
      return Load<kPlain - op::kLoad, kIsAligned>();
    } else if constexpr (kIsIn(op::kStore, 4)) {
      return Store<kPlain - op::kStore, kIsAligned>();
    } else {
      const uint64_t a = ReadRs1();
      const uint64_t b = kIsImmediate ? instruction_.immediate : ReadRs2();
      if constexpr (kIsIn(op::kAdd, 2)) {
        return ExecuteBinary<AddTable>(kIsImmediate, b, kPlain == op::kAdd ? a + b : a - b);
      } else if constexpr (kIsIn(op::kAddHalf, 2)) {
        return ExecuteBinary<AddHalfTable>(kIsImmediate, b,
                                           ExtendHalf(kPlain == op::kAddHalf ? a + b : a - b));
      } else if constexpr (kPlain == op::kSetBelow) {
        return ExecuteBinary<SetLessTable<false>>(kIsImmediate, b, a < b);
      } else if constexpr (kPlain == op::kSetLess) {
        return ExecuteBinary<SetLessTable<true>>(kIsImmediate, b, IsLess(a, b));
      } else if constexpr (kIsIn(op::kBitwise, 3)) {
        return ExecuteBinary<BitwiseTable>(kIsImmediate, b,
                                           std::array{a & b, a | b, a ^ b}[kPlain - op::kBitwise]);
      } else if constexpr (kIsIn(op::kShift, 7)) {
        return ExecuteBinary<ShiftTable>(kIsImmediate, b, ComputeShift(kPlain - op::kShift, a, b));
      } else if constexpr (kIsIn(op::kMultiply, kLowHalf + 1)) {
        return ExecuteBinary<MultiplyTable>(kIsImmediate, b,
                                            ComputeProduct(kPlain - op::kMultiply, a, b));
      } else if constexpr (kIsIn(op::kDivide, 8)) {
        return ExecuteBinary<DivideTable>(kIsImmediate, b,
                                          ComputeDivision(kPlain - op::kDivide, a, b));
      }
      return false;
    }
  }

  [[gnu::always_inline]] uint64_t ComputeAddress() {
    return ReadRs1() + instruction_.literal - kOffsetBias;
  }
  // The next pc, if it may differ from pc + 4.
  const std::optional<uint64_t>& target() const { return target_; }

 private:
  // For an aligned access, by its kind: the opcode less the first of its family.
  using Loads = std::tuple<LoadByteTable, LoadAnyTable, LoadHalfTable, LoadWordTable, LoadAnyTable,
                           LoadAnyTable, LoadHalfTable>;
  using Stores = std::tuple<StoreByteTable, StoreAnyTable, StoreHalfTable, StoreWordTable>;

  [[gnu::always_inline]] uint64_t ReadRs1() { return registers_[instruction_.rs1]; }
  [[gnu::always_inline]] uint64_t ReadRs2() { return registers_[instruction_.rs2]; }

  [[gnu::always_inline]] uint16_t Touch(uint8_t index, Slot slot) {
    return registers_.Touch(index, time_, slot);
  }
  [[gnu::always_inline]] Step MakeStep(std::array<uint16_t, 2> gaps) const {
    return {time_, code_.pc, code_.code, gaps};
  }
  // Touches rs1, and then `second`.
  [[gnu::always_inline]] Step BeginStep(uint8_t second, Slot slot) {
    return MakeStep({Touch(instruction_.rs1, kFirstSlot), Touch(second, slot)});
  }

  [[gnu::always_inline]] bool ExecuteConstant() {
    port_.template Add<ConstantTable>(
        {MakeStep({0, Touch(instruction_.rd, kResultSlot)}), 0,
         std::exchange(registers_[instruction_.rd], instruction_.immediate)});
    target_ = instruction_.literal;
    return true;
  }

  template <class Table>
  [[gnu::always_inline]] bool ExecuteUnary(uint64_t result) {
    port_.template Add<Table>({BeginStep(instruction_.rd, kResultSlot), ReadRs1(),
                               std::exchange(registers_[instruction_.rd], result)});
    return true;
  }

  template <class Table>
  [[gnu::always_inline]] bool ExecuteBinary(bool is_immediate, uint64_t second, uint64_t result) {
    port_.template Add<Table>({is_immediate ? MakeStep({Touch(instruction_.rs1, kFirstSlot), 0})
                                            : BeginStep(instruction_.rs2, kSecondSlot),
                               ReadRs1(), second,
                               std::exchange(registers_[instruction_.rd], result),
                               Touch(instruction_.rd, kResultSlot)});
    return true;
  }

  template <class Table>
  [[gnu::always_inline]] bool ExecuteBranch(bool holds) {
    port_.template Add<Table>({BeginStep(instruction_.rs2, kSecondSlot), ReadRs1(), ReadRs2()});
    target_ = static_cast<uint32_t>(instruction_.immediate);
    // The hint keeps this a branch, past which the host can run on while an operand is loading.
    if (holds) [[unlikely]]
      target_ = instruction_.literal;
    return true;
  }

  // Records an access to one or two words, logs it, and returns their previous contents.
  template <class Table>
  [[gnu::always_inline]] __uint128_t Access(uint64_t address, uint8_t second, Slot slot,
                                            bool crosses = false) {
    typename Table::Record record = {BeginStep(second, slot),
                                     registers_[second],
                                     static_cast<uint32_t>(ReadRs1()),
                                     {port_.Touch(address, time_)}};
    __uint128_t bytes = record.words[0].value;
    if (crosses) {
      record.words.back() = port_.Touch(address + 8, time_);
      bytes |= __uint128_t{record.words.back().value} << 64;
    }
    port_.template Add<Table>(record);
    return bytes;
  }

  template <int kKind, bool kIsAligned>
  [[gnu::always_inline]] bool Load() {
    constexpr int kSize = 1 << kKind % 4;
    constexpr int kSpareBits = 64 - 8 * kSize;
    const uint64_t address = ComputeAddress();
    const int shift = address % 8 * 8;
    if (!port_.Contains(address)) return false;
    uint64_t bits = 0;
    if constexpr (kIsAligned) {
      bits = Access<std::tuple_element_t<kKind, Loads>>(address, instruction_.rd, kResultSlot);
      bits >>= kSize == 8 ? 0 : shift;
    } else {
      const bool crosses = address % 8 + kSize > 8;
      if (crosses && !port_.Contains(address + 8)) return false;
      bits = Access<LoadAnyTable>(address, instruction_.rd, kResultSlot, crosses) >> shift;
    }
    bits <<= kSpareBits;
    registers_[instruction_.rd] =
        kKind >= 4 ? static_cast<int64_t>(bits) >> kSpareBits : bits >> kSpareBits;
    return true;
  }

  template <int kKind, bool kIsAligned>
  [[gnu::always_inline]] bool Store() {
    constexpr int kSize = 1 << kKind;
    constexpr uint64_t kOnes = ~uint64_t{0} >> (64 - 8 * kSize);
    const uint64_t address = ComputeAddress();
    const uint64_t value = ReadRs2();
    const int shift = address % 8 * 8;
    if (!port_.Contains(address) || port_.IsReadOnly(address)) return false;
    if constexpr (kIsAligned) {
      const uint64_t word =
          Access<std::tuple_element_t<kKind, Stores>>(address, instruction_.rs2, kSecondSlot);
      port_.Write(address, kSize == 8 ? value : word ^ ((word >> shift ^ value) & kOnes) << shift);
      return true;
    }
    const bool crosses = address % 8 + kSize > 8;
    if (crosses && (!port_.Contains(address + 8) || port_.IsReadOnly(address + 8))) return false;
    __uint128_t bytes = Access<StoreAnyTable>(address, instruction_.rs2, kSecondSlot, crosses);
    bytes ^= ((bytes >> shift ^ value) & kOnes) << shift;
    port_.Write(address, bytes);
    if (crosses) port_.Write(address + 8, bytes >> 64);
    return true;
  }

  Port& port_;
  Registers& registers_;
  const Program::Code& code_;
  const Instruction& instruction_;
  uint32_t time_;
  std::optional<uint64_t> target_;
};

// Each opcode has a handler that ends by calling the next instruction's. The compiler makes those
// calls jumps, so their arguments stay in the host's registers and each is predicted on its own.
template <class Port>
class Interpreter {
 public:
  // Borrows `program`, `registers` and `position`.
  Interpreter(const Program& program, Registers& registers, Position& position, Port port)
      : program_(program), registers_(registers), position_(position), port_(std::move(port)) {}

  // Stops at the time `stop`, or else returns false at a call or at anything that traps.
  bool Run(uint32_t stop) {
    while (position_.time < stop) {
      if (!segment_.Contains(position_.pc) && !EnterSegment()) return false;
      const uint32_t chain_end_time =
          position_.time + std::min(stop - position_.time, kMaxChainLength);
      Jump(*this, registers_, position_.pc, position_.time, chain_end_time);
      if (position_.time < chain_end_time && segment_.Contains(position_.pc)) return false;
    }
    return true;
  }

 private:
  // Bounds the stack depth in a build without tail-call optimization.
  static constexpr uint32_t kMaxChainLength = 512;

  // A misaligned access has a handler of its own, so that the usual one needs no stack frame.
  template <int kOpcode, bool kIsAligned = true>
  [[gnu::noinline]] static void Handle(Interpreter& self, Registers& registers,
                                       const Program::Code* code, uint32_t time,
                                       uint32_t chain_end_time) {
    Operation operation(self.port_, registers, *code, time);
    if constexpr (kOpcode >= op::kLoad && kOpcode < op::kStore + 4 && kIsAligned) {
      if (operation.ComputeAddress() % (1 << kOpcode % 4) != 0) [[unlikely]] {
        return Handle<kOpcode, false>(self, registers, code, time, chain_end_time);
      }
    }
    if (!operation.template Execute<kOpcode, kIsAligned>(self.program_)) {
      return self.StopAt(code->pc, time);
    }
    if (operation.target().has_value()) {
      return Jump(self, registers, *operation.target(), time + 1, chain_end_time);
    }
    if (code == self.last_) return self.StopAt(code->pc + 4, time + 1);
    return Dispatch(self, registers, code + 1, time + 1, chain_end_time);
  }

  [[gnu::always_inline]] static void Jump(Interpreter& self, Registers& registers, uint32_t pc,
                                          uint32_t time, uint32_t chain_end_time) {
    const uint64_t offset = self.segment_.GetOffset(pc);
    if (offset >= self.segment_.count) [[unlikely]]
      return self.StopAt(pc, time);
    return Dispatch(self, registers, self.first_ + offset, time, chain_end_time);
  }

  [[gnu::always_inline]] static void Dispatch(Interpreter& self, Registers& registers,
                                              const Program::Code* code, uint32_t time,
                                              uint32_t chain_end_time) {
    static constexpr auto kHandlers = []<int... kOpcodes>(std::integer_sequence<int, kOpcodes...>) {
      return std::array{&Handle<kOpcodes>...};
    }(std::make_integer_sequence<int, 2 * op::kImmediate>());
    if (time == chain_end_time) [[unlikely]]
      return self.StopAt(code->pc, time);
    return kHandlers[code->instruction.opcode](self, registers, code, time, chain_end_time);
  }

  bool EnterSegment() {
    const Program::CodeSegment* const segment = program_.FindCodeSegment(position_.pc);
    if (segment == nullptr) return false;
    segment_ = *segment;
    first_ = &program_.GetCode(segment_).front();
    last_ = &program_.GetCode(segment_).back();
    return true;
  }

  void StopAt(uint32_t pc, uint32_t time) { position_ = {pc, time}; }

  const Program& program_;
  // A chain of handlers stays within one segment.
  Program::CodeSegment segment_;
  const Program::Code* first_ = nullptr;
  const Program::Code* last_ = nullptr;
  Registers& registers_;
  Position& position_;
  Port port_;
};

}  // namespace spillway::machine

#endif  // SPILLWAY_ZKVM_EXECUTOR_INTERPRETER_H_
