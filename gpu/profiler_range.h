// An NVTX range that lasts for a scope. It does nothing in a build without CUDA.
#ifndef SPILLWAY_GPU_PROFILER_RANGE_H_
#define SPILLWAY_GPU_PROFILER_RANGE_H_

namespace spillway {

class ProfilerRange {
 public:
  explicit ProfilerRange(const char* name);
  ProfilerRange(const ProfilerRange&) = delete;
  ProfilerRange& operator=(const ProfilerRange&) = delete;
  ~ProfilerRange();
};

}  // namespace spillway

#endif  // SPILLWAY_GPU_PROFILER_RANGE_H_
