#include "ethereum/state/trie.h"

#include <algorithm>

#include "ethereum/primitives/reject.h"
#include "ethereum/state/trie_node.h"

namespace spillway::validator {
namespace {

constexpr uint8_t kNoChildren[kRadix + 1] = {0x80, 0x80, 0x80, 0x80, 0x80, 0x80, 0x80, 0x80, 0x80,
                                             0x80, 0x80, 0x80, 0x80, 0x80, 0x80, 0x80, 0x80};

void WritePath(const Hash& key, size_t begin, size_t end, uint8_t flags, RlpWriter& out) {
  const size_t mark = out.size();
  const size_t whole_bytes = (end - begin) / 2;
  if (end % 2 == 0) {
    out.Raw(key.bytes().subspan(end / 2 - whole_bytes, whole_bytes));
  } else {
    for (size_t i = end; i >= begin + 2; i -= 2) {
      out.Byte(GetNibble(key.data(), i - 2) << 4 | GetNibble(key.data(), i - 1));
    }
  }
  out.Byte((end - begin) % 2 == 0 ? flags : flags | kOddFlag | GetNibble(key.data(), begin));
  out.CloseString(mark);
}

void WriteReference(Bytes node, RlpWriter& out) {
  if (node.size() < sizeof(Hash)) {
    out.Raw(node);
  } else {
    out.Hash32(Keccak256(node));
  }
}

}  // namespace

// The subtrie at some depth. Its path runs through `key` from that depth to `end`, so it can move
// up or down the trie unchanged.
struct Tries::Subtrie {
  enum Kind {
    kEmpty,
    kUnresolved,  // known only by its reference
    kLeaf,
    kBranch,  // at depth `end`, under an extension if that is further down
  };

  void SetReference(const uint8_t* to) {
    kind = *to == kRlpString ? kEmpty : kUnresolved;
    reference = to;
  }

