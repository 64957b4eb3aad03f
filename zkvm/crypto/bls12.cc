// The group operations and the pairing of EIP-2537, and the KZG check of EIP-4844.
#include "zkvm/crypto/bls12.h"

#include <optional>
#include <span>
#include <vector>

#include "zkvm/crypto/products.h"
#include "zkvm/sdk/include/zkvm_accelerators.h"

namespace spillway::crypto {
namespace {

using Field1 = Bls12::Field1;
using Field2 = Bls12::Field2;
using G1 = Point<Bls12::G1>;
using G2 = Point<Bls12::G2>;
using Gt = Fp12<Bls12>;

constexpr G1 kGenerator1 = {Field1::FromHex("17f1d3a73197d7942695638c4fa9ac0fc3688c4f9774b905"
                                            "a14e3a3f171bac586c55e83ff97a1aeffb3af00adb22c6bb"),
                            Field1::FromHex("08b3f481e3aaa0f1a09e30ed741d8ae4fcf5e095d5d00af6"
                                            "00db18cb2c04b3edd03cc744a2888ae40caa232946c5e7e1")};
constexpr G2 kGenerator2 = {Field2::FromHex("024aa2b2f08f0a91260805272dc51051c6e47ad4fa403b02"
                                            "b4510b647ae3d1770bac0326a805bbefd48056c8c121bdb8",
                                            "13e02b6052719f607dacd3a088274f65596bd0d09920b61a"
                                            "b5da61bbdc7f5049334cf11213945d57e5ac7d055d042b7e"),
                            Field2::FromHex("0ce5d527727d6e118cc9cdc6da2e351aadfd9baa8cbdd3a7"
                                            "6d429a695160d12c923ac9cc3baca289e193548608b82801",
                                            "0606c4a02ea734cc32acd2b02bc28b99cb3e287e85a763af"
                                            "267492ab572e99ab3f370d275cec1da1aaa9075ff05f79be")};
// The secret of Ethereum's KZG ceremony, times kGenerator2.
constexpr G2 kTau = {Field2::FromHex("185cbfee53492714734429b7b38608e23926c911cceceac9"
                                     "a36851477ba4c60b087041de621000edc98edada20c1def2",
                                     "15bfd7dd8cdeb128843bc287230af38926187075cbfbefa8"
                                     "1009a2ce615ac53d2914e5870cb452d2afaaab24f3499f72"),
                     Field2::FromHex("014353bdb96b626dd7d5ee8599d1fca2131569490e28de18"
                                     "e82451a496a9c9794ce26d105941f383ee689bfbbb832a99",
                                     "1666c54b0a32529503432fcae0181b4bef79de09fc63671f"
                                     "da5ed1ba9bfa07899495346f3d7ac9cd23048ef30d0a154f")};

// Scott's tests: these endomorphisms have these eigenvalues in the subgroups alone.
bool InSubgroup(const G1& p) {
  return G1{Bls12::G1::kBeta * p.x, p.y} == -Bls12::TimesX(Bls12::TimesX(p));
}
bool InSubgroup(const G2& q) { return Psi<Bls12>(q) == Bls12::TimesX(q); }

template <class Group>
std::optional<Group> DecodeInSubgroup(const uint8_t* bytes) {
  const std::optional<Group> point = Group::Decode(bytes);
  return point && InSubgroup(*point) ? point : std::nullopt;
}

// The three top bits say: compressed, infinity, and y is the larger root.
std::optional<G1> Decompress(zkvm_bytes_48 bytes) {
  const int flags = bytes.data[0] >> 5;
  bytes.data[0] &= 0x1f;
  const std::optional<Field1> x = Field1::Decode(bytes.data);
  if (!x) return std::nullopt;
  if (flags == 0b110 && x->IsZero()) return G1{};
  if (flags >> 1 != 0b10) return std::nullopt;
  const std::optional<Field1> y = G1::EvaluateCurveEquation(*x).SquareRoot();
  if (!y) return std::nullopt;
  const G1 point = {*x, (y->value > kBls12Prime >> 1) == (flags == 0b101) ? *y : -*y};
  return InSubgroup(point) ? std::optional(point) : std::nullopt;
}

// Raises to 3 (p^4 - p^2 + 1) / r = (x - 1)^2 (x + p) (x^2 + p^2 - 1) + 3. That x is negative only
// inverts the loop's value.
bool IsOne(MillerLoop<Bls12>& loop) {
  const auto to_x = [](const Gt& g) { return g.CyclotomicPower(Bls12::kMinusX).Conjugate(); };
  loop.Run({Bls12::kMinusX});
  const Gt f = loop.Finish();
  const Gt a = to_x(f) * f.Conjugate();
  const Gt b = to_x(a) * a.Conjugate();
  const Gt c = to_x(b) * b.Frobenius();
  return to_x(to_x(c)) * c.Frobenius(2) * c.Conjugate() * f.CyclotomicSquare() * f == Gt::One();
}

template <class Group>
zkvm_status Add(const uint8_t* first, const uint8_t* second, uint8_t* result) {
  const std::optional<Group> p = Group::Decode(first);
  const std::optional<Group> q = Group::Decode(second);
  if (!p || !q) return ZKVM_EFAIL;
  (*p + *q).Encode(result);
  return ZKVM_EOK;
}

template <class Curve, class Pair>
zkvm_status MultiScalar(std::span<const Pair> pairs, uint8_t* result) {
  std::vector<Product<Curve>> terms;
  terms.reserve(pairs.size());
  for (const Pair& pair : pairs) {
    const auto point = DecodeInSubgroup<Point<Curve>>(pair.point.data);
    if (!point) return ZKVM_EFAIL;
    terms.emplace_back(U256::FromBigEndian(pair.scalar.data), *point);
  }
  SumOfProducts<Curve>([&](Point<Curve>& sum, unsigned bit) {
    for (const Product<Curve>& term : terms) term.AddDigits(sum, bit);
  }).Encode(result);
  return ZKVM_EOK;
}

}  // namespace

extern "C" {

zkvm_status zkvm_bls12_g1_add(const zkvm_bls12_381_g1_point* p1, const zkvm_bls12_381_g1_point* p2,
                              zkvm_bls12_381_g1_point* result) {
  return Add<G1>(p1->data, p2->data, result->data);
}

zkvm_status zkvm_bls12_g2_add(const zkvm_bls12_381_g2_point* p1, const zkvm_bls12_381_g2_point* p2,
                              zkvm_bls12_381_g2_point* result) {
  return Add<G2>(p1->data, p2->data, result->data);
}

zkvm_status zkvm_bls12_g1_msm(const zkvm_bls12_381_g1_msm_pair* pairs, size_t num_pairs,
                              zkvm_bls12_381_g1_point* result) {
  return MultiScalar<Bls12::G1>(std::span(pairs, num_pairs), result->data);
}

zkvm_status zkvm_bls12_g2_msm(const zkvm_bls12_381_g2_msm_pair* pairs, size_t num_pairs,
                              zkvm_bls12_381_g2_point* result) {
  return MultiScalar<Bls12::G2>(std::span(pairs, num_pairs), result->data);
}

zkvm_status zkvm_bls12_pairing(const zkvm_bls12_381_pairing_pair* pairs, size_t num_pairs,
                               bool* verified) {
  MillerLoop<Bls12> loop;
  for (const zkvm_bls12_381_pairing_pair& pair : std::span(pairs, num_pairs)) {
    const std::optional<G1> p = DecodeInSubgroup<G1>(pair.g1.data);
    const std::optional<G2> q = DecodeInSubgroup<G2>(pair.g2.data);
    if (!p || !q) return ZKVM_EFAIL;
    loop.AddPair(*p, *q);
  }
  *verified = IsOne(loop);
  return ZKVM_EOK;
}

// (tau - z) proof = commitment - y, with z moved to the side where arithmetic is cheap.
zkvm_status zkvm_kzg_point_eval(const zkvm_kzg_commitment* commitment,
                                const zkvm_kzg_field_element* z, const zkvm_kzg_field_element* y,
                                const zkvm_kzg_proof* proof, bool* verified) {
  const auto point = Fp<kBls12Order>::Decode(z->data);
  const auto value = Fp<kBls12Order>::Decode(y->data);
  const std::optional<G1> polynomial = Decompress(*commitment);
  const std::optional<G1> quotient = Decompress(*proof);
  if (!point || !value || !polynomial || !quotient) return ZKVM_EFAIL;
  MillerLoop<Bls12> loop;
  loop.AddPair(*quotient, kTau);
  loop.AddPair(value->value * kGenerator1 - point->value * *quotient - *polynomial, kGenerator2);
  *verified = IsOne(loop);
  return ZKVM_EOK;
}

}  // extern "C"
}  // namespace spillway::crypto
