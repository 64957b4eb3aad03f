#include "bindings/c/options.h"

#include <algorithm>
#include <span>
#include <string>
#include <vector>

#include "absl/strings/str_cat.h"
#include "bindings/c/boundary.h"
#include "bindings/c/handles.h"

namespace spillway::c {
namespace {

Ranks ConvertRanks(spillway_ranks c_ranks) {
  Ranks ranks = {c_ranks.rank, std::max(c_ranks.count, 1U)};
  if (c_ranks.all_gather == nullptr) return ranks;
  using Messages = std::vector<Ranks::Bytes>;
  ranks.all_gather = [c_ranks, rank_count = ranks.count](
                         std::span<const uint8_t> local) -> absl::StatusOr<Messages> {
    Messages messages;
    absl::Status status = CatchAsStatus([&] {
      std::vector<spillway_span> spans(rank_count);
      InvokeCallback(c_ranks.all_gather, c_ranks.user, spillway_span{local.data(), local.size()},
                     spans.data());
      for (const auto [data, size] : spans) {
        messages.push_back(CopyArray(data, size, "the data of a rank's message"));
      }
    });
    if (!status.ok()) return status;
    return messages;
  };
  return ranks;
}

ProveOptions ConvertProveOptions(const spillway_prove_options& c_options) {
  ProveOptions options = {.stop = ConvertStop(c_options.stop),
                          .deadline = ConvertTimeout(c_options.timeout_seconds),
                          .ranks = ConvertRanks(c_options.ranks)};
  if (c_options.on_step != nullptr) {
    options.on_step = [c_options](const Step& step, int done_count, int total_count) {
      const std::string site(Name(step.site));
      const spillway_step event = {site.c_str(), step.strategy.c_str(), step.shard,  done_count,
                                   total_count,  step.start_seconds,    step.seconds};
      c_options.on_step(c_options.user, &event);
    };
  }
  if (c_options.on_recovery != nullptr) {
    options.on_recovery = [c_options](const Recovery& recovery) {
      const std::string site(Name(recovery.site));
      const std::string action(Name(recovery.action));
      const spillway_recovery event = {site.c_str(), recovery.cause.c_str(), action.c_str(),
                                       recovery.at_seconds};
      c_options.on_recovery(c_options.user, &event);
    };
  }
  return options;
}

spillway_report ConvertReport(const Report& report) {
  spillway_report c_report = {.recoveries = report.recoveries.size(),
                              .queued_seconds = report.queued_seconds,
                              .self_check_seconds = report.self_check_seconds,
                              .committed_cells = report.committed_cells,
                              .security_bits = report.security_bits,
                              .peak_device_bytes = report.peak_device_bytes,
                              .peak_host_bytes = report.peak_host_bytes,
                              .lent_memory_in_use = report.lent_memory_in_use};
  if (report.device.has_value()) CopyText(*report.device, c_report.device);
  return c_report;
}

}  // namespace

Parameters ConvertParameters(const spillway_parameters* parameters) {
  const auto [hash, blowup, security_bits] = GetOrDefault(parameters);
  Parameters result = {ConvertEnum(hash, {Hash::kBlake3, Hash::kKeccak256}, "hash")};
  if (blowup != 0) result.blowup = blowup;
  if (security_bits != 0) result.security_bits = security_bits;
  return result;
}

std::optional<uint64_t> ConvertLimit(spillway_limit limit) {
  return limit.is_set ? std::optional(limit.bytes) : std::nullopt;
}

std::stop_token ConvertStop(const spillway_stop* stop) {
  return stop != nullptr ? stop->source.get_token() : std::stop_token();
}

std::optional<std::chrono::steady_clock::time_point> ConvertTimeout(double timeout_seconds) {
  if (timeout_seconds == 0) return std::nullopt;
  if (!(timeout_seconds > 0)) {
    ThrowInvalidArgument(absl::StrCat("timeout_seconds is ", timeout_seconds,
                                      "; it must be positive, or 0 for none"));
  }
  constexpr double kMaxSeconds = 1e9;  // so that the clock's nanoseconds do not overflow
  const std::chrono::duration<double> timeout(std::min(timeout_seconds, kMaxSeconds));
  return std::chrono::steady_clock::now() + std::chrono::ceil<std::chrono::nanoseconds>(timeout);
}

spillway_code RunProve(const spillway_prove_options* options, spillway_bytes* proof,
                       spillway_error* error, absl::FunctionRef<Proof(const ProveOptions&)> prove) {
  Report report;
  const spillway_code code = TranslateExceptions(error, [&] {
    spillway_bytes& out = ResetOutput(proof, "proof");
    ProveOptions prove_options = ConvertProveOptions(GetOrDefault(options));
    prove_options.report = &report;
    out = MakeOwnedBytes(prove(prove_options));
  });
  if (options != nullptr && options->report != nullptr) *options->report = ConvertReport(report);
  return code;
}

}  // namespace spillway::c
