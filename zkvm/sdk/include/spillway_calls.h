// The numbers that a guest and the machine agree on. An `ecall` takes its number in a7 and its
// arguments in a0 to a4. docs/machine.md describes each call.
#ifndef SPILLWAY_ZKVM_SDK_INCLUDE_SPILLWAY_CALLS_H_
#define SPILLWAY_ZKVM_SDK_INCLUDE_SPILLWAY_CALLS_H_

#include <cstdint>

namespace spillway::guest {

enum Call : uint16_t {
  // As on Linux. Each but the exits returns its count of bytes in a0.
  kRead = 63,       // 0, buffer, size
  kWrite = 64,      // 1 for the output or 2 for the log, buffer, size
  kExit = 93,       // status
  kExitGroup = 94,  // status

  kHint = 0x100,  // Hint, out, size, x, modulus; returns the size

  // These change no register.
  kKeccak = 0x110,          // state, block
  kMultiplyAdd256 = 0x120,  // out, a, b, c, modulus
  kCurveAdd256 = 0x121,     // out, p, q, curve
  kCurveDouble256 = 0x122,  // out, p, p, curve
  kMultiplyAdd384 = 0x130,
  kCurveAdd384 = 0x131,
  kCurveDouble384 = 0x132,
};

// A larger size traps.
inline constexpr uint64_t kMaxHintBytes = 48;

// What an honest prover writes for kHint. A dishonest one writes anything.
enum Hint : uint8_t {
  kInverse = 0,     // 1 / x, or 0 if there is none
  kSquareRoot = 1,  // x^((modulus + 1) / 4)
  kQuotient = 2,    // x / modulus, rounded down
};

}  // namespace spillway::guest

#endif  // SPILLWAY_ZKVM_SDK_INCLUDE_SPILLWAY_CALLS_H_
