#include "ethereum/rpc/header_object.h"

#include <algorithm>
#include <cstdint>
#include <ranges>
#include <utility>
#include <vector>

#include "absl/strings/escaping.h"
#include "ethereum/primitives/rlp.h"
#include "ethereum/rpc/text.h"

namespace spillway::ethereum {
namespace {

std::string FormatHash(const crypto::Hash& hash) {
  return "0x" + absl::BytesToHexString({reinterpret_cast<const char*>(hash.data()), sizeof(hash)});
}

enum class FieldKind : uint8_t { kFixedBytes, kBytes, kQuantity };

struct HeaderField {
  const char* name;
  FieldKind kind;
  size_t size;  // in bytes: exact for kFixedBytes, and the maximum for kQuantity
};

// In RLP order, with the JSON names of go-ethereum's types.Header.
constexpr HeaderField kHeaderFields[] = {
    {"parentHash", FieldKind::kFixedBytes, 32},
    {"sha3Uncles", FieldKind::kFixedBytes, 32},
    {"miner", FieldKind::kFixedBytes, 20},
    {"stateRoot", FieldKind::kFixedBytes, 32},
    {"transactionsRoot", FieldKind::kFixedBytes, 32},
    {"receiptsRoot", FieldKind::kFixedBytes, 32},
    {"logsBloom", FieldKind::kFixedBytes, 256},
    {"difficulty", FieldKind::kQuantity, 32},
    {"number", FieldKind::kQuantity, 8},
    {"gasLimit", FieldKind::kQuantity, 8},
    {"gasUsed", FieldKind::kQuantity, 8},
    {"timestamp", FieldKind::kQuantity, 8},
    {"extraData", FieldKind::kBytes},
    {"mixHash", FieldKind::kFixedBytes, 32},
    {"nonce", FieldKind::kFixedBytes, 8},
    {"baseFeePerGas", FieldKind::kQuantity, 32},            // EIP-1559
    {"withdrawalsRoot", FieldKind::kFixedBytes, 32},        // EIP-4895
    {"blobGasUsed", FieldKind::kQuantity, 8},               // EIP-4844
    {"excessBlobGas", FieldKind::kQuantity, 8},             // EIP-4844
    {"parentBeaconBlockRoot", FieldKind::kFixedBytes, 32},  // EIP-4788
    {"requestsHash", FieldKind::kFixedBytes, 32},           // EIP-7685
    {"blockAccessListHash", FieldKind::kFixedBytes, 32},    // EIP-7928
    {"slotNumber", FieldKind::kQuantity, 8},                // EIP-7843
};
constexpr size_t kRequiredFieldCount = 15;
constexpr HeaderField kHashMember = {"hash", FieldKind::kFixedBytes, 32};

// Big-endian, without leading zeros.
absl::StatusOr<std::string> DecodeQuantity(std::string_view text) {
  // Without the prefix it could be decimal.
  if (text.size() < 3 || !(text.starts_with("0x") || text.starts_with("0X"))) {
    return MakeParseError("expected 0x and hex digits, found \"", MakeExcerpt(text), "\"");
  }
  const std::string_view digits =
      text.substr(std::min(text.find_first_not_of('0', 2), text.size()));
  return DecodeHex(std::string(digits.size() % 2 == 0 ? "0x" : "0x0").append(digits));
}

absl::StatusOr<std::string> DecodeField(const HeaderField& field, JsonType type,
                                        std::string_view text) {
  if (type != JsonType::kString) {
    return MakeParseError("expected a hex string, found ", GetTypeName(type));
  }
  const bool is_quantity = field.kind == FieldKind::kQuantity;
  absl::StatusOr<std::string> bytes = is_quantity ? DecodeQuantity(text) : DecodeHex(text);
  if (!bytes.ok() || field.kind == FieldKind::kBytes) return bytes;
  if (is_quantity ? bytes->size() <= field.size : bytes->size() == field.size) return bytes;
  return MakeParseError("expected ", is_quantity ? "at most " : "", field.size, " bytes, found ",
                        bytes->size());
}

}  // namespace

absl::Status HeaderObject::SetMember(std::string_view name, JsonType type, std::string_view text) {
  const HeaderField* const field = name == kHashMember.name
                                       ? &kHashMember
                                       : std::ranges::find(kHeaderFields, name, &HeaderField::name);
  if (type == JsonType::kNull || (name != kHashMember.name && field == std::end(kHeaderFields))) {
    return absl::OkStatus();
  }
  absl::StatusOr<std::string> bytes = DecodeField(*field, type, text);
  if (!bytes.ok()) return MakeParseError(field->name, ": ", bytes.status().message());
  if (field == &kHashMember) {
    expected_hash_ = *std::move(bytes);
  } else {
    fields_[field - kHeaderFields] = *std::move(bytes);
  }
  return absl::OkStatus();
}

absl::StatusOr<std::string> HeaderObject::Encode() const {
  // Forks only append fields, so those present must be a prefix of kHeaderFields.
  size_t capacity = validator::kRlpMaxPrefix;
  for (size_t i = 0; i < std::max(fields_.size(), kRequiredFieldCount); ++i) {
    if (!fields_.contains(i)) return MakeParseError("\"", kHeaderFields[i].name, "\" is missing");
    capacity += validator::kRlpMaxPrefix + fields_.at(i).size();
  }
  std::vector<uint8_t> buffer(capacity);
  validator::RlpWriter writer(buffer);
  for (const auto& [index, bytes] : std::views::reverse(fields_)) {
    writer.String({reinterpret_cast<const uint8_t*>(bytes.data()), bytes.size()});
  }
  writer.CloseList();

  if (expected_hash_) {
    const auto expected = crypto::Load<crypto::Hash>(expected_hash_->data());
    const crypto::Hash actual = crypto::Keccak256(writer.bytes());
    if (actual != expected) {
      return MakeParseError("\"hash\" is ", FormatHash(expected), ", but the fields hash to ",
                            FormatHash(actual),
                            ": a field is changed, missing or from an unsupported fork");
    }
  }
  return std::string(writer.bytes().begin(), writer.bytes().end());
}

}  // namespace spillway::ethereum
