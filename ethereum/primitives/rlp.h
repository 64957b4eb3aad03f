// Recursive Length Prefix, Ethereum's encoding of strings and lists.
#ifndef SPILLWAY_ETHEREUM_PRIMITIVES_RLP_H_
#define SPILLWAY_ETHEREUM_PRIMITIVES_RLP_H_

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <span>

#include "ethereum/primitives/reject.h"
#include "ethereum/primitives/types.h"

namespace spillway::validator {

inline constexpr uint8_t kRlpString = 0x80;
inline constexpr uint8_t kRlpList = 0xc0;
inline constexpr size_t kRlpMaxShort = 55;
inline constexpr size_t kRlpMaxPrefix = 9;

// Reads a sequence of items. Anything but the canonical encoding of what is asked for is rejected,
// in a message that starts with `subject`.
class RlpReader {
 public:
  RlpReader() = default;
  RlpReader(Bytes items, const char* subject)
      : at_(items.data()), end_(at_ + items.size()), subject_(subject) {}

  // The items of the one list that `encoding` holds.
  static RlpReader FromList(Bytes encoding, const char* subject) {
    RlpReader outer(encoding, subject);
    const RlpReader list = outer.List();
    outer.End();
    return list;
  }

  bool empty() const { return at_ == end_; }
  Bytes rest() const { return {at_, end_}; }
  bool AtList() const { return !empty() && *at_ >= kRlpList; }
  void End() const { Require(empty(), subject_, "has too many RLP items"); }

  // An item of either kind, with its prefix.
  Bytes Raw() {
    const uint8_t* const start = at_;
    Payload();
    return {start, at_};
  }

  RlpReader List(const char* subject = nullptr) {
    if (subject == nullptr) subject = subject_;
    Require(empty() || AtList(), subject, "has an RLP string in place of a list");
    return {Payload(), subject};
  }

  Bytes String() {
    Require(!AtList(), subject_, "has an RLP list in place of a string");
    return Payload();
  }

  Bytes String(size_t size);
  uint64_t Uint64();
  U256 Uint256();
  Hash Hash32() { return Load<Hash>(String(sizeof(Hash)).data()); }
  Address Address20() { return Address::FromBigEndian(String(kAddressBytes)); }

 private:
  Bytes Payload();
  Bytes Integer(size_t max_size);

  const uint8_t* at_ = nullptr;
  const uint8_t* end_ = nullptr;
  const char* subject_ = nullptr;
};

// Fills a buffer from its end, so that a list's length is known when its prefix is written: each
// call puts its item before all the others. The buffer must be large enough.
class RlpWriter {
 public:
  explicit RlpWriter(std::span<uint8_t> buffer) : end_(buffer.data() + buffer.size()), at_(end_) {}

  size_t size() const { return end_ - at_; }
  Bytes bytes() const { return {at_, end_}; }

  // Prepends `size` uninitialized bytes, and returns their address.
  uint8_t* Reserve(size_t size) { return at_ -= size; }
  void Byte(uint8_t byte) { *--at_ = byte; }
  void Raw(Bytes bytes) {
    if (!bytes.empty()) std::memcpy(Reserve(bytes.size()), bytes.data(), bytes.size());
  }

  void String(Bytes bytes) {
    Raw(bytes);
    CloseString(size() - bytes.size());
  }
  void Hash32(const Hash& hash) {
    Store(Reserve(sizeof(Hash)), hash);
    Byte(kRlpString + sizeof(Hash));
  }
  void Uint64(uint64_t value);
  void Uint256(const U256& value);

  // These add a prefix to the bytes written since size() was `mark`.
  void CloseList(size_t mark = 0) { Prefix(kRlpList, size() - mark); }
  void CloseString(size_t mark = 0) {
    if (size() - mark != 1 || *at_ >= kRlpString) Prefix(kRlpString, size() - mark);
  }

 private:
  void Prefix(uint8_t kind, size_t length);
  void BigEndian(uint64_t value) {
    uint8_t* at = at_;
    for (; value != 0; value >>= 8) *--at = static_cast<uint8_t>(value);
    at_ = at;
  }

  uint8_t* end_;
  uint8_t* at_;
};

}  // namespace spillway::validator

#endif  // SPILLWAY_ETHEREUM_PRIMITIVES_RLP_H_
