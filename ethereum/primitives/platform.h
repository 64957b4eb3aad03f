// The functions that differ between the guest and native builds. guest.cc and native.cc define
// them.
#ifndef SPILLWAY_ETHEREUM_PRIMITIVES_PLATFORM_H_
#define SPILLWAY_ETHEREUM_PRIMITIVES_PLATFORM_H_

#include <cstddef>
#include <string>

namespace spillway::validator {

// The guest logs the cause and exits with 1. The native build unwinds to its caller.
[[noreturn]] void AbortValidation(const std::string& cause);

// Aligned to 8 bytes, or null if there is not enough memory.
void* AllocateZeros(size_t size);
void Release(void* memory);

}  // namespace spillway::validator

#endif  // SPILLWAY_ETHEREUM_PRIMITIVES_PLATFORM_H_
