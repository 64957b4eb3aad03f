#include "ethereum/state/state.h"

#include <algorithm>
#include <bit>
#include <utility>

#include "ethereum/primitives/rlp.h"

namespace spillway::validator {
namespace {

constexpr size_t kMaxWordRlp = 1 + U256::kBytes;
constexpr size_t kMaxAccountRlp = 2 + kRlpMaxPrefix + 3 * kMaxWordRlp;

}  // namespace

State::State(const Hash& root, const KeyedHasher& hasher, Input& input, Tries& tries, Arena& arena)
    : root_(root),
      hasher_(hasher),
      input_(input),
      tries_(tries),
      arena_(arena),
      accounts_(hasher, arena),
      slots_(hasher, arena),
      word_hashes_(hasher, arena),
      codes_(hasher, arena),
      no_code_(Code::Make(Code::Allocate(0, arena), arena)) {}

Account& State::Find(const Address& address) {
  return accounts_.Get(address, [&](Account& account) { account.address = address; });
}

Slot& State::FindSlot(const Account& account, const U256& key) {
  auto owned_key = key.Resize<5>();
  owned_key.limb[4] = reinterpret_cast<uintptr_t>(&account);
  return slots_.Get(owned_key, [](Slot& /*slot*/) {});
}

const Hash& State::GetHash(Account& account) {
  if (account.hashed_address == Hash{}) {
    account.hashed_address = Keccak256(AddressBytes(account.address).bytes());
  }
  return account.hashed_address;
}

const Hash& State::GetHash(const U256& word) {
  return word_hashes_.Get(word, [&](Hash& hash) { hash = Keccak256(ToHash(word).bytes()); });
}

void State::Read(Account& account) {
  account.loaded = true;
  account.leaf = tries_.Find(root_, GetHash(account));
  if (account.leaf.empty()) {
    account.storage_root = kEmptyTrieRoot;
    account.code_hash = kEmptyCodeHash;
    return;
  }
  RlpReader fields = RlpReader::FromList(account.leaf, "an account");
  account.nonce = fields.Uint64();
  account.balance = fields.Uint256();
  account.storage_root = fields.Hash32();
  account.code_hash = fields.Hash32();
  fields.End();
  account.is_empty_in_trie = account.IsEmpty();
}

void State::ReadSlot(Account& account, const U256& key, Slot& slot) {
  slot.hashed_key = &GetHash(key);
  slot.next_loaded = account.loaded_slots;
  account.loaded_slots = &slot;
  const Bytes leaf = tries_.Find(account.storage_root, *slot.hashed_key);
  if (!leaf.empty()) slot.value = slot.initial = RlpReader(leaf, "a storage slot").Uint256();
}

// Journaled, since a revert may bring back another code hash.
void State::ReadCode(Account& account) {
  if (!account.HasCode()) return Set(account.code, no_code_);
  Set(account.code, codes_.Get(std::bit_cast<U256>(account.code_hash), [&](Code*& code) {
    code = Code::Make(input_.FindPaddedCode(account.code_hash), arena_);
  }));
}

void State::MarkChanged(Account& account) {
  if (!account.changed) changed_.push_back(&account);
  account.changed = true;
}

void State::SetNonce(Account& account, uint64_t nonce) {
  MarkChanged(account);
  Set(account.nonce, nonce);
}

void State::SetBalance(Account& account, const U256& balance) {
  MarkChanged(account);
  Set(account.balance, balance);
}

void State::AddBalance(Account& account, const U256& amount) {
  if (!amount.IsZero()) {
    SetBalance(account, account.balance + amount);
  } else if (account.is_empty_in_trie) {
    pending_deletions_.push_back({&account, false});
  }
}

void State::Transfer(Account& from, Account& to, const U256& amount) {
  if (!amount.IsZero()) SetBalance(from, from.balance - amount);
  AddBalance(to, amount);
}

void State::SetCode(Account& account, Bytes code) {
  MarkChanged(account);
  const Hash hash = code.empty() ? kEmptyCodeHash : Keccak256(code);
  Set(account.code_hash, hash);
  // A witness may leave out code that the block itself deploys, even if older accounts share it.
  Set(account.code, codes_.Get(std::bit_cast<U256>(hash), [&](Code*& cached_code) {
    cached_code = Code::Make(code, arena_);
  }));
}

void State::SetStorage(Account& account, Slot& slot, const U256& value) {
  MarkChanged(account);
  if (slot.written != epoch_) slot.original = slot.value;
  slot.written = epoch_;
  Set(slot.value, value);
}

void State::SetTransient(Slot& slot, const U256& value) {
  if (slot.transient_written != epoch_) slot.transient = {};
  slot.transient_written = epoch_;
  Set(slot.transient, value);
}

void State::SelfDestruct(Account& account) {
  if (account.created != epoch_) return;
  SetBalance(account, {});
  pending_deletions_.push_back({&account, true});
}

void State::Revert(const Checkpoint& checkpoint) {
  for (; journal_.size() > checkpoint.journal; journal_.pop_back()) {
    Store(journal_.back().word, journal_.back().old);
  }
  logs_.resize(checkpoint.logs);
  pending_deletions_.resize(checkpoint.pending_deletion_count);
  refund_ = checkpoint.refund;
}

void State::EndTransaction() {
  for (const auto [account, self_destructed] : pending_deletions_) {
    if (!self_destructed && !account->IsEmpty()) continue;
    MarkChanged(*account);
    account->is_empty_in_trie = false;
    account->nonce = 0;
    account->balance = {};
    account->code_hash = kEmptyCodeHash;
    account->code = no_code_;
    account->storage_root = kEmptyTrieRoot;
    // Unloads the slots, so that each is cleared once however often the account self-destructs.
    for (Slot* slot = std::exchange(account->loaded_slots, nullptr); slot != nullptr;
         slot = slot->next_loaded) {
      slot->value = slot->initial = {};
      slot->hashed_key = nullptr;
    }
  }
  pending_deletions_.clear();
  journal_.clear();
  logs_.clear();
  refund_ = 0;
  ++epoch_;
}

Hash State::CommitStorage(const Account& account) {
  storage_changes_.clear();
  for (const Slot* slot = account.loaded_slots; slot != nullptr; slot = slot->next_loaded) {
    if (slot->value == slot->initial) continue;
    RlpWriter leaf({arena_.New<uint8_t>(kMaxWordRlp), kMaxWordRlp});
    if (!slot->value.IsZero()) leaf.Uint256(slot->value);
    storage_changes_.push_back({*slot->hashed_key, sizeof(Hash), leaf.bytes()});
  }
  return tries_.Update(account.storage_root, storage_changes_);
}

Hash State::Commit() {
  std::vector<TrieChange> changes;
  changes.reserve(changed_.size());
  for (const Account* account : changed_) {
    RlpWriter leaf({arena_.New<uint8_t>(kMaxAccountRlp), kMaxAccountRlp});
    if (account->is_empty_in_trie || !account->IsEmpty()) {
      leaf.Hash32(account->code_hash);
      leaf.Hash32(CommitStorage(*account));
      leaf.Uint256(account->balance);
      leaf.Uint64(account->nonce);
      leaf.CloseList();
    }
    if (!std::ranges::equal(leaf.bytes(), account->leaf)) {
      changes.push_back({account->hashed_address, sizeof(Hash), leaf.bytes()});
    }
  }
  return tries_.Update(root_, changes);
}

}  // namespace spillway::validator
