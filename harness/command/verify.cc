// `spillway verify`.
#include <algorithm>
#include <bit>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <utility>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "harness/command/console.h"
#include "harness/command/keys.h"
#include "harness/command/outputs.h"
#include "harness/command/subcommands.h"
#include "harness/files.h"
#include "harness/stopwatch.h"
#include "harness/workloads/guest_workload.h"

namespace spillway::harness {
namespace {

// What a proof is checked against.
struct VerifierInputs {
  std::optional<VerifyingKey> key;     // from --key
  std::unique_ptr<Workload> workload;  // null for `elf --key` with no FILE
  Statement statement;
};

// Whether `key` is the key of `workload` in this release or an earlier one.
absl::StatusOr<bool> IsKeyOfWorkload(const VerifyingKey& key, Workload& workload,
                                     int thread_count) {
  const absl::StatusOr<VerifyingKey> current_key =
      DeriveKey(workload, key.parameters(), thread_count);
  if (!current_key.ok()) return current_key.status();
  if (current_key->digest() == key.digest()) return true;
  const auto released_keys = DeriveReleasedKeys(workload, key.parameters(), thread_count);
  if (!released_keys.ok()) return released_keys.status();
  return std::ranges::contains(*released_keys, key.digest(), &VerifyingKey::digest);
}

// Takes the omitted parts of a `wide` shape from `key`. For any other workload's key, the result
// is a valid shape whose key differs.
Request CompleteWideShape(Request request, const VerifyingKey& key) {
  WorkloadArguments& workload = request.workload;
  if (workload.kind != WorkloadKind::kWide) return request;
  const KeyShape shape = ReadKeyShape(key);
  workload.width = workload.width.value_or(
      std::clamp<uint64_t>(shape.public_value_count, 1, WideOptions::kMaxWidth));
  workload.log_rows = workload.log_rows.value_or(
      std::min(std::countr_zero(shape.first_table_height), WideOptions::kMaxLogRows));
  return request;
}

// The arguments that determine the key, such as "wide --width 8".
std::string FormatKeyArguments(const WorkloadArguments& workload) {
  std::string text = GetWorkloadName(workload.kind);
  if (workload.elf_path) absl::StrAppend(&text, " ", *workload.elf_path);
  if (workload.log_rows) absl::StrAppend(&text, " --log-rows ", *workload.log_rows);
  if (workload.width) absl::StrAppend(&text, " --width ", *workload.width);
  return text;
}

// Fails with kFailedPrecondition if `key` belongs to another workload, program or shape.
WorkloadOrError LoadWorkloadOfKey(const Request& request, const VerifyingKey& key) {
  WorkloadOrError workload = LoadWorkload(CompleteWideShape(request, key));
  if (!workload.ok()) return workload;
  const absl::StatusOr<bool> matches = IsKeyOfWorkload(key, **workload, request.prover.threads);
  if (!matches.ok()) return matches.status();
  if (*matches) return workload;
  return absl::FailedPreconditionError(absl::StrCat("key mismatch: ", *request.key_path,
                                                    " is not the key of ",
                                                    FormatKeyArguments(request.workload)));
}

absl::StatusOr<VerifierInputs> LoadVerifierInputs(const Request& request) {
  VerifierInputs inputs;
  if (request.key_path) {
    absl::StatusOr<VerifyingKey> key = ReadKey(*request.key_path, *request.key_digest);
    if (!key.ok()) return key.status();
    inputs.key = *std::move(key);
  }
  if (request.workload.kind == WorkloadKind::kElf && !request.workload.elf_path) {
    absl::StatusOr<Statement> statement = LoadElfStatement(request.workload.expected_output_path);
    if (!statement.ok()) return statement.status();
    inputs.statement = *std::move(statement);
    return inputs;
  }
  WorkloadOrError workload =
      inputs.key ? LoadWorkloadOfKey(request, *inputs.key) : LoadWorkload(request);
  if (!workload.ok()) return workload.status();
  inputs.workload = *std::move(workload);
  inputs.statement = inputs.workload->statement();
  return inputs;
}

absl::Status MakeRejection(const Request& request, const absl::Status& cause) {
  if (absl::IsResourceExhausted(cause)) return cause;  // no verdict was reached
  const bool expects_empty_output =
      request.workload.kind == WorkloadKind::kElf && !request.workload.expected_output_path;
  return absl::FailedPreconditionError(absl::StrCat(
      *request.proof_path, ": ", cause.message(),
      expects_empty_output ? " (with no --expect-output, the output must be empty)" : ""));
}

// Returns the seconds that the successful check took. A format 1 proof does not identify its key,
// so without --key this tries the current key and then those of earlier releases.
absl::StatusOr<double> VerifyProof(const Request& request, const VerifierInputs& inputs,
                                   const Parameters& parameters, const Proof& proof) {
  const auto verify_with = [&](const VerifyingKey& key) -> absl::StatusOr<double> {
    const Stopwatch stopwatch;
    const absl::Status status = Verify(key, inputs.statement, proof,
                                       {.min_security_bits = request.parameters.security_bits});
    if (!status.ok()) return MakeRejection(request, status);
    return stopwatch.seconds();
  };
  if (inputs.key) return verify_with(*inputs.key);

  const absl::StatusOr<VerifyingKey> current_key =
      DeriveKey(*inputs.workload, parameters, request.prover.threads);
  if (!current_key.ok()) return current_key.status();
  absl::StatusOr<double> current_result = verify_with(*current_key);
  if (current_result.ok()) return current_result;
  const auto released_keys =
      DeriveReleasedKeys(*inputs.workload, parameters, request.prover.threads);
  if (!released_keys.ok()) return released_keys.status();
  for (const VerifyingKey& key : *released_keys) {
    if (absl::StatusOr<double> result = verify_with(key); result.ok()) return result;
  }
  return current_result;
}

}  // namespace

absl::Status RunVerify(const Request& request) {
  const absl::StatusOr<Outputs> outputs = ResolveOutputs(request);
  if (!outputs.ok()) return outputs.status();
  absl::StatusOr<InputFile> file = InputFile::Open(*request.proof_path, kHeaderBytes);
  if (!file.ok()) return file.status();
  const absl::StatusOr<VerifierInputs> inputs = LoadVerifierInputs(request);
  if (!inputs.ok()) return inputs.status();

  const absl::StatusOr<Parameters> parameters = ReadParameters(file->header());
  if (!parameters.ok()) return MakeRejection(request, parameters.status());
  // Only memory limits the size, so that every proof that `prove` can write is accepted.
  const absl::StatusOr<Proof> proof = (*std::move(file)).ReadAll(/*max_mebibytes=*/std::nullopt);
  if (!proof.ok()) return proof.status();

  const absl::StatusOr<double> seconds = VerifyProof(request, *inputs, *parameters, *proof);
  if (!seconds.ok()) return seconds.status();
  LogLine(absl::StrFormat("%s: valid, checked in %.1f ms", *request.proof_path, 1e3 * *seconds));
  return outputs->PrintResult(inputs->workload ? inputs->workload->result() : "");
}

}  // namespace spillway::harness
