// Turns a Program into the source of a kernel, and an Evaluate into that kernel's argument.
#ifndef SPILLWAY_GPU_JIT_PROGRAM_SOURCE_H_
#define SPILLWAY_GPU_JIT_PROGRAM_SOURCE_H_

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "stark/strategy/operations.h"
#include "stark/strategy/program.h"

namespace spillway::gpu {

inline constexpr const char* kProgramKernelName = "EvaluateRows";
inline constexpr uint32_t kProgramThreads = 128;  // per block, with one row per thread

// The kernel's one argument is an array of words. Up to this many are passed by value, so that
// they are operands from the constant bank; more are passed as a device pointer.
inline constexpr uint64_t kMaxArgumentWords = 4000;

std::string GenerateKernelSource(const Program& program);
std::vector<uint64_t> MakeKernelArgument(const Evaluate& evaluate);

struct SourceFile {
  const char* name;
  const char* text;
};

// The headers that kernel sources include, as they were when the library was built.
std::span<const SourceFile> GetKernelHeaders();

}  // namespace spillway::gpu

#endif  // SPILLWAY_GPU_JIT_PROGRAM_SOURCE_H_
