#include "ethereum/rpc/replies.h"

#include <algorithm>
#include <array>
#include <cstdint>
#include <utility>

#include "absl/status/status.h"
#include "absl/strings/ascii.h"
#include "ethereum/primitives/rlp.h"
#include "ethereum/rpc/header_object.h"
#include "ethereum/rpc/json_rpc.h"
#include "ethereum/rpc/text.h"
#include "util/status_macros.h"

namespace spillway::ethereum {
namespace {

constexpr std::string_view kWhitespace = " \t\r\n";

class WitnessBuilder {
 public:
  absl::Status HandleEvent(const JsonEvent& event) {
    if (event.path.empty()) return absl::OkStatus();
    auto* const list = std::ranges::find(lists_, event.path[0].key, &List::name);
    if (list == lists_.end()) return absl::OkStatus();
    if (event.path.size() > 1) {
      absl::Status status = HandleEntryEvent(*list, event);
      if (status.ok()) return status;
      return MakeParseError(list->name, "[", event.path[1].index, "]: ", status.message());
    }
    if (event.type != JsonType::kEnd && std::exchange(list->is_present, true)) {
      return MakeParseError("\"", list->name, "\" appears more than once");
    }
    // Go writes an empty list as null. Some nodes give a map from each entry's hash to the entry.
    if (event.type == JsonType::kString || event.type == JsonType::kNumber ||
        event.type == JsonType::kBoolean) {
      return MakeParseError(list->name, ": expected a list, found ", GetTypeName(event.type));
    }
    return absl::OkStatus();
  }

  absl::StatusOr<Witness> Finish() {
    for (const List& list : lists_) {
      if (!list.is_present) return MakeParseError("\"", list.name, "\" is missing");
    }
    return Witness{std::move(lists_[0].entries), std::move(lists_[1].entries),
                   std::move(lists_[2].entries)};
  }

 private:
  struct List {
    const char* name;
    bool holds_headers = false;
    bool is_present = false;
    std::vector<std::string> entries;
  };

  absl::Status HandleEntryEvent(List& list, const JsonEvent& event) {
    // Only a header object has events below the entry, and a kEnd.
    if (event.path.size() > 3) return absl::OkStatus();
    if (event.path.size() == 3) return header_.SetMember(event.path[2].key, event.type, event.text);
    if (event.type == JsonType::kEnd) return AddEntry(list, std::exchange(header_, {}).Encode());
    if (event.type == JsonType::kString) return AddEntry(list, DecodeHex(event.text));
    if (event.type == JsonType::kObject && list.holds_headers) return absl::OkStatus();
    return MakeParseError("expected a hex string", list.holds_headers ? " or an object" : "",
                          ", found ", GetTypeName(event.type));
  }

  absl::Status AddEntry(List& list, absl::StatusOr<std::string> bytes) {
    if (!bytes.ok()) return bytes.status();
    if (++entry_count_ > kMaxWitnessEntries) {
      return MakeParseError("the witness exceeds the limit of ", kMaxWitnessEntries, " entries");
    }
    list.entries.push_back(*std::move(bytes));
    return absl::OkStatus();
  }

  std::array<List, 3> lists_ = {{{"state"}, {"codes"}, {"headers", true}}};
  HeaderObject header_;
  size_t entry_count_ = 0;
};

// An RLP list of under 4 GiB starts with one of these bytes, and no hex or JSON does.
bool StartsWithRlpList(std::string_view contents) {
  if (contents.empty()) return false;
  const auto first = static_cast<uint8_t>(contents[0]);
  return first >= validator::kRlpList && first <= 0xFB;
}

// Removes whitespace after the list, but none inside it. The validator reports any other damage.
std::string_view StripTrailingWhitespace(std::string_view rlp) {
  const size_t prefix = static_cast<uint8_t>(rlp[0]) - validator::kRlpList;
  size_t size = 1 + prefix;
  if (prefix > validator::kRlpMaxShort) {
    const std::string_view length_bytes = rlp.substr(1, prefix - validator::kRlpMaxShort);
    size = 0;
    for (const char byte : length_bytes) size = size << 8 | static_cast<uint8_t>(byte);
    size += 1 + length_bytes.size();
  }
  const bool ends_with_list = rlp.find_first_not_of(kWhitespace, size) == std::string_view::npos;
  return ends_with_list ? rlp.substr(0, size) : rlp;
}

absl::StatusOr<std::string> ExtractBlockHex(std::string_view text) {
  std::string hex;
  const size_t start = text.find_first_not_of(kWhitespace);
  if (start == std::string_view::npos || !std::string_view("{[\"").contains(text[start])) {
    hex = text;
    std::erase_if(hex, absl::ascii_isspace);
    return hex;
  }
  absl::Status status =
      VisitRpcResult(text, JsonType::kString, "a hex string", [&](const JsonEvent& event) {
        hex = event.text;
        return absl::OkStatus();
      });
  if (!status.ok()) return status;
  return hex;
}

}  // namespace

absl::StatusOr<Witness> ParseWitness(std::string_view contents) {
  std::string buffer;
  ASSIGN_OR_RETURN(const std::string_view text, DecodeText(contents, buffer));
  WitnessBuilder builder;
  const absl::Status status =
      VisitRpcResult(text, JsonType::kObject, "a witness object",
                     [&](const JsonEvent& event) { return builder.HandleEvent(event); });
  return status.ok() ? builder.Finish() : status;
}

absl::StatusOr<std::string> ParseBlock(std::string_view contents) {
  if (contents.starts_with(kUtf8ByteOrderMark)) contents.remove_prefix(kUtf8ByteOrderMark.size());
  if (StartsWithRlpList(contents)) return std::string(StripTrailingWhitespace(contents));
  std::string buffer;
  ASSIGN_OR_RETURN(const std::string_view text, DecodeText(contents, buffer));
  ASSIGN_OR_RETURN(const std::string hex, ExtractBlockHex(text));
  absl::StatusOr<std::string> block = DecodeHex(hex);
  if (!block.ok()) {
    return MakeParseError("neither a block's RLP nor its hex: ", block.status().message());
  }
  return block->empty() ? MakeParseError("the block is empty") : std::move(block);
}

}  // namespace spillway::ethereum
