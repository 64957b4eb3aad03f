#include "zkvm/crypto/ecdsa.h"

#include "zkvm/crypto/products.h"

namespace spillway::crypto {
namespace {

struct Secp256k1 {
  static constexpr U256 kPrime =
      U256::FromHex("fffffffffffffffffffffffffffffffffffffffffffffffffffffffefffffc2f");
  using Field = Fp<kPrime>;
  using Scalar = Fp<kSecp256k1Order>;
  static constexpr Field kA = {};
  static constexpr Field kB = Field::Small(7);
  static constexpr Field kBeta =
      Field::FromHex("7ae96a2b657c07106e64479eac3434e99cf0497512f58995c1396c28719501ee");
  static constexpr U256 kU = U256::FromHex("3086d221a7d46bcde86c90e49284eb15");
  static constexpr U256 kV = U256::FromHex("e4437ed6010e88286f547fa90abfe4c3");
  static constexpr Field kGenerator[] = {
      Field::FromHex("79be667ef9dcbbac55a06295ce870b07029bfcdb2dce28d959f2815b16f81798"),
      Field::FromHex("483ada7726a3c4655da4fbfc0e1108a8fd17b448a68554199c47d08ffb10d4b8")};
};

struct P256 {
  static constexpr U256 kPrime =
      U256::FromHex("ffffffff00000001000000000000000000000000ffffffffffffffffffffffff");
  static constexpr U256 kOrder =
      U256::FromHex("ffffffff00000000ffffffffffffffffbce6faada7179e84f3b9cac2fc632551");
  using Field = Fp<kPrime>;
  using Scalar = Fp<kOrder>;
  static constexpr Field kA = Field::Small(-3);
  static constexpr Field kB =
      Field::FromHex("5ac635d8aa3a93e7b3ebbd55769886bc651d06b0cc53b0f63bce3c3e27d2604b");
  static constexpr Field kGenerator[] = {
      Field::FromHex("6b17d1f2e12c4247f8bce6e563a440f277037d812deb33a0f4a13945d898c296"),
      Field::FromHex("4fe342e2fe1a7f9b8ee7eb4a7c0f9e162bce33576b315ececbb6406837bf51f5")};
};

template <class Curve>
bool InRange(const U256& r, const U256& s) {
  const U256& order = Curve::Scalar::kModulus;
  return !r.IsZero() && !s.IsZero() && r < order && s < order;
}

// a * generator + b * point
template <class Curve>
Point<Curve> Combine(const U256& a, const U256& b, const Point<Curve>& point) {
  static const FixedBase<Curve> generator({Curve::kGenerator[0], Curve::kGenerator[1]});
  const Product<Curve> product(b, point);
  return SumOfProducts<Curve>([&](Point<Curve>& sum, unsigned bit) {
    generator.AddDigits(sum, a, bit);
    product.AddDigits(sum, bit);
  });
}

template <class Curve>
bool Verify(const U256& hash, const U256& r, const U256& s, const PublicKey& key) {
  using Field = typename Curve::Field;
  using Scalar = typename Curve::Scalar;
  if (!InRange<Curve>(r, s) || key.x >= Curve::kPrime || key.y >= Curve::kPrime) return false;
  const auto point = Point<Curve>::Checked(Field{key.x}, Field{key.y});
  if (!point || point->IsInfinity()) return false;
  const Scalar inverse = Scalar{s}.Inverse();
  const Point<Curve> nonce =
      Combine((Scalar::Reduce(hash) * inverse).value, (Scalar{r} * inverse).value, *point);
  return !nonce.IsInfinity() && Scalar::Reduce(nonce.x.value).value == r;
}

}  // namespace

std::optional<PublicKey> RecoverSecp256k1(const U256& hash, const U256& r, const U256& s,
                                          bool odd_y) {
  using Field = Secp256k1::Field;
  using Scalar = Secp256k1::Scalar;
  if (!InRange<Secp256k1>(r, s)) return std::nullopt;
  const std::optional<Field> y = Point<Secp256k1>::EvaluateCurveEquation({r}).SquareRoot();
  if (!y) return std::nullopt;
  const Point<Secp256k1> nonce = {{r}, y->IsOdd() == odd_y ? *y : -*y};
  const Scalar inverse = Scalar{r}.Inverse();
  const Point<Secp256k1> key =
      Combine((-Scalar::Reduce(hash) * inverse).value, (Scalar{s} * inverse).value, nonce);
  if (key.IsInfinity()) return std::nullopt;
  return PublicKey{key.x.value, key.y.value};
}

bool VerifySecp256k1(const U256& hash, const U256& r, const U256& s, const PublicKey& key) {
  return Verify<Secp256k1>(hash, r, s, key);
}

bool VerifyP256(const U256& hash, const U256& r, const U256& s, const PublicKey& key) {
  return Verify<P256>(hash, r, s, key);
}

}  // namespace spillway::crypto
