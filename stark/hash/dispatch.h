// The only mapping from a Hash to its implementation. A new enumerator without a case here is a
// compile-time warning (-Wswitch).
#ifndef SPILLWAY_STARK_HASH_DISPATCH_H_
#define SPILLWAY_STARK_HASH_DISPATCH_H_

#include <cstdint>

#include "spillway/verifier.h"
#include "stark/hash/blake3.h"
#include "stark/hash/keccak256.h"

namespace spillway {

// Returns visit.template operator()<Hasher>(), where Hasher implements `hash` over the lane types
// U32 and U64. It is always inlined, so that it is compiled for the caller's instruction set.
template <class U32 = uint32_t, class U64 = uint64_t, class Visitor>
__attribute__((always_inline)) inline auto VisitHasher(Hash hash, const Visitor& visit) {
  switch (hash) {
    case Hash::kBlake3:
      return visit.template operator()<Blake3<U32>>();
    case Hash::kKeccak256:
      break;
  }
  return visit.template operator()<Keccak256<U64>>();
}

}  // namespace spillway

#endif  // SPILLWAY_STARK_HASH_DISPATCH_H_
