// Executes `ecall`: input, output, hints, the accelerators and the exit.
#ifndef SPILLWAY_ZKVM_EXECUTOR_CALLS_H_
#define SPILLWAY_ZKVM_EXECUTOR_CALLS_H_

#include <cstdint>
#include <functional>
#include <span>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "zkvm/air/log.h"
#include "zkvm/executor/modular.h"
#include "zkvm/executor/storage.h"
#include "zkvm/isa/records.h"

namespace spillway::machine {

using GuestLog = std::function<void(std::string_view text)>;

class Calls {
 public:
  // Borrows `registers`, `memory` and `input`. `guest_log` may be empty.
  Calls(Registers& registers, Memory& memory, std::span<const uint8_t> input, GuestLog guest_log)
      : registers_(registers), memory_(memory), input_(input), guest_log_(std::move(guest_log)) {}

  // Returns the call's tick count, or the cause of its trap.
  absl::StatusOr<uint32_t> Execute(const Step& step, Log& log);

  // A long read, or a long write to the log, returns before it has moved all of its bytes, so that
  // the caller can cut a shard or stop. No instruction may run until the rest have been moved.
  bool has_pending_transfer() const { return !pending_input_.empty() || !pending_log_.empty(); }
  void ContinueTransfer(Log& log);

  bool exited() const { return exited_; }
  const std::vector<uint8_t>& output() const { return output_; }

 private:
  template <int kArguments>
  CallStep<kArguments> BeginCall(const Step& step);

  absl::StatusOr<uint32_t> ExecuteExit(const Step& step, Log& log);
  absl::StatusOr<uint32_t> ExecuteStream(const Step& step, Log& log);
  absl::StatusOr<uint32_t> ExecuteKeccak(const Step& step, Log& log);
  template <int kWords>
  absl::StatusOr<uint32_t> ExecuteMultiplyAdd(const Step& step, Log& log);
  template <int kWords>
  absl::StatusOr<uint32_t> ExecuteCurve(const Step& step, Log& log);

  absl::Status ReadInput(const Step& step, uint64_t buffer, std::span<const uint8_t> bytes,
                         Log& log);
  absl::Status WriteOutput(const Step& step, uint64_t buffer, uint64_t size, Log& log);
  absl::Status ExecuteHint(const CallStep<3>& call, Log& log);

  // Touches the words that an argument points to. The result, argument 0, goes last.
  template <int kArguments>
  absl::Status TouchOperand(const CallStep<kArguments>& call, int argument,
                            std::span<WordAccess> words);
  template <class Record>
  absl::Status TouchOperands(Record& record);
  void Store(uint64_t address, std::span<const uint64_t> words);

  Registers& registers_;
  Memory& memory_;
  std::span<const uint8_t> input_;  // the unread part
  GuestLog guest_log_;
  std::vector<uint8_t> output_;
  bool exited_ = false;
  ModularUnit modular_;

  Step pending_step_ = {};
  uint32_t pending_address_ = 0;
  std::span<const uint8_t> pending_input_;
  std::string_view pending_log_;
};

}  // namespace spillway::machine

#endif  // SPILLWAY_ZKVM_EXECUTOR_CALLS_H_
