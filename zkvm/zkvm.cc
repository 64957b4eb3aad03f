// The part of spillway/zkvm.h that executes and proves.
#include "spillway/zkvm.h"

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <utility>
#include <vector>

#include "absl/base/thread_annotations.h"
#include "absl/strings/str_cat.h"
#include "absl/synchronization/mutex.h"
#include "util/exceptions.h"
#include "util/status_macros.h"
#include "zkvm/air/machine_air.h"
#include "zkvm/executor/run.h"
#include "zkvm/executor/shard_stream.h"
#include "zkvm/isa/program.h"
#include "zkvm/released/released_keys.h"

namespace spillway::zkvm {

struct GuestData {
  machine::Program program;
};

struct GuestKeyData {
  using Buffers = std::unique_ptr<machine::StreamMemory>;

  // Returns the idle buffers, or null, and keeps `buffers` instead.
  Buffers ExchangeIdleBuffers(Buffers buffers) ABSL_LOCKS_EXCLUDED(mutex) {
    const absl::MutexLock lock(&mutex);
    return std::exchange(idle_buffers, std::move(buffers));
  }

  const Guest guest;
  const machine::TableShapes shapes;
  const ProvingKey key;
  absl::Mutex mutex;
  Buffers idle_buffers ABSL_GUARDED_BY(mutex);
};

namespace {

// Reports an invalid argument through the prove, so that the other ranks learn of it.
class FailingSource : public ShardSource {
 public:
  explicit FailingSource(absl::Status error) : error_(std::move(error)) {}

  absl::StatusOr<std::optional<Shard>> Load(uint64_t /*index*/) override { return error_; }
  const Statement& statement() override { return statement_; }

 private:
  absl::Status error_;
  Statement statement_;
};

absl::StatusOr<machine::RunOptions> MakeRunOptions(std::span<const uint8_t> input,
                                                   const ExecuteOptions& options) {
  const auto& [max_cycles, epoch_log, log] = options.guest;
  if (input.size() > kMaxInputBytes) {
    return absl::InvalidArgumentError(
        absl::StrCat("input has ", input.size(), " bytes; the limit is ", kMaxInputBytes));
  }
  if (max_cycles < 1 || max_cycles > kMaxCycles) {
    return absl::InvalidArgumentError(
        absl::StrCat("max_cycles is ", max_cycles, ", expected 1 to ", kMaxCycles));
  }
  if (epoch_log < 1 || epoch_log > kMaxEpochLog) {
    return absl::InvalidArgumentError(
        absl::StrCat("epoch_log is ", epoch_log, ", expected 1 to ", kMaxEpochLog));
  }
  return machine::RunOptions{.max_cycles = max_cycles,
                             .epoch_log = epoch_log,
                             .guest_log = log,
                             .memory_limit = options.memory_limit.value_or(UINT64_MAX),
                             .interruption = {options.stop, options.deadline}};
}

}  // namespace

absl::StatusOr<Guest> Guest::Load(std::span<const uint8_t> elf) {
  return CatchExceptions([&]() -> absl::StatusOr<Guest> {
    ASSIGN_OR_RETURN(machine::Program program, machine::Program::FromElf(elf));
    return Guest(std::make_shared<const GuestData>(std::move(program)));
  });
}

absl::StatusOr<Execution> Execute(const Guest& guest, std::span<const uint8_t> input,
                                  const ExecuteOptions& options) {
  return CatchExceptions([&]() -> absl::StatusOr<Execution> {
    ASSIGN_OR_RETURN(const machine::RunOptions run_options, MakeRunOptions(input, options));
    return machine::Run(guest.data().program, input, run_options, options.profile);
  });
}

const Guest& GuestKey::guest() const { return data_->guest; }
const VerifyingKey& GuestKey::verifying_key() const { return data_->key.verifying_key(); }
void GuestKey::ReleaseIdleMemory() const { data_->ExchangeIdleBuffers(nullptr); }

absl::StatusOr<GuestKey> Setup(const Prover& prover, const Guest& guest,
                               const Parameters& parameters) {
  return CatchExceptions([&]() -> absl::StatusOr<GuestKey> {
    const machine::MachineAir air(guest.data().program);
    ASSIGN_OR_RETURN(ProvingKey key, prover.Setup(air.air(), parameters));
    return GuestKey(std::make_shared<GuestKeyData>(guest, air.shapes(), std::move(key)));
  });
}

absl::StatusOr<GuestProof> Prove(const Prover& prover, const GuestKey& key,
                                 std::span<const uint8_t> input, const ProveOptions& options,
                                 const GuestOptions& guest_options) {
  return CatchExceptions([&]() -> absl::StatusOr<GuestProof> {
    GuestKeyData& data = key.data();
    absl::StatusOr<machine::RunOptions> run_options = MakeRunOptions(
        input, {guest_options, options.stop, options.deadline, prover.options().host_memory_limit});
    if (!run_options.ok()) {
      FailingSource source(run_options.status());
      return prover.ProveShards(data.key, source, options).status();
    }
    GuestKeyData::Buffers buffers = data.ExchangeIdleBuffers(nullptr);
    if (buffers == nullptr) buffers = std::make_unique<machine::StreamMemory>();
    GuestProof result;
    {
      machine::ShardStream stream(data.guest.data().program, data.shapes, input, *buffers,
                                  *std::move(run_options));
      ASSIGN_OR_RETURN(result.proof, prover.ProveShards(data.key, stream, options));
      result.execution = stream.execution();
    }
    data.ExchangeIdleBuffers(std::move(buffers));
    return result;
  });
}

absl::StatusOr<std::vector<VerifyingKey>> DeriveReleasedKeys(const Prover& prover,
                                                             const Guest& guest,
                                                             const Parameters& parameters) {
  return CatchExceptions(
      [&] { return machine::DeriveReleasedGuestKeys(guest.data().program, parameters, prover); });
}

}  // namespace spillway::zkvm
