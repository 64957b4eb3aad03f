#include "fallback/injection/faults.h"

#include <cstddef>
#include <utility>
#include <variant>

#include "util/status_macros.h"

namespace spillway {
namespace {

bool OnlyMovesData(const Operation& operation) {
  return std::holds_alternative<Upload>(operation) || std::holds_alternative<Clear>(operation) ||
         std::holds_alternative<Compile>(operation);
}

}  // namespace

std::vector<Fault> FaultPlan::Reach(std::optional<Site> site) {
  std::vector<Fault> due;
  const std::lock_guard lock(mutex_);
  for (size_t i = 0; i < faults_.size(); ++i) {
    const Fault& fault = faults_[i];
    if (fault.site != site) continue;
    const uint64_t times = ++reached_[i];
    if (times == fault.nth || (fault.sticky && times > fault.nth)) due.push_back(fault);
  }
  return due;
}

absl::Status FaultyStrategy::Fire(const Fault& fault) {
  ++plan_->fired;
  switch (fault.kind) {
    case FaultKind::kOom:
      return absl::ResourceExhaustedError("out of device memory (injected)");
    case FaultKind::kError:
      return absl::InternalError("a launch failed (injected)");
    case FaultKind::kLost:
      is_permanently_lost_ |= fault.sticky;
      return lost_ = absl::UnavailableError("the device was lost (injected)");
    case FaultKind::kStall:
      return inner().Submit(Callback{[woken = woken_] { woken.wait(); }});
    case FaultKind::kCorrupt:
      corrupts_output_ = true;
  }
  return absl::OkStatus();
}

absl::Status FaultyStrategy::Enter(Site site) {
  absl::Status status;
  for (const Fault& fault : plan_->Reach(site)) {
    if (fault.midway) {
      midway_.push_back(fault);
    } else {
      status.Update(Fire(fault));
    }
  }
  return status;
}

absl::Status FaultyStrategy::FireMidway() {
  absl::Status status;
  for (const Fault& fault : midway_) status.Update(Fire(fault));
  std::erase_if(midway_, [](const Fault& fault) { return !fault.sticky; });
  return status;
}

absl::StatusOr<Buffer> FaultyStrategy::Allocate(uint64_t bytes) {
  RETURN_IF_ERROR(lost_);
  for (const Fault& fault : plan_->Reach(std::nullopt)) RETURN_IF_ERROR(Fire(fault));
  return inner().Allocate(bytes);
}

absl::Status FaultyStrategy::Submit(Operation operation) {
  RETURN_IF_ERROR(lost_);
  if (has_computed_) RETURN_IF_ERROR(FireMidway());
  has_computed_ |= !OnlyMovesData(operation);
  if (!corrupts_output_) return inner().Submit(std::move(operation));
  RETURN_IF_ERROR(inner().Submit(operation));
  return CorruptOutput(operation);
}

// Corrupts the output of an Extend or a Download. Every step ends in one of these operations.
absl::Status FaultyStrategy::CorruptOutput(const Operation& done) {
  if (const auto* const extend = std::get_if<Extend>(&done)) {
    return inner().Submit(Powers{extend->rows.value(), Fp(3), Fp(5), extend->out.data});
  }
  if (const auto* const download = std::get_if<Download>(&done)) {
    for (const Copy& copy : download->copies) {
      for (uint64_t i = 0; i < copy.bytes; i += sizeof(uint64_t))
        static_cast<std::byte*>(copy.to)[i] ^= std::byte{1};
    }
  }
  return absl::OkStatus();
}

absl::Status FaultyStrategy::Finish() {
  midway_.clear();
  has_computed_ = corrupts_output_ = false;
  const absl::Status status = inner().Finish();
  return status.ok() ? lost_ : status;
}

}  // namespace spillway
