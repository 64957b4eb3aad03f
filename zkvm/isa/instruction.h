// Decodes RV64IM, for the executor, the program table and the row generators alike.
#ifndef SPILLWAY_ZKVM_ISA_INSTRUCTION_H_
#define SPILLWAY_ZKVM_ISA_INSTRUCTION_H_

#include <cstdint>

#include "spillway/field.h"

namespace spillway::machine {

// Opcodes. A table expresses its opcode as a sum of these and its flags.
namespace op {

inline constexpr uint8_t kIllegal = 0;
inline constexpr uint8_t kConstant = 1;  // rd = immediate, then on to `literal`
inline constexpr uint8_t kJumpRegister = 2;
inline constexpr uint8_t kCall = 3;
// On to `literal` if the condition holds, and otherwise to `immediate`.
inline constexpr uint8_t kBranchEqual = 4;
inline constexpr uint8_t kBranchBelow = 5;
inline constexpr uint8_t kBranchLess = 6;
inline constexpr uint8_t kMove = 7;
inline constexpr uint8_t kAddOffset = 8;
inline constexpr uint8_t kMask = 9;            // rd = rs1 & literal, which is below 2^11
inline constexpr uint8_t kAdd = 10;            // + 1 to subtract
inline constexpr uint8_t kShiftConstant = 12;  // + the window, with the power in `literal`
inline constexpr uint8_t kMultiply = 16;       // + a Product
inline constexpr uint8_t kDivide = 24;         // + 1 if signed, + 2 for the remainder, + kHalf
inline constexpr uint8_t kLoad = 32;           // + log2 of the size, + 4 to extend the sign
inline constexpr uint8_t kStore = 40;          // + log2 of the size

// These take rs2, or with kImmediate added, the immediate.
inline constexpr uint8_t kAddHalf = 44;  // + 1 to subtract
inline constexpr uint8_t kSetBelow = 46;
inline constexpr uint8_t kSetLess = 47;
inline constexpr uint8_t kBitwise = 48;  // + 0 for and, 1 for or, 2 for xor
inline constexpr uint8_t kShift = 56;    // + 0 for left, 1 for right, 2 for arithmetic, + kHalf
inline constexpr uint8_t kImmediate = 64;

inline constexpr uint8_t kHalf = 4;  // the instruction ends in W: it works on 32 bits

}  // namespace op

enum Product : uint8_t { kLow, kHighSigned, kHighMixed, kHighUnsigned, kLowHalf };

// Writes to x0 go here instead, and nothing reads it.
inline constexpr uint8_t kDiscarded = 32;
// Added to a signed 12-bit offset, so that its column holds small numbers.
inline constexpr uint32_t kOffsetBias = 2048;

// A row of the program table. Fields that the opcode does not use are zero.
struct Instruction {
  uint8_t opcode;
  uint8_t rd;
  uint8_t rs1;
  uint8_t rs2;
  uint32_t literal;  // a biased offset, unless the opcode says otherwise
  uint64_t immediate;
};

// A shift of x multiplies it by `power`, and takes 32-bit limbs `window` - 1 and `window`.
struct Shift {
  // `kind` is the opcode less op::kShift.
  SPILLWAY_INLINE static Shift FromAmount(uint32_t kind, uint64_t amount) {
    const uint32_t bits = amount % ((kind & op::kHalf) != 0 ? 32 : 64);
    const uint32_t left = kind % op::kHalf == 0 ? 64 + bits : 64 - bits;
    return {uint32_t{1} << left % 32, 3 - left / 32};
  }

  uint32_t power;  // below 2^32
  uint32_t window;
};

class Decoder {
 public:
  SPILLWAY_INLINE Decoder(uint32_t pc, uint32_t code) : pc_(pc), code_(code) {}

  SPILLWAY_INLINE Instruction Decode() const {
    const uint32_t f3 = GetBits(12, 3);
    switch (GetBits(0, 7)) {
      case 0x37:  // lui
        return MakeConstant(GetSignedBits(12, 20) << 12, pc_ + 4);
      case 0x17:  // auipc
        return MakeConstant(pc_ + (GetSignedBits(12, 20) << 12), pc_ + 4);
      case 0x6F:  // jal
        return MakeConstant(pc_ + 4, pc_ + (GetSignedBits(31, 1) << 20 | GetBits(12, 8) << 12 |
                                            GetBits(20, 1) << 11 | GetBits(21, 10) << 1));
      case 0x67:
        return f3 == 0 ? MakeWithOffset(op::kJumpRegister) : Instruction();
      case 0x63:
        return DecodeBranch(f3);
      case 0x03:  // ld has no sign to extend
        return f3 == 7 ? Instruction() : MakeWithOffset(op::kLoad + (f3 == 3 ? f3 : f3 ^ 4));
      case 0x23:
        if (f3 > 3) return {};
        return Make(op::kStore + f3, 0, rs1(), rs2(),
                    kOffsetBias + (GetSignedBits(25, 7) << 5 | GetBits(7, 5)));
      case 0x13:
        return DecodeOpImm(f3);
      case 0x1B:
        if (f3 == 0) return MakeWithImmediate(op::kAddHalf, GetSignedBits(20, 12));
        return MakeWithImmediate(DecodeShift(f3, GetBits(25, 7), op::kHalf), rs2());
      case 0x33:
        return MakeWithRegisters(DecodeOp(f3, GetBits(25, 7)));
      case 0x3B:
        return MakeWithRegisters(DecodeOp32(f3, GetBits(25, 7)));
      case 0x0F:  // fence
        return f3 == 0 ? Make(op::kConstant, kDiscarded, 0, 0, pc_ + 4) : Instruction();
      default:
        return Make(code_ == 0x73 ? op::kCall : op::kIllegal, 0, 0, 0, 0);
    }
  }

