#include "ethereum/evm/precompiles.h"

#include <algorithm>
#include <array>
#include <vector>

#include "ethereum/primitives/transaction.h"
#include "zkvm/crypto/hashes.h"
#include "zkvm/crypto/primes.h"
#include "zkvm/sdk/include/zkvm_accelerators.h"

namespace spillway::validator {
namespace {

using crypto::U128;
using Output = std::optional<Mirrored>;

struct Call {
  // Takes gas, and returns whether there was enough.
  bool Charge(U128 cost) const {
    if (cost > static_cast<uint64_t>(gas)) return false;
    gas -= static_cast<int64_t>(cost);
    return true;
  }
  bool ChargeByWord(uint64_t base, uint64_t per_word) const {
    return Charge(base + per_word * CountWords(input.size));
  }

  // The input from `offset` on, truncated or extended with zeros.
  void Read(size_t offset, std::span<uint8_t> to) const {
    const Mirrored part = input.Clamp(offset, to.size());
    part.CopyTo(to.first(part.size));
    if (part.size != to.size()) std::ranges::fill(to.subspan(part.size), 0);
  }
  template <class T>
  T Read(size_t offset = 0) const {
    T value;
    Read(offset, {reinterpret_cast<uint8_t*>(&value), sizeof(T)});
    return value;
  }
  U256 ReadWord(size_t offset) const {
    const Mirrored part = input.Clamp(offset, U256::kBytes);
    return part.size == U256::kBytes ? Load<U256>(part.end - part.size)
                                     : ToWord(Read<Hash>(offset));
  }
  // Aligned to 8 bytes. The caller must have charged for the input's length.
  Bytes ReadAll() const { return input.CopyTo(buffers.operands.Get(input.size)); }

  Mirrored ReturnBytes(Bytes bytes) const {
    return Mirrored::FromBytes(bytes, buffers.output.Get(bytes.size()));
  }
  template <class T>
  Mirrored Return(const T& value) const {
    return ReturnBytes({reinterpret_cast<const uint8_t*>(&value), sizeof(T)});
  }
  Mirrored ReturnCopy(Mirrored bytes) const {
    uint8_t* const copy = buffers.output.Get(bytes.size).data();
    return {std::copy_n(bytes.end - bytes.size, bytes.size, copy), bytes.size};
  }
  Mirrored ReturnWord(const U256& word) const {
    return ReturnCopy({reinterpret_cast<const uint8_t*>(&word + 1), sizeof(word)});
  }
  Mirrored ReturnBool(bool condition) const {
    return ReturnWord({static_cast<uint64_t>(condition)});
  }

