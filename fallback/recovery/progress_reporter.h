// Publishes the progress of one prove to its Report and callbacks, and to the prover's log and
// counters.

#ifndef SPILLWAY_FALLBACK_RECOVERY_PROGRESS_REPORTER_H_
#define SPILLWAY_FALLBACK_RECOVERY_PROGRESS_REPORTER_H_

#include <chrono>
#include <cstdint>
#include <string>
#include <vector>

#include "fallback/recovery/resources.h"
#include "spillway/options.h"
#include "spillway/report.h"

namespace spillway {

class ProgressReporter {
 public:
  // `options` must outlive this object.
  ProgressReporter(Resources& resources, const ProveOptions& options);

  Report& report() { return report_; }
  double seconds() const;  // since the prove began

  void Expect(int steps) { total_step_count_ += steps; }
  void Add(Step step);

  // Callbacks must not run under a device lock, so these two defer them until Flush.
  void RecordRecovery(Site site, const absl::Status& cause, Action action);
  void QueueLogLines(const std::string& text);
  void Flush();

 private:
  Resources& resources_;
  const ProveOptions& options_;
  Report default_report_;
  Report& report_;
  std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
  int total_step_count_ = 0;
  size_t reported_recovery_count_ = 0;
  std::vector<std::string> lines_;
};

}  // namespace spillway

#endif  // SPILLWAY_FALLBACK_RECOVERY_PROGRESS_REPORTER_H_
