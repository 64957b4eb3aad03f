// A guest spends most of its instructions here, so the commonest operations work on registers.
//
// Every exceptional halt has the same outcome. So gas may run below zero between checks, which come
// at each jump taken, before anything that is seen outside the stack, and at the end. A frame can
// thus run up to its code's length past its gas. That is paid for by the gas that the halt
// consumes, unless the frame started with little: such a frame checks before every instruction.
#include "ethereum/evm/interpreter.h"

#include <algorithm>
#include <array>
#include <utility>

#include "ethereum/evm/instructions.h"
#include "ethereum/primitives/opcodes.h"

namespace spillway::validator {

// Each handler jumps straight to the next, with the interpreter in the eight argument registers.
// That takes half the instructions of a switch in a loop.
struct OpcodeHandler {
  void (*run)(Frame& frame, const uint8_t* pc, U256* top, int64_t gas, const U256* full,
              const U256* last, const uint8_t* code, const OpcodeHandler* handlers);
};

namespace {

// A frame with less gas than this for each byte of its code checks its gas at every instruction.
constexpr size_t kMinGasPerCodeByte = 2;

constexpr int64_t kJumpDestGas = 1;
constexpr int64_t kBaseGas = 2;
constexpr int64_t kVeryLowGas = 3;
constexpr int64_t kJumpGas = 8;
constexpr int64_t kJumpIfGas = 10;

SPILLWAY_ALWAYS_INLINE U256 Word(bool condition) { return {static_cast<uint64_t>(condition)}; }

SPILLWAY_ALWAYS_INLINE bool SignedLess(const U256& a, const U256& b) {
  return a.IsNegative() == b.IsNegative() ? a < b : a.IsNegative();
}

constexpr bool IsBinary(uint8_t opcode) {
  return opcode == kAdd || opcode == kSub || opcode == kShl || opcode == kShr ||
         (opcode >= kLt && opcode <= kXor && opcode != kIsZero);
}

template <uint8_t kOpcode>
SPILLWAY_ALWAYS_INLINE U256 Compute(const U256& a, const U256& b) {
  if constexpr (kOpcode == kAdd) return a + b;
  if constexpr (kOpcode == kSub) return a - b;
  if constexpr (kOpcode == kLt) return Word(a < b);
  if constexpr (kOpcode == kGt) return Word(b < a);
  if constexpr (kOpcode == kSLt) return Word(SignedLess(a, b));
  if constexpr (kOpcode == kSGt) return Word(SignedLess(b, a));
  if constexpr (kOpcode == kEq) return Word(a == b);
  if constexpr (kOpcode == kAnd) return a & b;
  if constexpr (kOpcode == kOr) return a | b;
  if constexpr (kOpcode == kXor) return a ^ b;
  if constexpr (kOpcode == kShl) return b << a.Saturated();
  if constexpr (kOpcode == kShr) return b >> a.Saturated();
}

constexpr bool IsPush(uint8_t opcode) { return opcode > kPush0 && opcode < kDup1; }

constexpr bool MayCall(uint8_t opcode) {
  return opcode == kPush0 + 2 || opcode == kJump || opcode == kJumpI || opcode == kMLoad ||
         opcode == kMStore || opcode == kCallDataLoad;
}

// Whether instructions.cc has it.
constexpr bool IsInTable(uint8_t opcode) {
  return !IsBinary(opcode) && !MayCall(opcode) && (opcode < kPush0 || opcode >= kLog0) &&
         opcode != kIsZero && opcode != kNot && opcode != kPop && opcode != kPc && opcode != kGas &&
         opcode != kJumpDest;
}

// The array of make<opcode>(). The long run of undefined opcodes shares the entry of INVALID.
template <class Make, size_t... kOpcodes>
constexpr auto MakeOpcodeTable(Make make, std::index_sequence<kOpcodes...> /*opcodes*/) {
  return std::array{
      make.template
      operator()<(kOpcodes > kLog0 + 4 && kOpcodes < kCreate ? size_t{kInvalid} : kOpcodes)>()...};
}

template <class Make>
constexpr auto MakeOpcodeTable(Make make) {
  return MakeOpcodeTable(make, std::make_index_sequence<256>());
}

// The big-endian number in kSize bytes of code. Reads nothing past them.
template <int kSize>
SPILLWAY_ALWAYS_INLINE U256 Immediate(const uint8_t* bytes) {
  constexpr int kWholeLimbs = kSize / 8;
  constexpr int kRest = kSize % 8;
  U256 value = {};
  for (int i = 0; i < kWholeLimbs; ++i) {
    value.limb[i] = crypto::ByteSwap(Load(bytes + kSize - 8 * (i + 1)));
  }
  if constexpr (kRest != 0) {
    uint64_t top = 0;
    for (int i = 0; i < kRest; ++i) top = top << 8 | crypto::Opaque<uint64_t>(bytes[i]);
    value.limb[kWholeLimbs] = top;
  }
  return value;
}

// Pointers that are constant while a frame runs.
struct Bounds {
  SPILLWAY_ALWAYS_INLINE static Bounds FromFrame(const Frame& frame) {
    return {frame.stack, frame.stack + kStackLimit - 1, frame.code.bytes().data()};
  }

