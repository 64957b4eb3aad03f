#include "zkvm/executor/calls.h"

#include <algorithm>
#include <cstring>
#include <string>

#include "absl/strings/str_format.h"
#include "spillway/keccak.h"
#include "spillway/zkvm.h"
#include "util/status_macros.h"
#include "zkvm/sdk/include/spillway_calls.h"

namespace spillway::machine {
namespace {

template <class... Values>
absl::Status MakeTrapError(const absl::FormatSpec<Values...>& format, const Values&... values) {
  return absl::FailedPreconditionError(absl::StrFormat(format, values...));
}

// Records an access to each word of a buffer, and calls visit(transfer) for it.
template <class Visit>
void ForEachWord(Memory& memory, const Step& step, uint32_t address, uint32_t size,
                 const Visit& visit) {
  for (const uint32_t end = address + size; address != end;) {
    Transfer transfer = {.step = step,
                         .address = address,
                         .count = std::min(end - address, 8 - address % 8),
                         .word = memory.Touch(address, step.time)};
    visit(transfer);
    address += transfer.count;
  }
}

}  // namespace

absl::StatusOr<uint32_t> Calls::Execute(const Step& step, Log& log) {
  switch (registers_[kA7]) {
    case guest::kExit:
    case guest::kExitGroup:
      return ExecuteExit(step, log);
    case guest::kRead:
    case guest::kWrite:
    case guest::kHint:
      return ExecuteStream(step, log);
    case guest::kKeccak:
      return ExecuteKeccak(step, log);
    case guest::kMultiplyAdd256:
      return ExecuteMultiplyAdd<4>(step, log);
    case guest::kMultiplyAdd384:
      return ExecuteMultiplyAdd<6>(step, log);
    case guest::kCurveAdd256:
    case guest::kCurveDouble256:
      return ExecuteCurve<4>(step, log);
    case guest::kCurveAdd384:
    case guest::kCurveDouble384:
      return ExecuteCurve<6>(step, log);
    default:
      return MakeTrapError("unknown ecall number %d in a7", registers_[kA7]);
  }
}

template <int kArguments>
CallStep<kArguments> Calls::BeginCall(const Step& step) {
  CallStep<kArguments> call = {step, static_cast<uint32_t>(registers_[kA7])};
  call.step.gaps[0] = registers_.Touch(kA7, step.time);
  for (int i = 0; i < kArguments; ++i) {
    call.arguments[i] = registers_[kA0 + i];
    call.gaps[i] = registers_.Touch(kA0 + i, step.time);
  }
  return call;
}

absl::StatusOr<uint32_t> Calls::ExecuteExit(const Step& step, Log& log) {
  if (registers_[kA0] != 0) {
    return MakeTrapError("exited with status %d, expected 0",
                         static_cast<int64_t>(registers_[kA0]));
  }
  log.Add<ExitTable>(BeginCall<1>(step));
  exited_ = true;
  return 1;
}

absl::StatusOr<uint32_t> Calls::ExecuteStream(const Step& step, Log& log) {
  StreamStep record = {BeginCall<3>(step), registers_[kStreams]};
  record.call.step.gaps[1] = registers_.Touch(kStreams, step.time);
  const auto [descriptor, buffer, size] = record.call.arguments;
  uint64_t count = size;
  absl::Status status;
  if (record.call.number == guest::kHint) {
    status = ExecuteHint(record.call, log);
  } else if (record.call.number == guest::kRead) {
    if (descriptor != 0)
      return MakeTrapError("read from descriptor %d, expected 0 (input)", descriptor);
    count = std::min<uint64_t>(size, input_.size());
    status = ReadInput(step, buffer, input_.first(count), log);
    input_ = input_.subspan(count);
    if (count < size) registers_[kStreams] |= kHalfBase;
  } else if (descriptor == 1) {
    status = WriteOutput(step, buffer, size, log);
    registers_[kStreams] += size;
  } else if (descriptor != 2) {
    return MakeTrapError("write of %d bytes to descriptor %d, expected 1 (output) or 2 (log)", size,
                         descriptor);
  } else if (size >= kHalfBase) {
    return MakeTrapError("write of %d bytes to the log; the limit is %d", size, kHalfOnes);
  } else if (guest_log_ && memory_.Contains(buffer, size)) {  // no proof would notice a bad buffer
    pending_log_ = memory_.Peek(buffer, size);
    ContinueTransfer(log);
  }
  if (!status.ok()) return status;
  registers_[kA0] = record.count = count;
  log.Add<StreamTable>(record);
  return 1;
}

absl::Status Calls::ReadInput(const Step& step, uint64_t buffer, std::span<const uint8_t> bytes,
                              Log& log) {
  RETURN_IF_ERROR(memory_.Check(buffer, bytes.size(), /*writes=*/true));
  pending_step_ = step;
  pending_address_ = buffer;
  pending_input_ = bytes;
  ContinueTransfer(log);
  return absl::OkStatus();
}

void Calls::ContinueTransfer(Log& log) {
  constexpr size_t kChunkBytes = 64 << 10;
  if (!pending_log_.empty()) {
    const std::string_view chunk = pending_log_.substr(0, kChunkBytes);
    pending_log_.remove_prefix(chunk.size());
    return guest_log_(chunk);
  }
  // A chunk ends on a word boundary, since a call may touch each word only once.
  const size_t size = std::min(pending_input_.size(), kChunkBytes - pending_address_ % 8);
  ForEachWord(memory_, pending_step_, pending_address_, size, [&](Transfer& transfer) {
    uint64_t& word = memory_[transfer.address];
    std::memcpy(reinterpret_cast<uint8_t*>(&word) + transfer.address % 8,
                &pending_input_[transfer.address - pending_address_], transfer.count);
    transfer.after = word;
    log.Add<InputTable>(transfer);
  });
  pending_address_ += size;
  pending_input_ = pending_input_.subspan(size);
}

absl::Status Calls::WriteOutput(const Step& step, uint64_t buffer, uint64_t size, Log& log) {
  RETURN_IF_ERROR(memory_.Check(buffer, size, /*writes=*/false));
  if (output_.size() + size > zkvm::kMaxOutputBytes) {
    return MakeTrapError("output of %d bytes exceeds the limit of %d MiB", output_.size() + size,
                         zkvm::kMaxOutputBytes >> 20);
  }
  ForEachWord(memory_, step, buffer, size, [&](Transfer& transfer) {
    transfer.position = output_.size();
    output_.append_range(memory_.Peek(transfer.address, transfer.count));
    log.Add<OutputTable>(transfer);
  });
  return absl::OkStatus();
}

// The proof does not constrain a hint's operands, so invalid ones yield zeros instead of a trap.
// The size is limited, since one call could otherwise log a row for every word of memory.
absl::Status Calls::ExecuteHint(const CallStep<3>& call, Log& log) {
  const auto [kind, buffer, size] = call.arguments;
  if (size > guest::kMaxHintBytes) {
    return MakeTrapError("request for a hint of %d bytes; the limit is %d", size,
                         guest::kMaxHintBytes);
  }
  RETURN_IF_ERROR(memory_.Check(buffer, size, /*writes=*/true));
  const uint64_t x = registers_[kA0 + 3];
  const uint64_t modulus = registers_[kA0 + 4];
  const std::string answer =
      memory_.Contains(x, size) && memory_.Contains(modulus, size)
          ? modular_.ComputeHint(kind, memory_.Peek(x, size), memory_.Peek(modulus, size))
          : std::string(size, '\0');
  return ReadInput(call.step, buffer, {reinterpret_cast<const uint8_t*>(answer.data()), size}, log);
}

template <int kArguments>
absl::Status Calls::TouchOperand(const CallStep<kArguments>& call, int argument,
                                 std::span<WordAccess> words) {
  uint64_t address = call.arguments[argument];
  if (address % 8 != 0) {
    return MakeTrapError("an accelerator's operand at %#x is not aligned to 8 bytes", address);
  }
  RETURN_IF_ERROR(memory_.Check(address, 8 * words.size(), argument == 0));
  const uint32_t time = call.step.time + (argument == 0 ? kArguments : argument) - 1;
  for (WordAccess& word : words) word = memory_.Touch(std::exchange(address, address + 8), time);
  return absl::OkStatus();
}

template <class Record>
absl::Status Calls::TouchOperands(Record& record) {
  absl::Status status;
  for (size_t i = 1; i <= record.operands.size() && status.ok(); ++i) {
    const size_t argument = i % record.operands.size();
    status = TouchOperand(record.call, argument, record.operands[argument]);
  }
  return status;
}

void Calls::Store(uint64_t address, std::span<const uint64_t> words) {
  for (const uint64_t word : words) memory_[std::exchange(address, address + 8)] = word;
}

absl::StatusOr<uint32_t> Calls::ExecuteKeccak(const Step& step, Log& log) {
  KeccakStep record = {BeginCall<2>(step)};
  absl::Status status = TouchOperand(record.call, 1, record.block);
  status.Update(TouchOperand(record.call, 0, record.state));
  if (!status.ok()) return status;
  keccak::State<uint64_t> state = KeccakTable::ComputeInputState(record);
  log.Add<KeccakTable>(record);
  log.Add<PermutationTable>({state, step.time});
  keccak::Permute(state);
  Store(record.call.arguments[0], state);
  return record.call.arguments.size();
}

template <int kWords>
absl::StatusOr<uint32_t> Calls::ExecuteMultiplyAdd(const Step& step, Log& log) {
  MultiplyAddStep<kWords> record = {BeginCall<5>(step)};
  absl::Status status = TouchOperands(record);
  if (status.ok()) status = modular_.Solve(record);
  if (!status.ok()) return status;
  Store(record.call.arguments[0], record.result);
  log.Add<MultiplyAddTable<kWords>>(record);
  return record.call.arguments.size();
}

template <int kWords>
absl::StatusOr<uint32_t> Calls::ExecuteCurve(const Step& step, Log& log) {
  CurveStep<kWords> record = {BeginCall<4>(step)};
  const auto [out, p, q, curve] = record.call.arguments;
  const bool doubles = record.call.number != CurveTable<kWords>::kNumber;
  if (doubles && p != q)
    return MakeTrapError("point doubling has p=%#x and q=%#x, expected equal pointers", p, q);
  absl::Status status = TouchOperands(record);
  if (status.ok()) status = modular_.Solve(record, doubles);
  if (!status.ok()) return status;
  Store(out, record.unknowns[2]);
  Store(out + 8 * kWords, record.unknowns[3]);
  log.Add<CurveTable<kWords>>(record);
  return record.call.arguments.size();
}

}  // namespace spillway::machine
