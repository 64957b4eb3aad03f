// The CPU and memory available to this process, which in a container is less than the machine's.
#ifndef SPILLWAY_FALLBACK_SCHEDULING_HOST_LIMITS_H_
#define SPILLWAY_FALLBACK_SCHEDULING_HOST_LIMITS_H_

#include <cstdint>
#include <filesystem>

namespace spillway {

struct HostLimits {
  int threads;            // by CPU affinity and the cgroups' quotas
  uint64_t memory_bytes;  // that can be allocated now without swapping or being killed
};

// Reads /proc and /sys/fs/cgroup under `root`.
HostLimits ReadHostLimits(const std::filesystem::path& root = "/");

}  // namespace spillway

#endif  // SPILLWAY_FALLBACK_SCHEDULING_HOST_LIMITS_H_
