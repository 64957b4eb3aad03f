#include "zkvm/crypto/keccak.h"

#include "zkvm/sdk/include/spillway_guest.h"

namespace spillway::crypto {
namespace {

constexpr size_t kLanes = 25;
constexpr size_t kRateLanes = 17;
constexpr size_t kRateBytes = 8 * kRateLanes;

// Unrolled, since a loop or a call of memset would cost twice as much.
template <size_t kBegin, size_t kEnd>
SPILLWAY_ALWAYS_INLINE void Clear(volatile uint64_t* lanes) {
#pragma GCC unroll 25
  for (size_t i = kBegin; i < kEnd; ++i) lanes[i] = 0;
}

// Writes the last block of a message, whose last `size` bytes are at `tail`.
SPILLWAY_ALWAYS_INLINE void Pad(volatile uint64_t* block, const uint8_t* tail, size_t size,
                                size_t message_size) {
  const size_t whole = size / 8;
  const size_t partial_size = size % 8;
  uint64_t partial = 0;
  if (message_size < 8) {
    for (size_t i = partial_size; i-- > 0;) partial = partial << 8 | tail[i];
  } else if (partial_size != 0) {
    partial = Load(tail + size - 8) >> (64 - 8 * partial_size);
  }
  partial |= uint64_t{1} << 8 * partial_size;

  size_t i = 0;
#pragma GCC unroll 16
  for (; i < kRateLanes - 1; ++i) {
    if (i == whole) break;
    block[i] = Load(tail + 8 * i);
  }
  block[kRateLanes - 1] = (whole == kRateLanes - 1 ? partial : 0) | uint64_t{1} << 63;
  if (whole == kRateLanes - 1) return;
  block[whole] = partial;
  if (message_size >= kRateBytes) {
    for (i = whole + 1; i < kRateLanes - 1; ++i) block[i] = 0;
  }
}

}  // namespace

Hash Keccak256(Bytes message) {
  uint64_t state[kLanes];
  Clear<0, kLanes>(state);
  const uint8_t* at = message.data();
  if (message.size() < kRateBytes) {
    Pad(state, at, message.size(), message.size());
    guest::KeccakF(state);
    return Load<Hash>(state);
  }

  uint64_t block[kRateLanes];
  const uint8_t* const end = at + message.size();
  if (reinterpret_cast<uintptr_t>(at) % 8 == 0) {
    for (; at <= end - kRateBytes; at += kRateBytes) {
      guest::KeccakAbsorb(state, reinterpret_cast<const uint64_t*>(at));
    }
  } else {
    for (; at <= end - kRateBytes; at += kRateBytes) {
#pragma GCC unroll 17
      for (size_t i = 0; i < kRateLanes; ++i) block[i] = Opaque(Load(at + 8 * i));
      guest::KeccakAbsorb(state, block);
    }
  }
  Pad(block, at, end - at, message.size());
  guest::KeccakAbsorb(state, block);
  return Load<Hash>(state);
}

}  // namespace spillway::crypto
