// An instruction charges as much of its gas as possible before it reads the state: a node that ran
// out of gas there has not put the account in its witness.
#include "ethereum/evm/instructions.h"

#include <algorithm>
#include <utility>

#include "ethereum/evm/arithmetic.h"
#include "ethereum/primitives/opcodes.h"

namespace spillway::validator {
namespace {

// EIP-2929. The table holds the warm cost, and these are on top of it.
constexpr int64_t kWarmGas = 100;
constexpr int64_t kColdAccountGas = 2600 - kWarmGas;
constexpr int64_t kColdSlotGas = 2100 - kWarmGas;

constexpr int64_t kStorageSetGas = 20000;
constexpr int64_t kStorageResetGas = 2900;
constexpr int64_t kStorageClearRefund = 4800;
constexpr int64_t kCallValueGas = 9000;
constexpr int64_t kCallStipend = 2300;
constexpr int64_t kNewAccountGas = 25000;
constexpr int64_t kSelfDestructGas = 5000;
constexpr int64_t kExpByteGas = 50;
constexpr int64_t kCopyWordGas = 3;
constexpr int64_t kHashWordGas = 6;
constexpr int64_t kInitCodeWordGas = 2;
constexpr int64_t kLogGas = 375;  // and as much for each topic
constexpr int64_t kLogByteGas = 8;

U256 Word(const Address& address) { return address.Resize<4>(); }
const Header& GetHeader(const Frame& frame) { return frame.evm->block().header; }

// Pays for a range of memory, and for each word of it.
bool ChargeRange(Frame& frame, const U256& offset, const U256& size, int64_t word_gas) {
  return frame.ExpandMemory(offset, size) &&
         frame.Charge(word_gas * static_cast<int64_t>(CountWords(size.limb[0])));
}

Mirrored Range(const Frame& frame, const U256& offset, const U256& size) {
  return frame.memory.Read(offset.limb[0], size.limb[0]);
}

// Warms an account without loading it. Returns null if the gas runs out.
Account* Access(Frame& frame, const U256& address) {
  Account& account = frame.evm->state().Find(ToAddress(address));
  return !frame.evm->Warm(account) || frame.Charge(kColdAccountGas) ? &account : nullptr;
}

// EIP-150: all but a 64th.
int64_t GetForwardableGas(const Frame& frame) { return frame.gas - frame.gas / 64; }

template <U256 (*kCompute)(const U256&, const U256&)>
bool Binary(Frame& /*frame*/, U256* stack) {
  stack[1] = kCompute(stack[0], stack[1]);
  return true;
}

template <auto kRead>
bool Getter(Frame& frame, U256* stack) {
  stack[-1] = kRead(frame);
  return true;
}

bool AddMod(Frame& /*frame*/, U256* stack) {
  stack[2] = MulAddMod(stack[0], {1}, stack[1], stack[2]);
  return true;
}

bool MulMod(Frame& /*frame*/, U256* stack) {
  stack[2] = MulAddMod(stack[0], stack[1], kZeroWord, stack[2]);
  return true;
}

bool Power(Frame& frame, U256* stack) {
  if (!frame.Charge(kExpByteGas * ((stack[1].BitWidth() + 7) / 8))) return false;
  return Binary<Exp>(frame, stack);
}

// EIP-7939
bool CountLeadingZeros(Frame& frame, U256* stack) {
  stack[0] = {uint64_t{256} - stack[0].BitWidth()};
  return frame.evm->rules() >= Rules::kOsaka;
}

bool HashRange(Frame& frame, U256* stack) {
  if (!ChargeRange(frame, stack[0], stack[1], kHashWordGas)) return false;
  stack[1] = frame.evm->HashMemory(Range(frame, stack[0], stack[1]));
  return true;
}

template <auto kRead>
bool AccountGetter(Frame& frame, U256* stack) {
  Account* const account = Access(frame, stack[0]);
  if (account == nullptr) return false;
  State& state = frame.evm->state();
  stack[0] = kRead(state, state.Load(*account));
  return true;
}

// The copies take a destination, a source offset and a size. Beyond its end, a source reads as 0.

void WritePadded(Frame& frame, const U256* arguments, Mirrored source) {
  const uint64_t size = arguments[2].limb[0];
  source = source.Clamp(arguments[1].Saturated(), size);
  frame.memory.Write(arguments[0].limb[0], source);
  frame.memory.Zero(arguments[0].limb[0] + source.size, size - source.size);
}

void WriteCode(Frame& frame, const U256* arguments, Bytes code) {
  const uint64_t size = arguments[2].limb[0];
  if (size == 0) return;
  code = code.subspan(std::min<uint64_t>(arguments[1].Saturated(), code.size()));
  code = code.first(std::min<uint64_t>(size, code.size()));
  Mirrored::FromBytes(code, frame.memory.Span(arguments[0].limb[0], code.size()));
  frame.memory.Zero(arguments[0].limb[0] + code.size(), size - code.size());
}

bool CallDataCopy(Frame& frame, U256* stack) {
  if (!ChargeRange(frame, stack[0], stack[2], kCopyWordGas)) return false;
  WritePadded(frame, stack, frame.message.input);
  return true;
}

bool ReturnDataCopy(Frame& frame, U256* stack) {
  if (!ChargeRange(frame, stack[0], stack[2], kCopyWordGas)) return false;
  const uint64_t offset = stack[1].Saturated();
  const size_t available = frame.return_data.size;
  if (offset > available || stack[2].limb[0] > available - offset) return false;
  WritePadded(frame, stack, frame.return_data);
  return true;
}

bool CodeCopy(Frame& frame, U256* stack) {
  if (!ChargeRange(frame, stack[0], stack[2], kCopyWordGas)) return false;
  WriteCode(frame, stack, frame.code.bytes());
  return true;
}

bool ExtCodeCopy(Frame& frame, U256* stack) {
  if (!ChargeRange(frame, stack[1], stack[3], kCopyWordGas)) return false;
  Account* const account = Access(frame, stack[0]);
  if (account == nullptr) return false;
  State& state = frame.evm->state();
  if (!stack[3].IsZero()) WriteCode(frame, stack + 1, state.GetCode(state.Load(*account)).bytes());
  return true;
}

// EIP-5656
bool MCopy(Frame& frame, U256* stack) {
  if (!frame.ExpandMemory(stack[1], stack[2]) ||
      !ChargeRange(frame, stack[0], stack[2], kCopyWordGas)) {
    return false;
  }
  frame.memory.Write(stack[0].limb[0], Range(frame, stack[1], stack[2]));
  return true;
}

bool MStore8(Frame& frame, U256* stack) {
  if (!frame.ExpandMemory(stack[0], {1})) return false;
  frame.memory.Span(stack[0].limb[0], 1)[0] = static_cast<uint8_t>(stack[1].limb[0]);
  return true;
}

bool BlockHash(Frame& frame, U256* stack) {
  stack[0] = ToWord(frame.evm->block().ancestors.GetBlockHash(stack[0].Saturated()));
  return true;
}

bool BlobHash(Frame& frame, U256* stack) {
  const std::span<const Hash> hashes = frame.evm->transaction().blob_hashes;
  stack[0] = stack[0].Saturated() < hashes.size() ? ToWord(hashes[stack[0].limb[0]]) : U256{};
  return true;
}

bool SLoad(Frame& frame, U256* stack) {
  State& state = frame.evm->state();
  Account& account = *frame.message.recipient;
  Slot& slot = state.FindSlot(account, stack[0]);
  if (state.Warm(slot) && !frame.Charge(kColdSlotGas)) return false;
  state.LoadSlot(account, stack[0], slot);
  stack[0] = slot.value;
  return true;
}

// EIP-2200, with the prices of EIP-2929 and the refunds of EIP-3529.
bool SStore(Frame& frame, U256* stack) {
  if (frame.message.is_static || frame.gas <= kCallStipend) return false;
  State& state = frame.evm->state();
  Account& account = *frame.message.recipient;
  Slot& slot = state.FindSlot(account, stack[0]);
  int64_t cost = state.Warm(slot) ? kWarmGas + kColdSlotGas : 0;
  state.LoadSlot(account, stack[0], slot);

  const U256& value = stack[1];
  if (value == slot.value) return frame.Charge(cost + kWarmGas);
  const U256& original = state.GetOriginalValue(slot);
  const int64_t first_write_gas = original.IsZero() ? kStorageSetGas : kStorageResetGas;
  cost += original == slot.value ? first_write_gas : kWarmGas;
  if (!original.IsZero() && value.IsZero()) state.AddRefund(kStorageClearRefund);
  if (!original.IsZero() && slot.value.IsZero()) state.AddRefund(-kStorageClearRefund);
  if (original == value) state.AddRefund(first_write_gas - kWarmGas);
  state.SetStorage(account, slot, value);
  return frame.Charge(cost);
}

// EIP-1153
bool TLoad(Frame& frame, U256* stack) {
  State& state = frame.evm->state();
  stack[0] = state.GetTransientValue(state.FindSlot(*frame.message.recipient, stack[0]));
  return true;
}

bool TStore(Frame& frame, U256* stack) {
  if (frame.message.is_static) return false;
  State& state = frame.evm->state();
  state.SetTransient(state.FindSlot(*frame.message.recipient, stack[0]), stack[1]);
  return true;
}

bool EmitLog(Frame& frame, const U256* stack, size_t topic_count) {
  if (frame.message.is_static || !frame.ExpandMemory(stack[0], stack[1])) return false;
  const Mirrored data = Range(frame, stack[0], stack[1]);
  if (!frame.Charge(kLogByteGas * static_cast<int64_t>(data.size))) return false;
  Arena& arena = frame.evm->arena();
  U256* const topics = arena.New<U256>(topic_count);
  std::copy_n(stack + 2, topic_count, topics);
  frame.evm->state().AddLog({frame.message.recipient,
                             {topics, topic_count},
                             data.CopyTo({arena.New<uint8_t>(data.size), data.size})});
  return true;
}

template <Opcode kOpcode>
bool Create(Frame& frame, U256* stack) {
  constexpr bool kSalted = kOpcode == kCreate2;
  const U256 value = stack[0];
  if (frame.message.is_static || stack[2].Saturated() > kMaxInitCodeSize ||
      !ChargeRange(frame, stack[1], stack[2], kInitCodeWordGas + (kSalted ? kHashWordGas : 0))) {
    return false;
  }
  Evm& evm = *frame.evm;
  Account& creator = *frame.message.recipient;
  U256& result = stack[kSalted ? 3 : 2];
  frame.return_data = {};
  if (frame.message.depth == kMaxCallDepth || creator.balance < value ||
      creator.nonce == UINT64_MAX) {
    result = {};
    return true;
  }

  const Mirrored source = Range(frame, stack[1], stack[2]);
  const Bytes init_code = source.CopyTo(Code::Allocate(source.size, evm.arena()));
  Account& contract =
      evm.state().Load(kSalted ? ComputeCreate2Address(creator.address, stack[3], init_code)
                               : ComputeCreateAddress(creator.address, creator.nonce));
  evm.state().SetNonce(creator, creator.nonce + 1);
  evm.Warm(contract);
  const int64_t gas = GetForwardableGas(frame);
  const Outcome outcome = evm.Create({.caller = &creator,
                                      .recipient = &contract,
                                      .value = value,
                                      .gas = gas,
                                      .depth = frame.message.depth + 1},
                                     init_code);
  frame.gas += outcome.gas_left - gas;
  frame.return_data = outcome.output;
  result = outcome.success ? Word(contract.address) : U256{};
  return true;
}

template <Opcode kOpcode>
bool Call(Frame& frame, U256* stack) {
  constexpr bool kTakesValue = kOpcode == kCall || kOpcode == kCallCode;
  constexpr bool kEntersTarget = kOpcode == kCall || kOpcode == kStaticCall;
  const U256& value = kTakesValue ? stack[2] : kZeroWord;
  const bool pays = !value.IsZero();
  U256* const input = stack + (kTakesValue ? 3 : 2);
  U256* const output = input + 2;
  if (kOpcode == kCall && pays && frame.message.is_static) return false;
  if (!frame.ExpandMemory(input[0], input[1]) || !frame.ExpandMemory(output[0], output[1]))
    return false;
  Account* const target = Access(frame, stack[1]);
  if (target == nullptr || (pays && !frame.Charge(kCallValueGas))) return false;

  Evm& evm = *frame.evm;
  if (kOpcode == kCall && pays && evm.state().Load(*target).IsEmpty() &&
      !frame.Charge(kNewAccountGas)) {
    return false;
  }
  if (!evm.IsPrecompile(target->address)) {
    Account* const delegate = evm.FindDelegate(evm.state().Load(*target));
    if (delegate != nullptr &&
        !frame.Charge(kWarmGas + (evm.Warm(*delegate) ? kColdAccountGas : 0))) {
      return false;
    }
  }

  const auto gas =
      static_cast<int64_t>(std::min<uint64_t>(stack[0].Saturated(), GetForwardableGas(frame)));
  const Message& current = frame.message;
  const Message message = {
      .caller = kOpcode == kDelegateCall ? current.caller : current.recipient,
      .recipient = kEntersTarget ? target : current.recipient,
      .value = kOpcode == kDelegateCall ? current.value : value,
      .input = Range(frame, input[0], input[1]),
      .gas = gas + (pays ? kCallStipend : 0),
      .depth = current.depth + 1,
      .is_static = kOpcode == kStaticCall || current.is_static,
  };
  const Outcome outcome = current.depth == kMaxCallDepth || current.recipient->balance < value
                              ? Outcome{.success = false, .gas_left = message.gas}
                              : evm.Call(message, *target, kEntersTarget);
  frame.gas += outcome.gas_left - gas;
  frame.return_data = outcome.output;
  frame.memory.Write(output[0].limb[0], outcome.output.Clamp(0, output[1].limb[0]));
  output[1] = {static_cast<uint64_t>(outcome.success)};
  return true;
}

bool Stop(Frame& frame, U256* /*stack*/) {
  frame.outcome = {.success = true, .gas_left = frame.gas};
  return false;
}

template <bool kSuccess>
bool Return(Frame& frame, U256* stack) {
  if (frame.ExpandMemory(stack[0], stack[1])) {
    frame.outcome = {kSuccess, frame.gas, Range(frame, stack[0], stack[1])};
  }
  return false;
}

bool SelfDestruct(Frame& frame, U256* stack) {
  State& state = frame.evm->state();
  Account& account = *frame.message.recipient;
  Account& beneficiary = state.Find(ToAddress(stack[0]));
  const int64_t access_gas = frame.evm->Warm(beneficiary) ? kWarmGas + kColdAccountGas : 0;
  if (frame.message.is_static || !frame.Charge(access_gas)) return false;
  const U256 balance = account.balance;
  if (state.Load(beneficiary).IsEmpty() && !balance.IsZero() && !frame.Charge(kNewAccountGas))
    return false;
  state.Transfer(account, beneficiary, balance);
  state.SelfDestruct(account);
  return Stop(frame, stack);
}

class InstructionTable {
 public:
  consteval InstructionTable() {
    table_.fill({.run = [](Frame& /*frame*/, U256* /*stack*/) { return false; }});
    AddArithmetic();
    AddGetters();
    AddEffects();
  }