 private:
  SPILLWAY_INLINE uint32_t GetBits(int from, int count) const {
    return code_ >> from & ((1U << count) - 1);
  }
  SPILLWAY_INLINE uint64_t GetSignedBits(int from, int count) const {
    return static_cast<int64_t>(static_cast<int32_t>(code_ << (32 - from - count)) >> (32 - count));
  }
  SPILLWAY_INLINE uint32_t rd() const { return GetBits(7, 5) == 0 ? kDiscarded : GetBits(7, 5); }
  SPILLWAY_INLINE uint32_t rs1() const { return GetBits(15, 5); }
  SPILLWAY_INLINE uint32_t rs2() const { return GetBits(20, 5); }

  SPILLWAY_INLINE static Instruction Make(uint8_t opcode, uint8_t rd, uint8_t rs1, uint8_t rs2,
                                          uint32_t literal, uint64_t immediate = 0) {
    return {opcode, rd, rs1, rs2, literal, immediate};
  }
  SPILLWAY_INLINE Instruction MakeConstant(uint64_t value, uint32_t next_pc) const {
    return Make(op::kConstant, rd(), 0, 0, next_pc, value);
  }
  SPILLWAY_INLINE Instruction MakeWithLiteral(uint8_t opcode, uint32_t literal) const {
    return Make(opcode, rd(), rs1(), 0, literal);
  }
  SPILLWAY_INLINE Instruction MakeWithOffset(uint8_t opcode) const {
    return MakeWithLiteral(opcode, kOffsetBias + GetSignedBits(20, 12));
  }
  SPILLWAY_INLINE Instruction MakeWithRegisters(uint8_t opcode) const {
    return Make(opcode, rd(), rs1(), rs2(), 0);
  }
  SPILLWAY_INLINE Instruction MakeWithImmediate(uint8_t opcode, uint64_t immediate) const {
    if (opcode == op::kIllegal) return {};
    return Make(opcode + op::kImmediate, rd(), rs1(), 0, 0, immediate);
  }

  // An odd `f3` negates the condition, which is to swap the targets.
  SPILLWAY_INLINE Instruction DecodeBranch(uint32_t f3) const {
    if (f3 / 2 == 1) return {};
    const uint8_t opcode = f3 < 2 ? op::kBranchEqual : f3 < 6 ? op::kBranchLess : op::kBranchBelow;
    const uint32_t taken = pc_ + (GetSignedBits(31, 1) << 12 | GetBits(7, 1) << 11 |
                                  GetBits(25, 6) << 5 | GetBits(8, 4) << 1);
    const bool negated = f3 % 2 == 1;
    return Make(opcode, 0, rs1(), rs2(), negated ? pc_ + 4 : taken, negated ? taken : pc_ + 4);
  }

  // The commonest forms have narrower tables of their own.
  SPILLWAY_INLINE Instruction DecodeOpImm(uint32_t f3) const {
    const uint64_t immediate = GetSignedBits(20, 12);
    if (f3 == 0 && rs1() == 0) return MakeConstant(immediate, pc_ + 4);
    if (f3 == 0)
      return immediate == 0 ? MakeWithLiteral(op::kMove, 0) : MakeWithOffset(op::kAddOffset);
    if (f3 == 7 && immediate < kOffsetBias) return MakeWithLiteral(op::kMask, immediate);
    if (f3 % 4 != 1) return MakeWithImmediate(DecodeOp(f3, 0), immediate);
    if (GetBits(26, 6) != 0)
      return MakeWithImmediate(DecodeShift(f3, 2 * GetBits(26, 6), 0), GetBits(20, 6));
    const Shift shift = Shift::FromAmount(f3 / 4, immediate);
    return MakeWithLiteral(op::kShiftConstant + shift.window, shift.power);
  }

  SPILLWAY_INLINE static uint8_t DecodeShift(uint32_t f3, uint32_t f7, uint8_t half) {
    if (f3 % 4 == 1 && f7 == 0) return op::kShift + half + f3 / 4;
    return f3 == 5 && f7 == 0x20 ? op::kShift + half + 2 : op::kIllegal;
  }

  SPILLWAY_INLINE static uint8_t DecodeOp(uint32_t f3, uint32_t f7) {
    if (f7 == 1) return f3 < 4 ? op::kMultiply + f3 : op::kDivide + (f3 ^ 5);
    if (f3 == 0 && (f7 == 0 || f7 == 0x20)) return op::kAdd + f7 / 0x20;
    if (f3 % 4 == 1 || f7 != 0) return DecodeShift(f3, f7, 0);
    if (f3 < 4) return f3 == 2 ? op::kSetLess : op::kSetBelow;
    return op::kBitwise + (f3 == 4 ? 2 : 7 - f3);
  }

  SPILLWAY_INLINE static uint8_t DecodeOp32(uint32_t f3, uint32_t f7) {
    if (f7 == 1 && f3 == 0) return op::kMultiply + kLowHalf;
    if (f7 == 1 && f3 >= 4) return op::kDivide + op::kHalf + (f3 ^ 5);
    if (f3 == 0 && (f7 == 0 || f7 == 0x20)) return op::kAddHalf + f7 / 0x20;
    return DecodeShift(f3, f7, op::kHalf);
  }

  uint32_t pc_;
  uint32_t code_;
};

}  // namespace spillway::machine

#endif  // SPILLWAY_ZKVM_ISA_INSTRUCTION_H_