  const U256* full;  // the top of a full stack
  const U256* last;  // the top of a stack of one
  const uint8_t* code;
};

// An operation returns false if the frame ends, which is an exceptional halt unless it has set the
// outcome. Unless kSlowPath, it also returns false, with no effect but on these fields, rather than
// call a function.
template <bool kSlowPath>
struct Interpreter {
  template <uint8_t kOpcode>
  SPILLWAY_ALWAYS_INLINE bool Execute() {
    ++pc;
    if constexpr (IsInTable(kOpcode)) return ExecuteFromTable(kInstructions[kOpcode]);
    if constexpr (IsPush(kOpcode)) return PushImmediate<kOpcode - kPush0>();
    if constexpr (kOpcode >= kDup1 && kOpcode < kSwap1) return Dup<kOpcode - kDup1 + 1>();
    if constexpr (kOpcode >= kSwap1 && kOpcode < kLog0) return Swap<kOpcode - kSwap1 + 1>();
    if constexpr (IsBinary(kOpcode))
      return HasStackItems(2) && Replace<2>(Compute<kOpcode>(top[0], top[1]));
    if constexpr (kOpcode == kIsZero) return HasStackItems(1) && Replace<1>(Word(top->IsZero()));
    if constexpr (kOpcode == kNot) return HasStackItems(1) && Replace<1>(~*top);
    if constexpr (kOpcode == kCallDataLoad) return HasStackItems(1) && CallDataLoad();
    if constexpr (kOpcode == kPop) return HasStackItems(1) && Drop(1, kBaseGas);
    if constexpr (kOpcode == kMLoad)
      return HasStackItems(1) && ExpandMemoryForWord() && Replace<1>(Load<U256>(GetWordPointer()));
    if constexpr (kOpcode == kMStore) return HasStackItems(2) && ExpandMemoryForWord() && MStore();
    if constexpr (kOpcode == kJump) return HasStackItems(1) && Drop(1, kJumpGas) && JumpTo(top[-1]);
    if constexpr (kOpcode == kJumpI) {
      return HasStackItems(2) && Drop(2, kJumpIfGas) && (top[-1].IsZero() || JumpTo(top[-2]));
    }
    if constexpr (kOpcode == kPc)
      return Push(kBaseGas, {static_cast<uint64_t>(pc - 1 - bounds.code)});
    if constexpr (kOpcode == kGas) return Push(kBaseGas, {static_cast<uint64_t>(gas - kBaseGas)});
    if constexpr (kOpcode == kJumpDest) return Drop(0, kJumpDestGas);
    if constexpr (kOpcode == kPush0) return Push(kBaseGas, {});
  }

  SPILLWAY_ALWAYS_INLINE bool HasStackItems(int count) const {
    if (count <= 2) return count == 1 ? top <= bounds.last : top < bounds.last;
    return top + count - 1 <= bounds.last;
  }

  SPILLWAY_ALWAYS_INLINE bool Drop(int count, int64_t cost) {
    gas -= cost;
    top += count;
    return true;
  }

  SPILLWAY_ALWAYS_INLINE bool Push(int64_t cost, const U256& value) {
    if (top == bounds.full) return false;
    top[-1] = value;
    return Drop(-1, cost);
  }

  template <int kCount>
  SPILLWAY_ALWAYS_INLINE bool Replace(const U256& value) {
    top[kCount - 1] = value;
    return Drop(kCount - 1, kVeryLowGas);
  }

  template <int kSize>
  SPILLWAY_ALWAYS_INLINE bool PushImmediate() {
    if (top == bounds.full) return false;
    const U256 value = Immediate<kSize>(pc);
    pc += kSize;
    // Compilers push nearly every destination just before its jump, in two bytes.
    if constexpr (kSize == 2) {
      if (*pc == kJumpI) {
        ++pc;
        return HasStackItems(1) && Drop(1, kVeryLowGas + kJumpIfGas) &&
               (top[-1].IsZero() || JumpTo(value));
      }
      if (*pc == kJump) return Drop(0, kVeryLowGas + kJumpGas) && JumpTo(value);
    }
    return Push(kVeryLowGas, value);
  }

  template <int kDepth>
  SPILLWAY_ALWAYS_INLINE bool Dup() {
    return HasStackItems(kDepth) && Push(kVeryLowGas, top[kDepth - 1]);
  }

  template <int kDepth>
  SPILLWAY_ALWAYS_INLINE bool Swap() {
    if (!HasStackItems(kDepth + 1)) return false;
    for (int i = 0; i < 4; ++i) std::swap(top[0].limb[i], top[kDepth].limb[i]);
    return Drop(0, kVeryLowGas);
  }

