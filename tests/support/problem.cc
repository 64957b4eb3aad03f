#include "tests/support/problem.h"

#include <numeric>
#include <string_view>
#include <utility>

#include "spillway/field.h"
#include "util/status_macros.h"

namespace spillway::test {
namespace {

void AddByteTable(Air& air, Bus bus) {
  Cells all(256);
  std::iota(all.begin(), all.end(), 0);
  Table& bytes = air.AddTable("bytes");
  bytes.AnswerLookups(bus, {bytes.Preprocessed("value", all)});
}

}  // namespace

Prover MakeQuietProver(ProverOptions options) {
  if (!options.log) options.log = [](std::string_view) {};
  return Prover(std::move(options));
}

absl::StatusOr<Proof> Problem::Prove(ProverOptions options, Report* report) const {
  const Prover prover = MakeQuietProver(std::move(options));
  ASSIGN_OR_RETURN(const ProvingKey key, prover.Setup(air, parameters));
  return prover.ProveShards(key, shards, statement, {.report = report});
}

absl::StatusOr<ProvingKey> Problem::Key() const {
  return Prover({.strategy = StrategyChoice::kHost}).Setup(air, parameters);
}

Payments::Payments(uint64_t count, uint64_t shard_count) {
  const Bus byte = air.AddBus("byte", 1);
  const Bus paid = air.AddBus("paid", 2);

  Table& payer = air.AddTable("payments");
  payer.AllowSplitting();
  const Expr from = payer.Column("from");
  const Expr amount = payer.Column("amount");
  const Expr is_real = payer.Column("is_real");
  payer.Send(byte, {amount}, is_real);
  payer.Send(paid, {from, amount}, is_real);

  Table& payee = air.AddTable("receipts");
  const Expr sender = payee.Column("from");
  const Expr received = payee.Column("amount");
  const Expr total = payee.Column("total");
  const Expr weight = payee.Periodic("weight", {1, 2});
  payee.Receive(paid, {sender, received});
  payee.OnFirstRow("starts with the first", {total - received});
  payee.OnTransition("adds", {total.Next() - total - (weight * received).Next()});
  payee.OnLastRow("ends at the total", {total - air.Public("total")});

  AddByteTable(air, byte);

  payments = Keep(Cells(3 * count, 1));
  receipts = Keep(Cells(3 * kReceipts));
  uint64_t sum = 0;
  for (uint64_t i = 0; i < count; ++i) {
    const uint64_t account = payments[3 * i] = 1000 + i;
    const uint64_t value = payments[3 * i + 1] = i * 37 % 256;
    if (i < kReceipts) {
      receipts[i] = account;
      receipts[kReceipts + i] = value;
      receipts[2 * kReceipts + i] = sum += (1 + i % 2) * value;
    } else {
      statement.messages.push_back({paid, {account, value}, -1});
    }
  }
  statement.public_values = {sum};
  for (uint64_t s = 0; s < shard_count; ++s) {
    const uint64_t first = count * s / shard_count;
    const uint64_t end = count * (s + 1) / shard_count;
    shards.push_back({Trace().AddRowMajor(payments.subspan(3 * first, 3 * (end - first)), 3),
                      s == 0 ? Trace().AddColumnMajor(receipts, 3) : Trace()});
  }
}

Relay::Relay(uint64_t rows) {
  const Bus byte = air.AddBus("byte", 1);
  const Bus relayed = air.AddBus("relayed", 2);
  Table& sender = air.AddTable("sent");
  const std::vector<Expr> x = sender.Columns("x", kWidth);
  sender.OnTransition("counts", {x[0].Next() - x[0] - 1});
  for (uint64_t c = 2; c < kWidth; ++c)
    sender.OnEveryRow("multiplies", {x[c] - x[c - 1] * x[c - 2] - 1});
  sender.Send(byte, {x[1]});
  sender.Send(relayed, {x[0], x.back()});
  Table& receiver = air.AddTable("received");
  const std::vector<Expr> y = receiver.Columns("y", 4);
  receiver.Receive(relayed, {y[0], y[1]});
  receiver.Receive(relayed, {y[2], y[3]});
  AddByteTable(air, byte);

  sent = Keep(Cells(rows * kWidth));
  const std::span<uint64_t> received = Keep(Cells(2 * rows));
  for (uint64_t i = 0; i < rows; ++i) {
    received[2 * i] = sent[i] = i;
    sent[rows + i] = i * 37 % 256;
    for (uint64_t at = 2 * rows + i; at < sent.size(); at += rows) {
      received[2 * i + 1] = sent[at] =
          (Fp(sent[at - rows]) * Fp(sent[at - 2 * rows]) + Fp(1)).value();
    }
  }
  shards = {{Trace().AddColumnMajor(sent, kWidth), Trace().AddRowMajor(received, 4)}};
}

}  // namespace spillway::test
