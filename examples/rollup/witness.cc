// Executes a batch, and records the rows that air.cc constrains.
#include <cstdint>
#include <span>
#include <vector>

#include "rollup.h"
#include "spillway/field.h"
#include "spillway/trace.h"
#include "state_hash.h"

namespace rollup {
namespace {

using spillway::Fp;

constexpr int kStateColumns = 3 + kLanes;
constexpr int kTransferColumns = 5 + 2 * 3;

struct Account {
  Fp balance;
  uint64_t time = 0;
};

Root HashState(std::span<const Account> accounts, std::vector<uint64_t>& cells) {
  Lanes<Fp> constants[kRounds];
  for (int round = 0; round < kRounds; ++round) {
    for (int i = 0; i < kLanes; ++i) constants[round][i] = RoundConstant(round, i);
  }
  Lanes<Fp> state = {};
  for (uint64_t id = 0; id < accounts.size(); ++id) {
    for (int round = 0; round < kRounds; ++round) {
      const Account absorbed = round == 0 ? accounts[id] : Account{};
      cells.insert(cells.end(), {id, absorbed.time, absorbed.balance.value()});
      for (const Fp lane : state) cells.push_back(lane.value());
      state = Round(state, absorbed.balance, constants[round]);
    }
  }
  return {state[0].value(), state[1].value(), state[2].value(), state[3].value()};
}

void Update(Account& account, uint64_t time, Fp change, std::vector<uint64_t>& cells) {
  const Fp balance = account.balance + change;
  cells.insert(cells.end(), {account.time, balance.value() & 0xFFFF, balance.value() >> 16});
  account = {balance, time};
}

}  // namespace

Witness Execute(std::span<const uint32_t> balances, std::span<const Transfer> batch) {
  std::vector<Account> accounts;
  for (const uint32_t balance : balances) accounts.push_back({Fp(balance)});
  Witness witness;
  witness.old_root = HashState(accounts, witness.old_state);
  for (uint64_t i = 0; i < batch.size(); ++i) {
    const auto [from, to, amount] = batch[i];
    witness.transfers.insert(witness.transfers.end(), {1, i, from, to, amount});
    Update(accounts.at(from), 2 * i + 1, -Fp(amount), witness.transfers);
    Update(accounts.at(to), 2 * i + 2, Fp(amount), witness.transfers);
  }
  witness.new_root = HashState(accounts, witness.new_state);
  return witness;
}

spillway::Shard Witness::Traces() const {
  return {spillway::Trace().AddRowMajor(old_state, kStateColumns),
          spillway::Trace().AddRowMajor(new_state, kStateColumns),
          spillway::Trace().AddRowMajor(transfers, kTransferColumns)};
}

}  // namespace rollup
