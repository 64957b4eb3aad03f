#include "gpu/profiler_range.h"

#include <nvtx3/nvToolsExt.h>

namespace spillway {

ProfilerRange::ProfilerRange(const char* name) { nvtxRangePushA(name); }
ProfilerRange::~ProfilerRange() { nvtxRangePop(); }

}  // namespace spillway
