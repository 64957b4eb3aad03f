#include "ethereum/primitives/rlp.h"

namespace spillway::validator {
namespace {

constexpr char kTruncated[] = "is truncated inside an RLP item";
constexpr char kNotCanonical[] = "has an RLP item that is not in its shortest form";

}  // namespace

Bytes RlpReader::Payload() {
  Require(!empty(), subject_, "has too few RLP items");
  const uint8_t* at = at_;
  const size_t first = *at;
  size_t length = 1;
  if (first >= kRlpString) {
    ++at;
    length = first % (kRlpList - kRlpString);
    if (length > kRlpMaxShort) {
      Require(length - kRlpMaxShort <= static_cast<size_t>(end_ - at), subject_, kTruncated);
      const uint8_t* const payload = at + (length - kRlpMaxShort);
      Require(*at != 0, subject_, kNotCanonical);
      for (length = *at++; at != payload; ++at) length = length << 8 | *at;
      Require(length > kRlpMaxShort, subject_, kNotCanonical);
    }
    Require(length <= static_cast<size_t>(end_ - at), subject_, kTruncated);
    if (first == kRlpString + 1) Require(*at >= kRlpString, subject_, kNotCanonical);
  }
  at_ = at + length;
  return {at, length};
}

Bytes RlpReader::String(size_t size) {
  const Bytes bytes = String();
  Require(bytes.size() == size, subject_, "has an RLP string of the wrong length");
  return bytes;
}

Bytes RlpReader::Integer(size_t max_size) {
  const Bytes bytes = String();
  Require(bytes.size() <= max_size, subject_, "has an RLP integer that is too large");
  Require(bytes.empty() || bytes[0] != 0, subject_, "has an RLP integer with a leading zero");
  return bytes;
}

uint64_t RlpReader::Uint64() {
  return crypto::UInt<1>::FromBigEndian(Integer(sizeof(uint64_t))).limb[0];
}

U256 RlpReader::Uint256() { return U256::FromBigEndian(Integer(U256::kBytes)); }

}  // namespace spillway::validator
