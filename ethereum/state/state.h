// Accounts and their storage during a block: read from the tries on demand, changed under a
// journal, and written back once at the end.
//
// Finding or warming an account or a slot never reads a trie, because witnesses leave out what
// execution does not look at.
#ifndef SPILLWAY_ETHEREUM_STATE_STATE_H_
#define SPILLWAY_ETHEREUM_STATE_STATE_H_

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "ethereum/primitives/arena.h"
#include "ethereum/primitives/hash_map.h"
#include "ethereum/primitives/input.h"
#include "ethereum/primitives/types.h"
#include "ethereum/state/code.h"
#include "ethereum/state/trie.h"

namespace spillway::validator {

// A transaction's or a system call's number in the block, from 1. A field that holds the current
// one is set, so that nothing needs clearing between transactions.
using Epoch = uint64_t;

struct Slot {
  U256 value;
  U256 original;  // the value before the transaction, if it was written in `written`
  U256 initial;   // the value in the trie
  U256 transient;
  Epoch warm;
  Epoch written;
  Epoch transient_written;
  const Hash* hashed_key;  // null until the slot is loaded
  Slot* next_loaded;       // of the same account
};

struct Account {
  bool HasCode() const { return code_hash != kEmptyCodeHash; }
  bool IsEmpty() const { return nonce == 0 && balance.IsZero() && !HasCode(); }

  Address address;
  Hash hashed_address;
  Epoch warm;
  Epoch created;
  bool loaded;

  // The rest holds once the account is loaded.
  bool changed;
  bool is_empty_in_trie;  // the trie holds it though it is empty, as EIP-161 no longer allows
  uint64_t nonce;
  U256 balance;
  Hash code_hash;
  Code* code;  // null until it is needed
  Hash storage_root;
  Slot* loaded_slots;
  Bytes leaf;  // its value in the trie
};

struct Log {
  Account* account;
  std::span<const U256> topics;
  Bytes data;
};

class State {
 public:
  struct Checkpoint {
    size_t journal;
    size_t logs;
    size_t pending_deletion_count;
    int64_t refund;
  };

  State(const Hash& root, const KeyedHasher& hasher, Input& input, Tries& tries, Arena& arena);

  const KeyedHasher& hasher() const { return hasher_; }

  Account& Find(const Address& address);
  Account& Load(Account& account) {
    if (!account.loaded) Read(account);
    return account;
  }
  Account& Load(const Address& address) { return Load(Find(address)); }

  Slot& FindSlot(const Account& account, const U256& key);
  // The account must be loaded, here and below.
  void LoadSlot(Account& account, const U256& key, Slot& slot) {
    if (slot.hashed_key == nullptr) ReadSlot(account, key, slot);
  }
  Code& GetCode(Account& account) {
    if (account.code == nullptr) ReadCode(account);
    return *account.code;
  }

  // Marks an account or a slot as accessed, and returns whether it was cold (EIP-2929).
  template <class Entry>
  bool Warm(Entry& entry) {
    if (entry.warm == epoch_) return false;
    Set(entry.warm, epoch_);
    return true;
  }

  void SetNonce(Account& account, uint64_t nonce);
  void SetBalance(Account& account, const U256& balance);
  void AddBalance(Account& account, const U256& amount);
  void Transfer(Account& from, Account& to, const U256& amount);
  // The code must last as long as the state, and be padded.
  void SetCode(Account& account, Bytes code);

  const U256& GetOriginalValue(const Slot& slot) const {
    return slot.written == epoch_ ? slot.original : slot.value;
  }
  void SetStorage(Account& account, Slot& slot, const U256& value);
  U256 GetTransientValue(const Slot& slot) const {
    return slot.transient_written == epoch_ ? slot.transient : U256{};
  }
  void SetTransient(Slot& slot, const U256& value);

  void MarkCreated(Account& account) const { account.created = epoch_; }
  // EIP-6780: only a contract of this transaction is removed, when the transaction ends.
  void SelfDestruct(Account& account);

  void AddLog(const Log& log) { logs_.push_back(log); }
  std::span<const Log> logs() const { return logs_; }
  void AddRefund(int64_t gas) { refund_ += gas; }
  int64_t refund() const { return refund_; }

  Checkpoint Save() const {
    return {journal_.size(), logs_.size(), pending_deletions_.size(), refund_};
  }
  void Revert(const Checkpoint& checkpoint);
  // Applies the pending deletions, and clears logs, refunds, access lists and transient storage.
  void EndTransaction();

  // The root of the state as it is now.
  Hash Commit();

  // Each of these hashes is computed once in a block.
  const Hash& GetHash(Account& account);
  const Hash& GetHash(const U256& word);

 private:
  struct Undo {
    void* word;
    uint64_t old;
  };

  struct PendingDeletion {
    Account* account;
    bool self_destructed;  // or else touched, and removed only if it is empty
  };

  template <class T>
  SPILLWAY_ALWAYS_INLINE void Set(T& field, const T& value) {
    auto* const bytes = reinterpret_cast<uint8_t*>(&field);
    constexpr size_t kSize = sizeof(T[1]);
    for (size_t i = 0; i < kSize; i += 8) {
      const uint64_t old = crypto::Load(bytes + i);
      if (old != crypto::Load(reinterpret_cast<const uint8_t*>(&value) + i)) {
        journal_.push_back({bytes + i, old});
      }
    }
    field = value;
  }

  void Read(Account& account);
  void ReadSlot(Account& account, const U256& key, Slot& slot);
  void ReadCode(Account& account);
  void MarkChanged(Account& account);
  Hash CommitStorage(const Account& account);

  Hash root_;
  KeyedHasher hasher_;
  Input& input_;
  Tries& tries_;
  Arena& arena_;
  HashMap<Address, Account> accounts_;
  HashMap<crypto::UInt<5>, Slot> slots_;  // by key and account
  HashMap<U256, Hash> word_hashes_;
  HashMap<U256, Code*> codes_;
  Code* no_code_;

  Epoch epoch_ = 1;
  int64_t refund_ = 0;
  std::vector<Undo> journal_;
  std::vector<Log> logs_;
  std::vector<PendingDeletion> pending_deletions_;
  std::vector<Account*> changed_;
  std::vector<TrieChange> storage_changes_;
};

}  // namespace spillway::validator

#endif  // SPILLWAY_ETHEREUM_STATE_STATE_H_