  constexpr const std::array<Instruction, 256>& table() const { return table_; }

 private:
  constexpr void Add(int opcode, int64_t gas, int inputs, int outputs,
                     decltype(Instruction::run) run) {
    table_[opcode] = {run, static_cast<uint16_t>(gas), static_cast<int8_t>(inputs),
                      static_cast<int8_t>(outputs)};
  }

  template <class Read>
  constexpr void AddGetter(Opcode opcode, Read /*read*/, int64_t gas = 2) {
    Add(opcode, gas, 0, 1, Getter<Read{}>);
  }

  template <class Read>
  constexpr void AddAccountGetter(Opcode opcode, Read /*read*/) {
    Add(opcode, kWarmGas, 1, 1, AccountGetter<Read{}>);
  }

  template <int kTopics>
  constexpr void AddLog() {
    Add(kLog0 + kTopics, kLogGas * (1 + kTopics), 2 + kTopics, 0,
        [](Frame& frame, U256* stack) { return EmitLog(frame, stack, kTopics); });
    if constexpr (kTopics > 0) AddLog<kTopics - 1>();
  }

  constexpr void AddArithmetic() {
    Add(kMul, 5, 2, 1, Binary<Mul>);
    Add(kDiv, 5, 2, 1, Binary<Div>);
    Add(kSDiv, 5, 2, 1, Binary<SDiv>);
    Add(kMod, 5, 2, 1, Binary<Mod>);
    Add(kSMod, 5, 2, 1, Binary<SMod>);
    Add(kAddMod, 8, 3, 1, AddMod);
    Add(kMulMod, 8, 3, 1, MulMod);
    Add(kExp, 10, 2, 1, Power);
    Add(kSignExtend, 5, 2, 1, Binary<SignExtend>);
    Add(kByte, 3, 2, 1, Binary<Byte>);
    Add(kSar, 3, 2, 1, Binary<Sar>);
    Add(kClz, 5, 1, 1, CountLeadingZeros);
    Add(kKeccak256, 30, 2, 1, HashRange);
  }

