// The rollup's tables and buses.
#include "spillway/air.h"

#include <cstdint>
#include <numeric>
#include <span>
#include <string>
#include <vector>

#include "rollup.h"
#include "state_hash.h"

namespace rollup {
namespace {

using spillway::Air;
using spillway::Bus;
using spillway::Expr;
using spillway::Table;

constexpr Bus kBatch = {0};   // (index, from, to, amount)
constexpr Bus kLedger = {1};  // (account, time of its last change, balance)
constexpr Bus kLimbs = {2};   // (a number below 2^16)

// Hashes every balance into a public root, one round per row. The old state sends each account on
// the ledger bus at time 0, and the new state receives it.
void AddState(Air& air, bool is_old) {
  const std::string root = is_old ? "old root " : "new root ";
  Table& table = air.AddTable(is_old ? "old state" : "new state");
  table.SetHeight(uint64_t{kAccounts} * kRounds);
  const Expr account = table.Column("account");
  const Expr time = table.Column("time");
  const Expr balance = table.Column("balance");

  std::vector<uint64_t> pattern(kRounds);
  pattern[0] = 1;
  const Expr absorbs = table.Periodic("absorbs", pattern);
  table.OnFirstRow("starts at account 0", {account});
  table.OnTransition("counts accounts", {account.Next() - account - absorbs.Next()});
  table.OnEveryRow("idles between accounts", {(1 - absorbs) * balance, (1 - absorbs) * time});
  if (is_old) {
    table.OnEveryRow("starts at time 0", {time});
    table.Send(kLedger, {account, time, balance}, absorbs);
  } else {
    table.Receive(kLedger, {account, time, balance}, absorbs);
  }

  Lanes<Expr> state;
  Lanes<Expr> constants;
  for (int i = 0; i < kLanes; ++i) {
    for (int round = 0; round < kRounds; ++round) pattern[round] = RoundConstant(round, i).value();
    constants[i] = table.Periodic("constant " + std::to_string(i), pattern);
    state[i] = table.Column("lane " + std::to_string(i));
  }
  const Lanes<Expr> after = Round(state, balance, constants);
  for (int i = 0; i < kLanes; ++i) {
    const std::string lane = std::to_string(i);
    table.OnFirstRow("clears lane " + lane, {state[i]});
    table.OnTransition("mixes lane " + lane, {state[i].Next() - after[i]});
    if (i < kRootLanes) {
      table.OnLastRow("ends at root " + lane, {after[i] - air.Public(root + lane)});
    }
  }
}

// Receives an account's latest tuple from the ledger bus, and sends the updated one.
void AddUpdate(Table& table, const std::string& name, const Expr& account, const Expr& time,
               const Expr& change, const Expr& is_real) {
  const Expr last_time = table.Column(name + " last time");
  const Expr low = table.Column(name + " balance low");
  const Expr high = table.Column(name + " balance high");
  const Expr balance = low + high * (1 << 16);
  table.Receive(kLedger, {account, last_time, balance - change}, is_real);
  table.Send(kLedger, {account, time, balance}, is_real);
  // Range checks: the new balance has 32 bits, and time is greater than last_time.
  for (const Expr& limb : {low, high, time - last_time - 1}) table.Send(kLimbs, {limb}, is_real);
}

void AddTransfers(Air& air) {
  Table& table = air.AddTable("transfers");
  table.AllowSplitting();
  const Expr is_real = table.Column("is real");  // 0 on the padding
  const Expr index = table.Column("index");
  const Expr from = table.Column("from");
  const Expr to = table.Column("to");
  const Expr amount = table.Column("amount");
  table.Receive(kBatch, {index, from, to, amount}, is_real);
  AddUpdate(table, "sender", from, 2 * index + 1, -amount, is_real);
  AddUpdate(table, "recipient", to, 2 * index + 2, amount, is_real);
}

void AddLimbs(Air& air) {
  std::vector<uint64_t> all(1 << 16);
  std::iota(all.begin(), all.end(), 0);
  Table& table = air.AddTable("limbs");
  table.AnswerLookups(kLimbs, {table.Preprocessed("value", all)});
}

}  // namespace

Air MakeAir() {
  Air air;
  air.AddBus("batch", 4);  // in the order of the Bus ids above
  air.AddBus("ledger", 3);
  air.AddBus("limbs", 1);
  AddState(air, /*is_old=*/true);
  AddState(air, /*is_old=*/false);
  AddTransfers(air);
  AddLimbs(air);
  return air;
}

spillway::Statement MakeStatement(const Root& old_root, const Root& new_root,
                                  std::span<const Transfer> batch) {
  spillway::Statement statement;
  for (const Root& root : {old_root, new_root}) {
    for (const uint64_t lane : root) statement.public_values.push_back(lane);
  }
  for (uint64_t i = 0; i < batch.size(); ++i) {
    statement.messages.push_back({kBatch, {i, batch[i].from, batch[i].to, batch[i].amount}});
  }
  return statement;
}

}  // namespace rollup
