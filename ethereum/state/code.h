// EVM bytecode, and where it may jump.
#ifndef SPILLWAY_ETHEREUM_STATE_CODE_H_
#define SPILLWAY_ETHEREUM_STATE_CODE_H_

#include <cstddef>
#include <cstdint>
#include <optional>

#include "ethereum/primitives/arena.h"
#include "ethereum/primitives/input.h"
#include "ethereum/primitives/types.h"

namespace spillway::validator {

inline constexpr size_t kMaxCodeSize = 24576;                 // EIP-170
inline constexpr size_t kMaxInitCodeSize = 2 * kMaxCodeSize;  // EIP-3860

// EIP-7702: the code of an account that runs another's is this, and then the other's address.
inline constexpr uint8_t kDelegationPrefix[] = {0xef, 0x01, 0x00};
inline constexpr size_t kDelegationSize = sizeof(kDelegationPrefix) + kAddressBytes;

// Copies share the results of the jump destination analysis.
class Code {
 public:
  // kCodePadding zeros must follow the bytes.
  static Code* Make(Bytes padded, Arena& arena);
  // Allocates `size` bytes of code, followed by kCodePadding zeros.
  static std::span<uint8_t> Allocate(size_t size, Arena& arena) {
    return {arena.New<uint8_t>(size + kCodePadding), size};
  }

  Bytes bytes() const { return bytes_; }
  std::optional<Address> GetDelegate() const;

  // Whether a JUMPDEST instruction is at `offset`, which must lie in the code.
  bool FindDestination(size_t offset) const;
  // Whether FindDestination has already found a JUMPDEST at `offset`.
  bool IsKnownDestination(size_t offset) const { return known_[offset] != 0; }

 private:
  size_t FindEarliestCoveringPush(size_t offset) const;
  void Scan(size_t begin, size_t last) const;
  bool ScanUpTo(size_t offset, size_t begin) const;

  Bytes bytes_;
  uint8_t* known_;  // a flag for each byte
  // The remaining cost allowed to local scans, in bytes. Zero once all of the code is scanned.
  size_t* scan_budget_;
};

}  // namespace spillway::validator

#endif  // SPILLWAY_ETHEREUM_STATE_CODE_H_