  constexpr void AddGetters() {
    AddGetter(kAddress, [](Frame& f) { return Word(f.message.recipient->address); });
    AddGetter(kOrigin, [](Frame& f) { return Word(f.evm->transaction().origin); });
    AddGetter(kCaller, [](Frame& f) { return Word(f.message.caller->address); });
    AddGetter(kCallValue, [](Frame& f) { return f.message.value; });
    AddGetter(kCallDataSize, [](Frame& f) { return U256{f.message.input.size}; });
    AddGetter(kCodeSize, [](Frame& f) { return U256{f.code.bytes().size()}; });
    AddGetter(kGasPrice, [](Frame& f) { return f.evm->transaction().gas_price; });
    AddGetter(kReturnDataSize, [](Frame& f) { return U256{f.return_data.size}; });
    AddGetter(kCoinbase, [](Frame& f) { return Word(GetHeader(f).coinbase); });
    AddGetter(kTimestamp, [](Frame& f) { return U256{GetHeader(f).timestamp}; });
    AddGetter(kNumber, [](Frame& f) { return U256{GetHeader(f).number}; });
    AddGetter(kPrevRandao, [](Frame& f) { return ToWord(GetHeader(f).prev_randao); });
    AddGetter(kGasLimit, [](Frame& f) { return U256{GetHeader(f).gas_limit}; });
    AddGetter(kChainId, [](Frame& f) { return U256{f.evm->block().chain.id}; });
    AddGetter(kSelfBalance, [](Frame& f) { return f.message.recipient->balance; }, 5);
    AddGetter(kBaseFee, [](Frame& f) { return GetHeader(f).base_fee; });
    AddGetter(kBlobBaseFee, [](Frame& f) { return f.evm->block().blob_base_fee; });
    AddGetter(kMSize, [](Frame& f) { return U256{f.memory.size()}; });
    AddAccountGetter(kBalance, [](State& /*state*/, Account& account) { return account.balance; });
    AddAccountGetter(kExtCodeSize, [](State& state, Account& account) {
      return U256{state.GetCode(account).bytes().size()};
    });
    AddAccountGetter(kExtCodeHash, [](State& /*state*/, Account& account) {
      return account.IsEmpty() ? U256{} : ToWord(account.code_hash);
    });
    Add(kBlockHash, 20, 1, 1, BlockHash);
    Add(kBlobHash, 3, 1, 1, BlobHash);
    Add(kSLoad, kWarmGas, 1, 1, SLoad);
    Add(kTLoad, kWarmGas, 1, 1, TLoad);
  }

