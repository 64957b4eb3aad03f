#include "fallback/scheduling/host_limits.h"

#include <oneapi/tbb/info.h>

#include <algorithm>
#include <cstdint>
#include <fstream>
#include <optional>
#include <string>
#include <system_error>
#include <vector>

#include "absl/strings/str_split.h"
#include "spillway/prover.h"

namespace spillway {
namespace {

using std::filesystem::path;

// Parses the word after `label`, or the first word if `label` is empty. "max" gives nullopt.
std::optional<uint64_t> ReadNumber(const path& file, const std::string& label = "") {
  std::ifstream stream(file);
  for (std::string word; !label.empty() && stream >> word && word != label;) {
  }
  uint64_t number = 0;
  return stream >> number ? std::optional(number) : std::nullopt;
}

void ApplyQuota(std::optional<uint64_t> quota, std::optional<uint64_t> period, HostLimits& limits) {
  if (!quota || period.value_or(0) == 0) return;
  const uint64_t cores = std::max<uint64_t>(*quota / *period + (*quota % *period == 0 ? 0 : 1), 1);
  limits.threads = static_cast<int>(std::min<uint64_t>(limits.threads, cores));
}

// Page cache does not count as used, since the kernel reclaims it before it kills anything. Shared
// memory and tmpfs files are listed as page cache, but cannot be reclaimed without swap.
void ApplyMemory(std::optional<uint64_t> limit, const path& group, const char* anonymous_label,
                 const char* shared_label, HostLimits& limits) {
  constexpr uint64_t kUnlimited = uint64_t{1} << 62;  // cgroup v1 writes about 2^63
  if (!limit || *limit >= kUnlimited) return;
  const uint64_t used = ReadNumber(group / "memory.stat", anonymous_label).value_or(0) +
                        ReadNumber(group / "memory.stat", shared_label).value_or(0);
  limits.memory_bytes = std::min(limits.memory_bytes, *limit - std::min(*limit, used));
}

void ApplyV2Group(const path& group, HostLimits& limits) {
  uint64_t quota = 0;
  uint64_t period = 0;
  if (std::ifstream(group / "cpu.max") >> quota >> period) ApplyQuota(quota, period, limits);
  // Past memory.high, the kernel throttles the process almost to a halt.
  for (const char* const name : {"memory.max", "memory.high"}) {
    ApplyMemory(ReadNumber(group / name), group, "anon", "shmem", limits);
  }
}

// Lists the cgroups from `mount` down to this process's cgroup. `controller` is empty for cgroup
// v2. A container may mount a subtree, which drops a prefix from the listed path.
std::vector<path> ListCgroups(const path& root, const path& mount, const std::string& controller) {
  std::vector<path> groups = {mount};
  std::ifstream memberships(root / "proc/self/cgroup");
  // Each line is "ID:CONTROLLER,...:/PATH".
  for (std::string line; std::getline(memberships, line);) {
    const std::vector<std::string> fields = absl::StrSplit(line, absl::MaxSplits(':', 2));
    if (fields.size() != 3) continue;
    const std::vector<std::string> controllers = absl::StrSplit(fields[1], ',');
    if (!std::ranges::contains(controllers, controller)) continue;
    const std::vector<std::string> names = absl::StrSplit(fields[2], '/', absl::SkipEmpty());
    for (auto first = names.begin(); first != names.end(); ++first) {
      for (auto name = first; name != names.end(); ++name) groups.push_back(groups.back() / *name);
      if (std::error_code error; std::filesystem::is_directory(groups.back(), error)) return groups;
      groups.resize(1);
    }
  }
  return groups;
}

}  // namespace

HostLimits ReadHostLimits(const path& root) {
  const std::optional<uint64_t> kib = ReadNumber(root / "proc/meminfo", "MemAvailable:");
  HostLimits limits = {tbb::info::default_concurrency(),
                       kib.has_value() ? *kib * 1024 : UINT64_MAX};

  const path mount = root / "sys/fs/cgroup";
  for (const path& group : ListCgroups(root, mount, "")) ApplyV2Group(group, limits);
  for (const path& group : ListCgroups(root, mount / "cpu", "cpu")) {
    ApplyQuota(ReadNumber(group / "cpu.cfs_quota_us"), ReadNumber(group / "cpu.cfs_period_us"),
               limits);
  }
  for (const path& group : ListCgroups(root, mount / "memory", "memory")) {
    ApplyMemory(ReadNumber(group / "memory.limit_in_bytes"), group, "total_rss", "total_shmem",
                limits);
  }
  // This covers the ancestors of the mounted cgroup, which a container cannot see.
  ApplyMemory(ReadNumber(mount / "memory/memory.stat", "hierarchical_memory_limit"),
              mount / "memory", "total_rss", "total_shmem", limits);
  return limits;
}

uint64_t AvailableHostBytes() { return ReadHostLimits().memory_bytes; }

}  // namespace spillway
