#include "fallback/recovery/progress_reporter.h"

#include <utility>

#include "absl/strings/str_split.h"

namespace spillway {

ProgressReporter::ProgressReporter(Resources& resources, const ProveOptions& options)
    : resources_(resources),
      options_(options),
      report_(options.report != nullptr ? *options.report : default_report_) {}

double ProgressReporter::seconds() const {
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - start_).count();
}

void ProgressReporter::Add(Step step) {
  resources_.Count([&](Counters& counters) {
    ++(step.strategy == "host" ? counters.host_steps : counters.device_steps);
  });
  report_.steps.push_back(std::move(step));
  if (!options_.on_step) return;
  options_.on_step(report_.steps.back(), static_cast<int>(report_.steps.size()), total_step_count_);
}

void ProgressReporter::RecordRecovery(Site site, const absl::Status& cause, Action action) {
  report_.recoveries.push_back({site, std::string(cause.message()), action, seconds()});
}

void ProgressReporter::QueueLogLines(const std::string& text) {
  for (const absl::string_view line : absl::StrSplit(text, '\n')) lines_.emplace_back(line);
}

void ProgressReporter::Flush() {
  for (const std::string& line : std::exchange(lines_, {})) resources_.options.log(line);
  while (reported_recovery_count_ < report_.recoveries.size()) {
    const Recovery& recovery = report_.recoveries[reported_recovery_count_++];
    resources_.Count(
        [&](Counters& counters) { ++counters.recoveries[static_cast<size_t>(recovery.action)]; });
    resources_.options.log(Describe(recovery));
    if (options_.on_recovery) options_.on_recovery(recovery);
  }
}

}  // namespace spillway
