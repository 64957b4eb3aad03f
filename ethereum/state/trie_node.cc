#include "ethereum/state/trie_node.h"

namespace spillway::validator {
namespace {

// Each Check function returns the cause of an error, or null.
const char* CheckNode(Bytes encoding);

constexpr char kInvalidChild[] = "a child is not empty, a hash or a node of under 32 bytes";
constexpr char kInvalidItemCount[] = "expected 2 items, or 16 children and an empty value";

// The payload of `item`, if that is exactly one canonical RLP item of `kind`, with a prefix and
// under 64 KiB. Otherwise empty.
SPILLWAY_ALWAYS_INLINE Bytes GetPayload(Bytes item, uint8_t kind) {
  const size_t size = item.size();
  if (size < 2) return {};
  if (size <= 1 + kRlpMaxShort) return item[0] == kind + size - 1 ? item.subspan(1) : Bytes();
  const size_t length_size = item[0] - kind - kRlpMaxShort;
  const size_t length = length_size == 1 ? item[1] : item[1] << 8 | item[2];
  const bool is_canonical =
      length_size == 1 ? length > kRlpMaxShort : length_size == 2 && length > 255;
  return is_canonical && 1 + length_size + length == size ? item.last(length) : Bytes();
}

// `rest` starts with the child.
const char* CheckEmbeddedChild(Bytes rest) {
  const size_t size = GetReference(rest.data()).size();
  if (rest[0] < kRlpList || size >= sizeof(Hash) || size > rest.size()) return kInvalidChild;
  return CheckNode(rest.first(size));
}

const char* CheckFullBranch(Bytes items) {
#pragma GCC unroll 16
  for (size_t i = 0; i < kRadix; ++i) {
    if (items[i * kMaxReference] != kHashPrefix) return "a child of a full branch is not a hash";
  }
  return items.back() == kRlpString ? nullptr : kInvalidItemCount;
}

const char* CheckBranch(Bytes items) {
  const size_t value_offset = items.size() - 1;
  size_t offset = 0;
#pragma GCC unroll 16
  for (size_t i = 0; i < kRadix; ++i) {
    if (offset >= value_offset) return kInvalidItemCount;
    if (items[offset] == kRlpString) {
      ++offset;
    } else if (items[offset] == kHashPrefix) {
      offset += kMaxReference;
    } else {
      if (const char* const cause = CheckEmbeddedChild(items.subspan(offset))) return cause;
      offset += GetReference(&items[offset]).size();
    }
  }
  return offset == value_offset && items.back() == kRlpString ? nullptr : kInvalidItemCount;
}

const char* CheckLeafOrExtension(Bytes items) {
  static constexpr char kInvalidPath[] = "the path is not in the hex-prefix encoding";
  const bool has_prefix = items[0] >= kRlpString;
  if (items[0] == kRlpString + 1 || items[0] > kHashPrefix + 1) return kInvalidPath;
  const size_t path_end = has_prefix ? GetReference(items.data()).size() : 1;
  if (path_end >= items.size()) return kInvalidItemCount;
  const uint8_t flags = items[has_prefix ? 1 : 0];
  if (flags >= 2 * kLeafFlag || ((flags & kOddFlag) == 0 && flags % 16 != 0)) return kInvalidPath;

  const Bytes second = items.subspan(path_end);
  if ((flags & kLeafFlag) != 0) {
    const Bytes value = GetPayload(second, kRlpString);
    const bool is_valid = second.size() == 1
                              ? second[0] < kRlpString
                              : value.size() > 1 || (!value.empty() && value[0] >= kRlpString);
    return is_valid ? nullptr : "the leaf's value is not one non-empty RLP string";
  }
  if (items[0] == 0) return "the extension's path is empty";
  if (GetReference(second.data()).size() != second.size()) return kInvalidChild;
  return second[0] == kHashPrefix ? nullptr : CheckEmbeddedChild(second);
}

const char* CheckNode(Bytes encoding) {
  const Bytes items = GetPayload(encoding, kRlpList);
  if (items.empty()) return "expected one non-empty RLP list";
  // Leaves hold accounts or words, and are far shorter.
  if (items.size() == kFullBranchItems) return CheckFullBranch(items);
  return HasBranchLayout(items) ? CheckBranch(items) : CheckLeafOrExtension(items);
}

}  // namespace

void ValidateTrieNode(Bytes encoding) {
  if (const char* const cause = CheckNode(encoding)) RejectTrieNode(encoding, cause);
}

}  // namespace spillway::validator
