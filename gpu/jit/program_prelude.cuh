// What generated kernels are written in. NVRTC alone compiles this file.
#ifndef SPILLWAY_GPU_JIT_PROGRAM_PRELUDE_CUH_
#define SPILLWAY_GPU_JIT_PROGRAM_PRELUDE_CUH_

#include "field/extension.h"
#include "spillway/field.h"

namespace spillway {

__device__ __forceinline__ Fp Load(uint64_t column, uint32_t row) {
  return Fp::FromCanonical(__ldg(reinterpret_cast<const uint64_t*>(column) + row));
}

// A cell of `size` bytes. The loads are predicated, because branches triple the time to compile.
__device__ __forceinline__ Fp Load(uint64_t column, uint32_t row, uint32_t size) {
  uint64_t cell;
  asm("{ .reg .pred p; mov.u64 %0, 0;"
      "setp.eq.u32 p, %2, 1; @p ld.global.nc.u8 %0, [%1];"
      "setp.eq.u32 p, %2, 2; @p ld.global.nc.u16 %0, [%1];"
      "setp.eq.u32 p, %2, 4; @p ld.global.nc.u32 %0, [%1];"
      "setp.eq.u32 p, %2, 8; @p ld.global.nc.u64 %0, [%1]; }"
      : "=&l"(cell)
      : "l"(column + uint64_t{row} * size), "r"(size));
  return Fp::FromCanonical(cell);
}

__device__ __forceinline__ void Store(uint64_t column, uint32_t row, Fp value) {
  __stcg(reinterpret_cast<uint64_t*>(column) + row, value.value());
}

__device__ __forceinline__ void AddTo(uint64_t column, uint32_t row, Fp value) {
  const Fp old = Fp::FromCanonical(__ldcg(reinterpret_cast<const uint64_t*>(column) + row));
  Store(column, row, old + value);
}

// These are long, so each is compiled once however often a program calls it.
__device__ __noinline__ inline Fp3 Multiply(Fp3 a, Fp3 b) { return a * b; }
__device__ __noinline__ inline Fp3 AdjugateOf(Fp3 value) { return Adjugate(value); }
__device__ __noinline__ inline Fp Invert(Fp value) { return Inverse(value); }

}  // namespace spillway

#endif  // SPILLWAY_GPU_JIT_PROGRAM_PRELUDE_CUH_
