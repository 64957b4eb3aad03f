// The curve BLS12-381.
#ifndef SPILLWAY_ZKVM_CRYPTO_BLS12_H_
#define SPILLWAY_ZKVM_CRYPTO_BLS12_H_

#include <cstdint>

#include "zkvm/crypto/pairing.h"
#include "zkvm/crypto/primes.h"

namespace spillway::crypto {

struct Bls12 {
  using Field1 = Fp<kBls12Prime>;
  using Field2 = Fp2<Field1>;

  static constexpr uint64_t kMinusX = 0xd201000000010000;

  struct G1 {
    using Field = Field1;
    static constexpr Field kA = {};
    static constexpr Field kB = Field::Small(4);
    // The cube root of 1 for which (x, y) -> (beta x, y) multiplies G1 by -x^2.
    static constexpr Field kBeta = Field::FromHex(
        "00000000000000005f19672fdf76ce51ba69c6076a0f77ea"
        "ddb3a93be6f89688de17d813620a00022e01fffffffefffe");
    static constexpr U256 kU = {1};
    static constexpr U256 kV = U256{kMinusX} * U256{kMinusX} - U256{1};
  };

  struct G2 {
    using Field = Field2;
    static constexpr Field kA = {};
    static constexpr Field kB = Field::Small(4, 4);
  };

  static constexpr bool kDividesByXi = false;
  static constexpr Field2 kXi = Field2::Small(1, 1);
  static constexpr Field2 kFrobenius = Field2::FromHex(
      "1904d3bf02bb0667c231beb4202c0d1f0fd603fd3cbd5f4f"
      "7b2443d784bab9c4f67ea53d63e7813d8d0775ed92235fb8",
      "00fc3e2b36c4e03288e9e902231f9fb854a14787b6c7b36f"
      "ec0c8ec971f63c5f282d5ac14d6c7ec22cf78a126ddc4af3");
  // kFrobenius to the powers -2 and -3.
  static constexpr Field2 kPsi[] = {
      Field2::FromHex("0",
                      "1a0111ea397fe699ec02408663d4de85aa0d857d89759ad4"
                      "897d29650fb85f9b409427eb4f49fffd8bfd00000000aaad"),
      Field2::FromHex("135203e60180a68ee2e9c448d77a2cd91c3dedd930b1cf60"
                      "ef396489f61eb45e304466cf3e67fa0af1ee7b04121bdea2",
                      "06af0e0437ff400b6831e36d6bd17ffe48395dabc2d3435e"
                      "77f76e17009241c5ee67992f72ec05f4c81084fbede3cc09")};

  template <class Curve>
  static Point<Curve> TimesX(const Point<Curve>& point) {
    return -point.Times(UInt<1>{kMinusX});
  }
};

}  // namespace spillway::crypto

#endif  // SPILLWAY_ZKVM_CRYPTO_BLS12_H_
