// A block executes a small part of the code that it calls, so code is scanned on demand. A byte is
// known to start an instruction if none of the 32 before it could be a PUSH that covers it, and a
// scan from such a byte finds the same instructions as a scan from the start.
#include "ethereum/state/code.h"

#include <algorithm>

#include "ethereum/primitives/opcodes.h"

namespace spillway::validator {
namespace {

constexpr size_t kMaxImmediate = 32;
// The maximum number of backward steps to find a known instruction start, before one full scan.
constexpr size_t kMaxSteps = 16;
// One such step takes about as long as scanning this many bytes.
constexpr size_t kStepCost = 5;

// The number of bytes that follow `opcode` as its data.
size_t GetImmediateSize(uint8_t opcode) {
  const size_t size = opcode - size_t{kPush0};
  return size <= kMaxImmediate ? size : 0;
}

}  // namespace

Code* Code::Make(Bytes padded, Arena& arena) {
  Code* const code = arena.New<Code>();
  code->bytes_ = padded;
  code->known_ = arena.New<uint8_t>(padded.size());
  code->scan_budget_ = arena.New<size_t>();
  *code->scan_budget_ = padded.size();
  return code;
}

std::optional<Address> Code::GetDelegate() const {
  if (bytes_.size() != kDelegationSize ||
      !std::ranges::equal(bytes_.first(sizeof(kDelegationPrefix)), kDelegationPrefix)) {
    return std::nullopt;
  }
  return Address::FromBigEndian(bytes_.last(kAddressBytes));
}

// The offset of a byte at or before the first that could be a PUSH whose data covers `offset`, or
// `offset` if there is no such PUSH.
SPILLWAY_ALWAYS_INLINE size_t Code::FindEarliestCoveringPush(size_t offset) const {
  if (offset < kMaxImmediate) return 0;
  // At distance d the opcodes from PUSHd to PUSH32 = 0x7f reach. Adding 33 - d sets the top bit of
  // just those, among the bytes where it was clear. A carry from an adjacent byte only adds false
  // candidates.
  static constexpr uint64_t kConstants[] = {0x0807060504030201, 0x100f0e0d0c0b0a09,
                                            0x1817161514131211, 0x201f1e1d1c1b1a19,
                                            0x8080808080808080, 0x0001020304050607};
  const uint64_t* const constants = crypto::Opaque(kConstants);
  const size_t window = offset - kMaxImmediate;
  for (size_t i = 0; i < 4; ++i) {
    const uint64_t word = Load(&bytes_[window + 8 * i]);
    const uint64_t candidates = (word + constants[i]) & ~word & constants[4];
    if (candidates != 0)
      return window + 8 * i + (((candidates & -candidates) >> 7) * constants[5] >> 56);
  }
  return offset;
}

void Code::Scan(size_t begin, size_t last) const {
  for (size_t at = begin; at <= last; at += 1 + GetImmediateSize(bytes_[at])) {
    if (bytes_[at] == kJumpDest) known_[at] = 1;
  }
}

// Scans up to `offset`, from a byte at or before `begin` that starts an instruction for certain.
// Local scans can overlap, so together they may cost only as much as one full scan.
[[gnu::noinline]] bool Code::ScanUpTo(size_t offset, size_t begin) const {
  if (*scan_budget_ == 0) return known_[offset] != 0;
  for (size_t step = 1; step <= kMaxSteps; ++step) {
    const size_t earlier = FindEarliestCoveringPush(begin);
    if (earlier == begin) {
      const size_t cost = offset - begin + kStepCost * step;
      if (cost >= *scan_budget_) break;
      *scan_budget_ -= cost;
      Scan(begin, offset);
      return known_[offset] != 0;
    }
    begin = earlier;
  }
  *scan_budget_ = 0;
  Scan(0, bytes_.size() - 1);
  return known_[offset] != 0;
}

bool Code::FindDestination(size_t offset) const {
  if (bytes_[offset] != kJumpDest) return false;
  const size_t begin = FindEarliestCoveringPush(offset);
  if (begin != offset) return ScanUpTo(offset, begin);
  known_[offset] = 1;
  return true;
}

}  // namespace spillway::validator