  Mirrored input;
  Rules rules;
  int64_t& gas;
  PrecompileBuffers& buffers;
};

Output EcRecover(const Call& call) {
  if (!call.Charge(3000)) return std::nullopt;
  const U256 parity = call.ReadWord(32) - U256{27};
  if (parity > U256{1}) return Mirrored();
  const std::optional<Address> signer =
      RecoverAddress(call.ReadWord(0), call.ReadWord(64), call.ReadWord(96), !parity.IsZero());
  return signer ? call.ReturnWord(signer->Resize<4>()) : Mirrored();
}

template <auto kHash, int kBaseGas, int kWordGas>
Output Digest(const Call& call) {
  if (!call.ChargeByWord(kBaseGas, kWordGas)) return std::nullopt;
  zkvm_bytes_32 digest;
  kHash(call.ReadAll().data(), call.input.size, &digest);
  return call.Return(digest);
}

Output Identity(const Call& call) {
  return call.ChargeByWord(15, 3) ? call.ReturnCopy(call.input) : Output();
}

// EIP-2565, or from Osaka on EIP-7883. `head` is the first 32 bytes of the exponent, or all of it.
U128 ComputeModExpGas(uint64_t longest, uint64_t exponent_size, const U256& head, bool is_osaka) {
  const U128 limbs = (longest + 7) / 8;
  const uint64_t tail_size = std::max<uint64_t>(exponent_size, 32) - 32;
  const uint64_t iterations =
      std::max<uint64_t>((is_osaka ? 16 : 8) * tail_size + std::max(head.BitWidth(), 1) - 1, 1);
  if (is_osaka) return std::max<U128>((longest <= 32 ? 16 : 2 * limbs * limbs) * iterations, 500);
  return std::max<U128>(limbs * limbs * iterations / 3, 200);
}

Output ModExp(const Call& call) {
  const bool is_osaka = call.rules >= Rules::kOsaka;
  // EIP-7823. Before it, a longer number would cost over 10^12 gas, or go unread.
  const uint64_t max_size = is_osaka ? 1024 : uint64_t{1} << 40;
  const auto size = [&](size_t i) {
    return std::min(call.ReadWord(U256::kBytes * i).Saturated(), max_size + 1);
  };
  const uint64_t base_size = size(0);
  const uint64_t exponent_size = size(1);
  const uint64_t modulus_size = size(2);
  const uint64_t longest = std::max(base_size, modulus_size);
  if (std::max(longest, exponent_size) > max_size && (is_osaka || longest != 0)) {
    return std::nullopt;
  }
  const uint64_t base_at = 3 * U256::kBytes;
  const uint64_t exponent_at = base_at + base_size;
  const U256 head = call.ReadWord(exponent_at) >> 8 * (32 - std::min<uint64_t>(exponent_size, 32));
  if (!call.Charge(ComputeModExpGas(longest, exponent_size, head, is_osaka))) return std::nullopt;

  // The price does not depend on exponent_size if the base and the modulus are empty.
  if (modulus_size == 0) return Mirrored();
  const size_t operand_size = base_size + exponent_size + modulus_size;
  const std::span<uint8_t> buffer = call.buffers.operands.Get(operand_size + modulus_size);
  call.Read(base_at, buffer.first(operand_size));
  zkvm_modexp(buffer.data(), base_size, &buffer[base_size], exponent_size,
              &buffer[base_size + exponent_size], modulus_size, &buffer[operand_size]);
  return call.ReturnBytes(buffer.last(modulus_size));
}

// EIP-196, with the prices of EIP-1108.
template <auto kOperation, class Operand, int kGas>
Output Bn254Operation(const Call& call) {
  if (!call.Charge(kGas)) return std::nullopt;
  const auto point = call.Read<zkvm_bn254_g1_point>();
  const auto operand = call.Read<Operand>(sizeof(point));
  zkvm_bn254_g1_point result;
  if (kOperation(&point, &operand, &result) != ZKVM_EOK) return std::nullopt;
  return call.Return(result);
}

// EIP-197
Output Bn254Pairing(const Call& call) {
  using Pair = zkvm_bn254_pairing_pair;
  const size_t count = call.input.size / sizeof(Pair);
  bool holds = false;
  if (call.input.size % sizeof(Pair) != 0 || !call.Charge(45000 + 34000 * count) ||
      zkvm_bn254_pairing(reinterpret_cast<const Pair*>(call.ReadAll().data()), count, &holds) !=
          ZKVM_EOK) {
    return std::nullopt;
  }
  return call.ReturnBool(holds);
}

// EIP-152
Output Blake2(const Call& call) {
  if (call.input.size != 213) return std::nullopt;
  const auto rounds = static_cast<uint32_t>(call.ReadWord(0).limb[3] >> 32);
  if (!call.Charge(rounds)) return std::nullopt;
  auto state = call.Read<zkvm_blake2f_state>(4);
  const auto message = call.Read<zkvm_blake2f_message>(68);
  const auto offset = call.Read<zkvm_blake2f_offset>(196);
  if (zkvm_blake2f(rounds, &state, &message, &offset, call.Read<uint8_t>(212)) != ZKVM_EOK) {
    return std::nullopt;
  }
  return call.Return(state);
}

// EIP-4844
Output PointEvaluation(const Call& call) {
  constexpr U256 kElementsPerBlob = {4096};
  struct Claim {
    Hash versioned_hash;
    zkvm_kzg_field_element z;
    zkvm_kzg_field_element y;
    zkvm_kzg_commitment commitment;
    zkvm_kzg_proof proof;
  };
  if (call.input.size != sizeof(Claim) || !call.Charge(50000)) return std::nullopt;
  const auto [versioned_hash, z, y, commitment, proof] = call.Read<Claim>();
  Hash hash = crypto::Sha256(commitment.data);
  hash.data()[0] = kKzgHashVersion;
  bool holds = false;
  if (hash != versioned_hash ||
      zkvm_kzg_point_eval(&commitment, &z, &y, &proof, &holds) != ZKVM_EOK || !holds) {
    return std::nullopt;
  }
  return call.Return(std::array{ToHash(kElementsPerBlob), ToHash(crypto::kBls12Order)});
}

// EIP-2537 writes each element of BLS12-381's field after 16 zero bytes.
constexpr size_t kElementBytes = sizeof(zkvm_bls12_381_fp);
constexpr size_t kElementPadding = 16;

// Of a T that holds some elements, and perhaps a scalar, which is shorter, after them.
template <class T>
constexpr size_t kPaddedSize = sizeof(T) + sizeof(T) / kElementBytes * kElementPadding;

// The input as a sequence of T. Empty if it is anything else.
template <class T>
std::vector<T> Unpad(Bytes input) {
  if (input.size() % kPaddedSize<T> != 0) return {};
  std::vector<T> items(input.size() / kPaddedSize<T>);
  const uint8_t* from = input.data();
  for (T& item : items) {
    auto* to = reinterpret_cast<uint8_t*>(&item);
    for (size_t i = 0; i < sizeof(T) / kElementBytes; ++i) {
      if (Load<U128>(from) != 0) return {};
      to = std::copy_n(from + kElementPadding, kElementBytes, to);
      from += kElementPadding + kElementBytes;
    }
    std::copy_n(from, sizeof(T) % kElementBytes, to);
    from += sizeof(T) % kElementBytes;
  }
  return items;
}

template <class Point>
Output ReturnPadded(const Call& call, zkvm_status status, const Point& point) {
  if (status != ZKVM_EOK) return std::nullopt;
  std::array<uint8_t, kPaddedSize<Point>> padded = {};
  uint8_t* to = padded.data();
  for (size_t at = 0; at < sizeof(Point); at += kElementBytes) {
    to = std::copy_n(point.data + at, kElementBytes, to + kElementPadding);
  }
  return call.Return(padded);
}

struct G1 {
  using Element = zkvm_bls12_381_fp;
  using Point = zkvm_bls12_381_g1_point;
  using Term = zkvm_bls12_381_g1_msm_pair;
  static constexpr auto kAdd = zkvm_bls12_g1_add;
  static constexpr auto kSumOfProducts = zkvm_bls12_g1_msm;
  static constexpr auto kMap = zkvm_bls12_map_fp_to_g1;
  static constexpr uint64_t kAddGas = 375;
  static constexpr uint64_t kProductGas = 12000;
  static constexpr uint64_t kMapGas = 5500;
  // Thousandths of the full price, by the number of terms.
  static constexpr std::array<uint16_t, 128> kDiscounts = {
      1000, 949, 848, 797, 764, 750, 738, 728, 719, 712, 705, 698, 692, 687, 682, 677,
      673,  669, 665, 661, 658, 654, 651, 648, 645, 642, 640, 637, 635, 632, 630, 627,
      625,  623, 621, 619, 617, 615, 613, 611, 609, 608, 606, 604, 603, 601, 599, 598,
      596,  595, 593, 592, 591, 589, 588, 586, 585, 584, 582, 581, 580, 579, 577, 576,
      575,  574, 573, 572, 570, 569, 568, 567, 566, 565, 564, 563, 562, 561, 560, 559,
      558,  557, 556, 555, 554, 553, 552, 551, 550, 549, 548, 547, 547, 546, 545, 544,
      543,  542, 541, 540, 540, 539, 538, 537, 536, 536, 535, 534, 533, 532, 532, 531,
      530,  529, 528, 528, 527, 526, 525, 525, 524, 523, 522, 522, 521, 520, 520, 519};
};

struct G2 {
  using Element = zkvm_bls12_381_fp2;
  using Point = zkvm_bls12_381_g2_point;
  using Term = zkvm_bls12_381_g2_msm_pair;
  static constexpr auto kAdd = zkvm_bls12_g2_add;
  static constexpr auto kSumOfProducts = zkvm_bls12_g2_msm;
  static constexpr auto kMap = zkvm_bls12_map_fp2_to_g2;
  static constexpr uint64_t kAddGas = 600;
  static constexpr uint64_t kProductGas = 22500;
  static constexpr uint64_t kMapGas = 23800;
  static constexpr std::array<uint16_t, 128> kDiscounts = {
      1000, 1000, 923, 884, 855, 832, 812, 796, 782, 770, 759, 749, 740, 732, 724, 717,
      711,  704,  699, 693, 688, 683, 679, 674, 670, 666, 663, 659, 655, 652, 649, 646,
      643,  640,  637, 634, 632, 629, 627, 624, 622, 620, 618, 615, 613, 611, 609, 607,
      606,  604,  602, 600, 598, 597, 595, 593, 592, 590, 589, 587, 586, 584, 583, 582,
      580,  579,  578, 576, 575, 574, 573, 571, 570, 569, 568, 567, 566, 565, 563, 562,
      561,  560,  559, 558, 557, 556, 555, 554, 553, 552, 552, 551, 550, 549, 548, 547,
      546,  545,  545, 544, 543, 542, 541, 541, 540, 539, 538, 537, 537, 536, 535, 535,
      534,  533,  532, 532, 531, 530, 530, 529, 528, 528, 527, 526, 526, 525, 524, 524};
};

template <class Group, class Point = typename Group::Point>
Output BlsAdd(const Call& call) {
  if (call.input.size != 2 * kPaddedSize<Point> || !call.Charge(Group::kAddGas)) {
    return std::nullopt;
  }
  const std::vector<Point> points = Unpad<Point>(call.ReadAll());
  if (points.empty()) return std::nullopt;
  Point sum;
  return ReturnPadded(call, Group::kAdd(&points[0], &points[1], &sum), sum);
}

template <class Group, class Term = typename Group::Term>
Output BlsSumOfProducts(const Call& call) {
  const size_t count = call.input.size / kPaddedSize<Term>;
  const uint64_t discount = Group::kDiscounts[std::min(count - 1, Group::kDiscounts.size() - 1)];
  if (!call.Charge(count * Group::kProductGas * discount / 1000)) return std::nullopt;
  const std::vector<Term> terms = Unpad<Term>(call.ReadAll());
  if (terms.empty()) return std::nullopt;
  typename Group::Point sum;
  return ReturnPadded(call, Group::kSumOfProducts(terms.data(), count, &sum), sum);
}

template <class Group, class Element = typename Group::Element>
Output BlsMap(const Call& call) {
  if (call.input.size != kPaddedSize<Element> || !call.Charge(Group::kMapGas)) {
    return std::nullopt;
  }
  const std::vector<Element> elements = Unpad<Element>(call.ReadAll());
  if (elements.empty()) return std::nullopt;
  typename Group::Point image;
  return ReturnPadded(call, Group::kMap(elements.data(), &image), image);
}

Output BlsPairing(const Call& call) {
  using Pair = zkvm_bls12_381_pairing_pair;
  if (!call.Charge(37700 + 32600 * (call.input.size / kPaddedSize<Pair>))) return std::nullopt;
  const std::vector<Pair> pairs = Unpad<Pair>(call.ReadAll());
  bool holds = false;
  if (pairs.empty() || zkvm_bls12_pairing(pairs.data(), pairs.size(), &holds) != ZKVM_EOK) {
    return std::nullopt;
  }
  return call.ReturnBool(holds);
}

// EIP-7951
Output P256Verify(const Call& call) {
  struct Claim {
    zkvm_secp256r1_hash hash;
    zkvm_secp256r1_signature signature;
    zkvm_secp256r1_pubkey key;
  };
  if (!call.Charge(6900)) return std::nullopt;
  if (call.input.size != sizeof(Claim)) return Mirrored();
  const auto [hash, signature, key] = call.Read<Claim>();
  bool holds = false;
  zkvm_secp256r1_verify(&hash, &signature, &key, &holds);
  return holds ? call.ReturnBool(true) : Mirrored();
}

// From address 1 on.
constexpr std::array<Output (*)(const Call&), kLastPraguePrecompile> kPrecompiles = {
    EcRecover,
    Digest<zkvm_sha256, 60, 12>,
    Digest<zkvm_ripemd160, 600, 120>,
    Identity,
    ModExp,
    Bn254Operation<zkvm_bn254_g1_add, zkvm_bn254_g1_point, 150>,
    Bn254Operation<zkvm_bn254_g1_mul, zkvm_bn254_scalar, 6000>,
    Bn254Pairing,
    Blake2,
    PointEvaluation,
    BlsAdd<G1>,
    BlsSumOfProducts<G1>,
    BlsAdd<G2>,
    BlsSumOfProducts<G2>,
    BlsPairing,
    BlsMap<G1>,
    BlsMap<G2>,
};

}  // namespace

std::optional<Mirrored> CallPrecompile(uint64_t address, Rules rules, Mirrored input, int64_t& gas,
                                       PrecompileBuffers& buffers) {
  const Call call = {input, rules, gas, buffers};
  return address == kP256Precompile ? P256Verify(call) : kPrecompiles[address - 1](call);
}

}  // namespace spillway::validator
