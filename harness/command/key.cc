// `spillway key`.
#include "harness/command/keys.h"
#include "harness/command/outputs.h"
#include "harness/command/subcommands.h"

namespace spillway::harness {

absl::Status RunKey(const Request& request) {
  const absl::StatusOr<Outputs> outputs = ResolveOutputs(request);
  if (!outputs.ok()) return outputs.status();
  const WorkloadOrError workload = LoadWorkload(request);
  if (!workload.ok()) return workload.status();
  const absl::StatusOr<VerifyingKey> key =
      DeriveKey(**workload, request.parameters, request.prover.threads);
  if (!key.ok()) return key.status();
  if (absl::Status status = outputs->key->Write(key->Serialize()); !status.ok()) return status;
  return outputs->PrintResult(ToHex(key->digest()));
}

}  // namespace spillway::harness