  Kind kind;
  Hash key;
  size_t end;
  Bytes value;               // of a leaf
  const uint8_t* reference;  // to the unopened node or the branch
  Bytes children;            // of the branch, if it has been opened
};

Bytes Tries::LoadNode(const Hash& hash) {
  Input::Record& record = input_.FindRecord(hash, "trie node");
  if (!record.is_valid_trie_node) {
    ValidateTrieNode(record.bytes());
    record.is_valid_trie_node = true;
  }
  return record.bytes();
}

// The reference must not be empty.
Bytes Tries::Resolve(const uint8_t* reference) {
  return *reference == kHashPrefix ? LoadNode(Load<Hash>(reference + 1)) : GetReference(reference);
}

Bytes Tries::Find(const Hash& root, const Hash& key) {
  if (root == kEmptyTrieRoot) return {};
  Bytes encoding = LoadNode(root);
  for (size_t depth = 0;;) {
    const TrieNode node(encoding);
    const uint8_t* next = node.items().data();
    if (node.is_branch()) {
      node.RequireBranch(depth);
      next = FindChild(node.items(), GetNibble(key.data(), depth++));
      if (*next == kRlpString) return {};
    } else {
      Hash found = key;
      depth = node.CopyPath(found, depth);
      if (found != key) return {};
      if (node.is_leaf()) return node.value();
    }
    encoding = Resolve(next);
  }
}

// The key must already hold the path down to `depth`.
void Tries::Open(Subtrie& subtrie, size_t depth) {
  const TrieNode node(Resolve(subtrie.reference));
  subtrie.kind = Subtrie::kBranch;
  if (node.is_branch()) {
    node.RequireBranch(depth);
    subtrie.end = depth;
    subtrie.children = node.items();
    return;
  }
  subtrie.end = node.CopyPath(subtrie.key, depth);
  if (node.is_leaf()) {
    subtrie.kind = Subtrie::kLeaf;
    subtrie.value = node.value();
  } else {
    subtrie.reference = node.items().data();
    subtrie.children = {};
  }
}

// The changes are sorted, and their keys agree with each other down to `depth`.
void Tries::Apply(Subtrie& subtrie, size_t depth, Changes changes) {
  const TrieChange& first = *changes.front();
  if (subtrie.kind == Subtrie::kUnresolved) {
    subtrie.key = first.key;
    Open(subtrie, depth);
  }
  const bool replaces = subtrie.kind == Subtrie::kEmpty ||
                        (subtrie.kind == Subtrie::kLeaf && subtrie.key == first.key);
  if (changes.size() > 1 || !replaces) return ApplyToChildren(subtrie, depth, changes);
  subtrie.kind = first.value.empty() ? Subtrie::kEmpty : Subtrie::kLeaf;
  subtrie.key = first.key;
  subtrie.end = 2 * first.key_size;
  subtrie.value = first.value;
}

// Treats the subtrie as a branch at `depth`, which has one child or none if it is anything else.
void Tries::ApplyToChildren(Subtrie& subtrie, size_t depth, Changes changes) {
  const Hash& prefix = changes.front()->key;
  const bool was_branch = subtrie.kind == Subtrie::kBranch && subtrie.end == depth;
  Bytes old = kNoChildren;
  size_t existing_child_index = kRadix;  // the child that the subtrie becomes
  if (was_branch) {
    old = subtrie.children;
    if (old.empty()) {
      const TrieNode node(Resolve(subtrie.reference));
      node.RequireBranch(depth);
      old = node.items();
    }
  } else if (subtrie.kind != Subtrie::kEmpty) {
    existing_child_index = GetNibble(subtrie.key.data(), depth);
  }

  // The new branch is written from its last child to its first, with runs of old ones between.
  // If its size stays the same, it is aligned as the old one is: cheap to copy and to hash.
  const uint8_t* unchanged_end = old.data() + old.size();
  alignas(8) uint8_t buffer[2 * kFullBranch + 8];
  RlpWriter branch({buffer, 2 * kFullBranch + reinterpret_cast<uintptr_t>(unchanged_end) % 8});
  Subtrie children[2];
  Subtrie* child = &children[0];
  const Subtrie* remaining_child = nullptr;  // a child that was visited and is not empty
  bool may_collapse = !was_branch;
  while (!changes.empty() || existing_child_index != kRadix) {
    size_t index =
        changes.empty() ? existing_child_index : GetNibble(changes.back()->key.data(), depth);
    if (existing_child_index != kRadix) index = std::max(index, existing_child_index);
    size_t begin = changes.size();
    while (begin > 0 && GetNibble(changes[begin - 1]->key.data(), depth) == index) --begin;

    const uint8_t* const reference = FindChild(old, index);
    if (index == existing_child_index) {
      *child = subtrie;
      existing_child_index = kRadix;
    } else {
      child->SetReference(reference);
    }
    if (begin != changes.size()) Apply(*child, depth + 1, changes.subspan(begin));
    changes = changes.first(begin);

    branch.Raw({reference + GetReference(reference).size(), unchanged_end});
    unchanged_end = reference;
    WriteSubtrie(*child, depth + 1, branch);
    if (child->kind == Subtrie::kEmpty) {
      may_collapse = true;
    } else if (remaining_child == nullptr) {
      remaining_child = child++;
    }
  }
  branch.Raw({old.data(), unchanged_end});

  if (may_collapse) {
    size_t count = 0;
    size_t last = 0;
    const uint8_t* reference = branch.bytes().data();
    for (size_t i = 0; i < kRadix; ++i, reference += GetReference(reference).size()) {
      if (*reference == kRlpString) continue;
      ++count;
      last = i;
    }
    if (count == 0) {
      subtrie.kind = Subtrie::kEmpty;
      return;
    }
    if (count == 1 && remaining_child != nullptr) {
      subtrie = *remaining_child;
      return;
    }
    if (count == 1) {
      subtrie.key = prefix;
      SetNibble(subtrie.key.data(), depth, last);
      subtrie.reference = FindChild(old, last);
      return Open(subtrie, depth + 1);
    }
  }
  branch.CloseList();
  RlpWriter reference({arena_.New<uint8_t>(kMaxReference + 7), kMaxReference + 7});
  WriteReference(branch.bytes(), reference);
  subtrie.kind = Subtrie::kBranch;
  subtrie.key = prefix;
  subtrie.end = depth;
  subtrie.reference = reference.bytes().data();
}

// Writes the reference to the subtrie at `depth`, which must not be kUnresolved.
void Tries::WriteSubtrie(const Subtrie& subtrie, size_t depth, RlpWriter& out) {
  if (subtrie.kind == Subtrie::kEmpty) return out.Byte(kRlpString);
  const bool is_leaf = subtrie.kind == Subtrie::kLeaf;
  if (!is_leaf && subtrie.end == depth) return out.Raw(GetReference(subtrie.reference));
  RlpWriter node(scratch_.Get((is_leaf ? subtrie.value.size() : 0) + 4 * kMaxReference));
  if (is_leaf) {
    node.String(subtrie.value);
  } else {
    node.Raw(GetReference(subtrie.reference));
  }
  WritePath(subtrie.key, depth, subtrie.end, is_leaf ? kLeafFlag : 0, node);
  node.CloseList();
  WriteReference(node.bytes(), out);
}

Hash Tries::Update(const Hash& root, std::span<const TrieChange> changes) {
  if (changes.empty()) return root;
  const std::span sorted(arena_.New<const TrieChange*>(changes.size()), changes.size());
  for (size_t i = 0; i < changes.size(); ++i) sorted[i] = &changes[i];
  // NOLINTNEXTLINE(bugprone-nondeterministic-pointer-iteration-order): it compares keys
  std::sort(sorted.begin(), sorted.end(), [](const TrieChange* a, const TrieChange* b) {
    return std::lexicographical_compare(a->key.data(), a->key.data() + sizeof(Hash), b->key.data(),
                                        b->key.data() + sizeof(Hash));
  });

  uint8_t before[kMaxReference] = {root == kEmptyTrieRoot ? kRlpString : kHashPrefix};
  Store(before + 1, root);
  Subtrie trie = {};
  trie.SetReference(before);
  Apply(trie, 0, sorted);

  uint8_t after[kMaxReference];
  RlpWriter reference(after);
  WriteSubtrie(trie, 0, reference);
  // The root is hashed however short it is.
  return reference.size() == kMaxReference ? Load<Hash>(after + 1) : Keccak256(reference.bytes());
}

Hash Tries::ComputeListRoot(std::span<const Bytes> items) {
  const std::span changes(arena_.New<TrieChange>(items.size()), items.size());
  for (size_t i = 0; i < items.size(); ++i) {
    uint8_t buffer[kRlpMaxPrefix];
    RlpWriter key(buffer);
    key.Uint64(i);
    std::ranges::copy(key.bytes(), changes[i].key.data());
    changes[i].key_size = key.size();
    changes[i].value = items[i];
  }
  return Update(kEmptyTrieRoot, changes);
}

}  // namespace spillway::validator
