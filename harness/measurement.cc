#include "harness/measurement.h"

#include <nlohmann/json.hpp>

#include "absl/strings/str_format.h"

namespace spillway::harness {

std::string FormatReport(const Measurement& measurement) {
  using Json = nlohmann::ordered_json;
  const Report& report = measurement.report;
  Json json = {
      {"prove_seconds", measurement.prove_seconds},
      {"setup_seconds", measurement.setup_seconds},
      {"self_check_seconds", report.self_check_seconds},
      {"committed_cells", report.committed_cells},
      {"cycles", nullptr},
      {"proof_bytes", measurement.proof_bytes},
      {"security_bits", report.security_bits},
      {"peak_device_bytes", report.peak_device_bytes},
      {"peak_host_bytes", report.peak_host_bytes},
      {"device", report.device ? Json(*report.device) : Json(nullptr)},
  };
  for (const auto& [unit, count] : measurement.work) {
    json[unit] = count;
    json[unit + "_per_second"] = count / measurement.prove_seconds;
  }
  json["steps"] = Json::array();
  for (const Step& step : report.steps) {
    json["steps"].push_back({{"site", Name(step.site)},
                             {"shard", step.shard},
                             {"strategy", step.strategy},
                             {"seconds", step.seconds}});
  }
  json["recoveries"] = Json::array();
  for (const Recovery& recovery : report.recoveries) {
    json["recoveries"].push_back({{"site", Name(recovery.site)},
                                  {"cause", recovery.cause},
                                  {"action", Name(recovery.action)}});
  }
  return json.dump(2, ' ', /*ensure_ascii=*/true, Json::error_handler_t::replace) + "\n";
}

std::string FormatSummary(const Measurement& measurement) {
  std::string line = absl::StrFormat("proved in %.3f s: %d bytes, %.1f bits of security",
                                     measurement.prove_seconds, measurement.proof_bytes,
                                     measurement.report.security_bits);
  for (const auto& [unit, count] : measurement.work) {
    absl::StrAppendFormat(&line, ", %d %s at %.0f/s", count, unit,
                          count / measurement.prove_seconds);
  }
  return line;
}

}  // namespace spillway::harness
