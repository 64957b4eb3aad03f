// The zkvm_bn254 functions: alt_bn128 of EIP-196 and EIP-197.
#include <optional>
#include <span>

#include "zkvm/crypto/pairing.h"
#include "zkvm/crypto/primes.h"
#include "zkvm/crypto/products.h"
#include "zkvm/sdk/include/zkvm_accelerators.h"

namespace spillway::crypto {
namespace {

struct Bn254 {
  using Field1 = Fp<kBn254Prime>;
  using Field2 = Fp2<Field1>;

  struct G1 {
    using Field = Field1;
    static constexpr Field kA = {};
    static constexpr Field kB = Field::Small(3);
    static constexpr Field kBeta =
        Field::FromHex("59e26bcea0d48bacd4f263f1acdb5c4f5763473177fffffe");
    static constexpr U256 kU = U256::FromHex("89d3256894d213e3");
    static constexpr U256 kV = U256::FromHex("6f4d8248eeb859fc8211bbeb7d4f1128");
  };

  struct G2 {
    using Field = Field2;
    static constexpr Field kA = {};
    static constexpr Field kB =
        Field2::FromHex("2b149d40ceb8aaae81be18991be06ac3b5b4c5e559dbefa33267e6dc24a138e5",
                        "9713b03af0fed4cd2cafadeed8fdf4a74fa084e52d1852e4a2bd0685c315d2");
  };

  static constexpr uint64_t kX = 4965661367192848881;
  static constexpr bool kDividesByXi = true;
  static constexpr Field2 kXi = Field2::Small(9, 1);
  static constexpr Field2 kFrobenius =
      Field2::FromHex("1284b71c2865a7dfe8b99fdd76e68b605c521e08292f2176d60b35dadcc9e470",
                      "246996f3b4fae7e6a6327cfe12150b8e747992778eeec7e5ca5cf05f80f362ac");
  // kFrobenius squared and cubed.
  static constexpr Field2 kPsi[] = {
      Field2::FromHex("2fb347984f7911f74c0bec3cf559b143b78cc310c2c3330c99e39557176f553d",
                      "16c9e55061ebae204ba4cc8bd75a079432ae2a1d0b7c9dce1665d51c640fcba2"),
      Field2::FromHex("63cf305489af5dcdc5ec698b6e2f9b9dbaae0eda9c95998dc54014671a0135a",
                      "7c03cbcac41049a0704b5a7ec796f2b21807dc98fa25bd282d37f632623b0e3")};
};

using G1 = Point<Bn254::G1>;
using G2 = Point<Bn254::G2>;
using Gt = Fp12<Bn254>;

constexpr U256 kSixX = U256{6} * U256{Bn254::kX};

std::optional<G2> DecodeG2(const uint8_t* bytes) {
  const auto coordinate = [](const uint8_t* imaginary_first) {
    std::optional<Bn254::Field2> value = Bn254::Field2::Decode(imaginary_first);
    if (value) std::swap(value->re, value->im);
    return value;
  };
  const auto q = G2::Checked(coordinate(bytes), coordinate(bytes + Bn254::Field2::kBytes));
  // p = 6 x^2 modulo the group's order, and only there does psi multiply by that.
  if (!q || Psi<Bn254>(*q) != q->Times(kSixX * U256{Bn254::kX})) return std::nullopt;
  return q;
}

// A multiple of (p^4 - p^2 + 1) / r, after Fuentes-Castaneda, Knapp and Rodriguez-Henriquez.
Gt ApplyHardExponent(const Gt& f) {
  const Gt two_x = f.CyclotomicPower(Bn254::kX).CyclotomicSquare();
  const Gt six_x = two_x.CyclotomicSquare() * two_x;
  const Gt six_x2 = six_x.CyclotomicPower(Bn254::kX);
  const Gt a = six_x * six_x2 * six_x2.CyclotomicSquare().CyclotomicPower(Bn254::kX);
  const Gt b = a * two_x.Conjugate();
  return a * six_x2 * f * b.Frobenius() * a.Frobenius(2) * (b * f.Conjugate()).Frobenius(3);
}

}  // namespace

extern "C" {

zkvm_status zkvm_bn254_g1_add(const zkvm_bn254_g1_point* p1, const zkvm_bn254_g1_point* p2,
                              zkvm_bn254_g1_point* result) {
  const std::optional<G1> p = G1::Decode(p1->data);
  const std::optional<G1> q = G1::Decode(p2->data);
  if (!p || !q) return ZKVM_EFAIL;
  (*p + *q).Encode(result->data);
  return ZKVM_EOK;
}

zkvm_status zkvm_bn254_g1_mul(const zkvm_bn254_g1_point* point, const zkvm_bn254_scalar* scalar,
                              zkvm_bn254_g1_point* result) {
  const std::optional<G1> p = G1::Decode(point->data);
  if (!p) return ZKVM_EFAIL;
  (U256::FromBigEndian(scalar->data) * *p).Encode(result->data);
  return ZKVM_EOK;
}

zkvm_status zkvm_bn254_pairing(const zkvm_bn254_pairing_pair* pairs, size_t num_pairs,
                               bool* verified) {
  MillerLoop<Bn254> loop;
  for (const zkvm_bn254_pairing_pair& pair : std::span(pairs, num_pairs)) {
    const std::optional<G1> p = G1::Decode(pair.g1.data);
    const std::optional<G2> q = DecodeG2(pair.g2.data);
    if (!p || !q) return ZKVM_EFAIL;
    loop.AddPair(*p, *q);
  }
  loop.Run(kSixX + U256{2});
  loop.AddToEach([](const G2& q) { return Psi<Bn254>(q); });
  loop.AddToEach([](const G2& q) { return -Psi<Bn254>(Psi<Bn254>(q)); });
  *verified = ApplyHardExponent(loop.Finish()) == Gt::One();
  return ZKVM_EOK;
}

}  // extern "C"
}  // namespace spillway::crypto