  constexpr void AddEffects() {
    Add(kCallDataCopy, 3, 3, 0, CallDataCopy);
    Add(kCodeCopy, 3, 3, 0, CodeCopy);
    Add(kExtCodeCopy, kWarmGas, 4, 0, ExtCodeCopy);
    Add(kReturnDataCopy, 3, 3, 0, ReturnDataCopy);
    Add(kMCopy, 3, 3, 0, MCopy);
    Add(kMStore8, 3, 2, 0, MStore8);
    Add(kSStore, 0, 2, 0, SStore);
    Add(kTStore, kWarmGas, 2, 0, TStore);
    AddLog<4>();
    Add(kCreate, 32000, 3, 1, Create<kCreate>);
    Add(kCreate2, 32000, 4, 1, Create<kCreate2>);
    Add(kCall, kWarmGas, 7, 1, Call<kCall>);
    Add(kCallCode, kWarmGas, 7, 1, Call<kCallCode>);
    Add(kDelegateCall, kWarmGas, 6, 1, Call<kDelegateCall>);
    Add(kStaticCall, kWarmGas, 6, 1, Call<kStaticCall>);
    Add(kStop, 0, 0, 0, Stop);
    Add(kReturn, 0, 2, 0, Return<true>);
    Add(kRevert, 0, 2, 0, Return<false>);
    Add(kSelfDestruct, kSelfDestructGas, 1, 0, SelfDestruct);
  }

  std::array<Instruction, 256> table_ = {};
};

}  // namespace

constinit const std::array<Instruction, 256> kInstructions = InstructionTable().table();

}  // namespace spillway::validator
