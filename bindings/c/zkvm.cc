#include "spillway/c/zkvm.h"

#include <cstddef>
#include <cstdint>
#include <string_view>
#include <utility>

#include "bindings/c/boundary.h"
#include "bindings/c/guest_handles.h"
#include "bindings/c/options.h"
#include "spillway/zkvm.h"

struct spillway_guest {
  spillway::zkvm::Guest guest;
};

namespace spillway::c {

zkvm::GuestOptions ConvertGuestOptions(const spillway_guest_options* options) {
  const auto [max_cycles, epoch_log, log, user] = GetOrDefault(options);
  zkvm::GuestOptions result;
  if (max_cycles != 0) result.max_cycles = max_cycles;
  if (epoch_log != 0) result.epoch_log = epoch_log;
  if (log != nullptr) {
    result.log = [log, user](std::string_view text) {
      log(user, reinterpret_cast<const uint8_t*>(text.data()), text.size());
    };
  }
  return result;
}

zkvm::ExecuteOptions ConvertExecuteOptions(const spillway_execute_options* options) {
  const auto [guest, stop, timeout_seconds, memory_limit] = GetOrDefault(options);
  return {ConvertGuestOptions(&guest), ConvertStop(stop), ConvertTimeout(timeout_seconds),
          ConvertLimit(memory_limit)};
}

extern "C" {

spillway_code spillway_guest_load(const uint8_t* elf, size_t size, spillway_guest** guest,
                                  spillway_error* error) {
  return TranslateExceptions(error, [&] {
    spillway_guest*& out = ResetOutput(guest, "guest");
    out = new spillway_guest{ValueOrThrow(zkvm::Guest::Load(MakeSpan(elf, size, "elf")))};
  });
}

void spillway_guest_free(spillway_guest* guest) { delete guest; }

spillway_code spillway_guest_execute(const spillway_guest* guest, const uint8_t* input, size_t size,
                                     const spillway_execute_options* options,
                                     spillway_execution* execution, spillway_error* error) {
  return TranslateExceptions(error, [&] {
    spillway_execution& out = ResetOutput(execution, "execution");
    zkvm::Execution result =
        ValueOrThrow(zkvm::Execute(RequireNonNull(guest, "guest").guest,
                                   MakeSpan(input, size, "input"), ConvertExecuteOptions(options)));
    out = {result.cycles, MakeOwnedBytes(std::move(result.output))};
  });
}

spillway_code spillway_guest_setup(const spillway_prover* prover, const spillway_guest* guest,
                                   const spillway_parameters* parameters, spillway_guest_key** key,
                                   spillway_error* error) {
  return TranslateExceptions(error, [&] {
    spillway_guest_key*& out = ResetOutput(key, "key");
    out = new spillway_guest_key(ValueOrThrow(zkvm::Setup(RequireNonNull(prover, "prover").prover,
                                                          RequireNonNull(guest, "guest").guest,
                                                          ConvertParameters(parameters))));
  });
}

const spillway_verifying_key* spillway_guest_key_get_verifying_key(const spillway_guest_key* key) {
  return key != nullptr ? &key->verifying_key : nullptr;
}

void spillway_guest_key_release_idle_memory(const spillway_guest_key* key) {
  if (key != nullptr) key->key.ReleaseIdleMemory();
}

void spillway_guest_key_free(spillway_guest_key* key) { delete key; }

spillway_code spillway_guest_prove(const spillway_prover* prover, const spillway_guest_key* key,
                                   const uint8_t* input, size_t size,
                                   const spillway_prove_options* options,
                                   const spillway_guest_options* guest_options,
                                   spillway_bytes* proof, spillway_execution* execution,
                                   spillway_error* error) {
  if (execution != nullptr) *execution = {};
  return RunProve(options, proof, error, [&](const ProveOptions& prove_options) {
    spillway_execution& out = RequireNonNull(execution, "execution");
    zkvm::GuestProof result = ValueOrThrow(zkvm::Prove(
        RequireNonNull(prover, "prover").prover, RequireNonNull(key, "key").key,
        MakeSpan(input, size, "input"), prove_options, ConvertGuestOptions(guest_options)));
    out = {result.execution.cycles, MakeOwnedBytes(std::move(result.execution.output))};
    return std::move(result.proof);
  });
}

}  // extern "C"
}  // namespace spillway::c