  // Also runs the JUMPDEST.
  SPILLWAY_ALWAYS_INLINE bool JumpTo(const U256& destination) {
    const uint64_t offset = destination.limb[0];
    gas -= kJumpDestGas;
    if (gas < 0 || !destination.FitsLimb() || offset >= frame.code.bytes().size()) return false;
    pc = bounds.code + offset + 1;
    return frame.code.IsKnownDestination(offset) ||
           (kSlowPath && frame.code.FindDestination(offset));
  }

  // Charges for the memory under the word that the top of the stack points to.
  SPILLWAY_ALWAYS_INLINE bool ExpandMemoryForWord() {
    if (!top->FitsLimb()) return false;
    const uint64_t end = top->limb[0] + sizeof(U256);
    if (end < top->limb[0]) return false;
    if (end <= frame.memory.size()) return true;
    if (!kSlowPath) return false;
    frame.gas = gas;
    const bool paid = frame.Expand(end);
    gas = frame.gas;
    return paid;
  }

  SPILLWAY_ALWAYS_INLINE uint8_t* GetWordPointer() const {
    return frame.memory.end() - top->limb[0] - sizeof(U256);
  }

  SPILLWAY_ALWAYS_INLINE bool MStore() {
    Store(GetWordPointer(), top[1]);
    return Drop(2, kVeryLowGas);
  }

  SPILLWAY_ALWAYS_INLINE bool CallDataLoad() {
    const Mirrored part = frame.message.input.Clamp(top->Saturated(), sizeof(U256));
    if (part.size == sizeof(U256)) return Replace<1>(Load<U256>(part.end - sizeof(U256)));
    if (!kSlowPath || gas < 0) return false;
    Replace<1>({});
    std::copy_backward(part.end - part.size, part.end, reinterpret_cast<uint8_t*>(top + 1));
    return true;
  }

  SPILLWAY_ALWAYS_INLINE bool ExecuteFromTable(const Instruction& instruction) {
    U256* const stack = top;
    const int net_pop_count = instruction.inputs - instruction.outputs;
    frame.gas = gas - instruction.gas;
    if ((instruction.inputs > 0 && !HasStackItems(instruction.inputs)) ||
        (net_pop_count < 0 && top == bounds.full) || frame.gas < 0 ||
        !instruction.run(frame, stack)) {
      return false;
    }
    top += net_pop_count;
    gas = frame.gas;
    return true;
  }

  Frame& frame;
  const uint8_t* pc;
  U256* top;  // the stack grows down
  int64_t gas;
  Bounds bounds;
};

#ifndef __clang__
// Without full optimization GCC cannot see that nothing keeps the address of `next`.
#pragma GCC diagnostic ignored "-Wmaybe-musttail-local-addr"
#endif

// A function that calls another must first save registers. So the fast-path handler calls nothing,
// and defers uncommon cases to the slow-path handler.
template <uint8_t kOpcode, bool kSlowPath>
[[gnu::noinline]] void Handle(Frame& frame, const uint8_t* pc, U256* top, int64_t gas,
                              const U256* full, const U256* last, const uint8_t* code,
                              const OpcodeHandler* handlers) {
  Interpreter<kSlowPath> next = {frame, pc, top, gas, {full, last, code}};
  if (next.template Execute<kOpcode>()) [[likely]] {
    if constexpr (kSlowPath) {  // cheaper to find again than to keep across a call
      next.bounds = Bounds::FromFrame(frame);
      handlers = frame.handlers;
    }
    [[clang::musttail]] return handlers[*next.pc].run(frame, next.pc, next.top, next.gas,
                                                      next.bounds.full, next.bounds.last,
                                                      next.bounds.code, handlers);
  }
  if constexpr (!kSlowPath && MayCall(kOpcode)) {
    [[clang::musttail]] return Handle<kOpcode, true>(frame, pc, top, gas, full, last, code,
                                                     handlers);
  }
}

constexpr auto kHandlers = MakeOpcodeTable(
    []<uint8_t kOpcode> { return OpcodeHandler{Handle<kOpcode, IsInTable(kOpcode)>}; });

void CheckGasAndDispatch(Frame& frame, const uint8_t* pc, U256* top, int64_t gas, const U256* full,
                         const U256* last, const uint8_t* code, const OpcodeHandler* handlers) {
  if (gas < 0) return;
  [[clang::musttail]] return kHandlers[*pc].run(frame, pc, top, gas, full, last, code, handlers);
}

constexpr auto kGasCheckingHandlers =
    MakeOpcodeTable([]<uint8_t kOpcode> { return OpcodeHandler{CheckGasAndDispatch}; });

}  // namespace

Outcome Interpret(Frame& frame) {
  const Bounds bounds = Bounds::FromFrame(frame);
  frame.outcome = {};
  frame.handlers = std::cmp_less(frame.gas, kMinGasPerCodeByte * frame.code.bytes().size())
                       ? kGasCheckingHandlers.data()
                       : kHandlers.data();
  frame.handlers[*bounds.code].run(frame, bounds.code, frame.stack + kStackLimit, frame.gas,
                                   bounds.full, bounds.last, bounds.code, frame.handlers);
  return frame.outcome;
}

}  // namespace spillway::validator
