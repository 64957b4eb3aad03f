#include "zkvm/air/keccak/sponge.h"

#include <vector>

#include "zkvm/air/keccak/sparse.h"

namespace spillway::keccak_air {
namespace {

constexpr int kDigestLimbs = kDigestLanes * kLaneLimbs;

std::vector<Expr> PrependTag(const Expr& tag, std::span<const Expr> limbs) {
  std::vector<Expr> tuple = {tag};
  for (const Expr& limb : limbs) tuple.push_back(limb);
  return tuple;
}

// `padded` is 0 on the message and 1 after it, where the block must read 0x01, 0, ..., 0, 0x80.
void ConstrainPadding(Table& table, std::span<const Expr> block, std::span<const Expr> padded) {
  std::vector<Expr> flags;
  std::vector<Expr> bytes;
  for (int i = 0; i < kRateBytes; ++i) {
    const Expr starts = i == 0 ? padded[i] : padded[i] - padded[i - 1];
    flags.push_back(padded[i] * (padded[i] - 1));
    flags.push_back(starts * (padded[i] - 1));
    bytes.push_back(padded[i] * (block[i] - starts - (i == kRateBytes - 1 ? ToSparse(0x80) : 0)));
  }
  table.OnEveryRow("padding runs to the end of the block", flags);
  table.OnEveryRow("padding is 10*1", bytes);
}

// AbsorbRows fills the columns in this order.
void AddAbsorbTable(Air& air, const SparseLookups& lookups, const PermutationBuses& keccak_f) {
  Table& table = air.AddTable("absorb");
  table.AllowSplitting();
  const std::vector<Expr> before = table.Columns("before", kStateLimbs);
  const Expr active = table.Column("active");
  const Expr chained = table.Column("chained");
  const Expr tag = table.Column("tag");
  const std::vector<Expr> block = table.Columns("block", kRateBytes);
  const std::vector<Expr> padded = table.Columns("padded", kRateBytes);
  const std::vector<Expr> sum = table.Columns("sum", 2 * kStateLimbs);

  // Either way `before` is in sparse form, with no range check of its own.
  std::vector<Expr> initial = before;
  for (Expr& limb : initial) limb *= 1 - chained;
  table.OnEveryRow("a string starts from the zero state", initial);
  table.OnEveryRow("only a block continues a string", {chained * (1 - active)});
  table.Receive(keccak_f.output, PrependTag(0, before), chained);

  ConstrainPadding(table, block, padded);
  table.OnEveryRow("the last block is padded", {tag * (1 - padded.back())});

  // input = before ^ block, because the digits of `sum` = input + before + block are even.
  std::vector<Expr> input;
  for (int i = 0; i < 2 * kStateLimbs; i += 2) {
    input.push_back(JoinBytes(sum[i], sum[i + 1]) - before[i / 2]);
    if (i < kRateBytes) input.back() -= JoinBytes(block[i], block[i + 1]);
  }
  table.Send(keccak_f.input, PrependTag(tag, input), active);
  for (const Expr& byte : sum) lookups.RequireEven(table, active, byte);
  for (int i = 0; i < kRateBytes; i += 2) {
    lookups.RequireBytes(table, active, block[i], block[i + 1]);
  }
}

// SqueezeRows fills the columns in this order.
void AddSqueezeTable(Air& air, const PermutationBuses& keccak_f, Bus digests) {
  Table& table = air.AddTable("squeeze");
  table.AllowSplitting();
  const std::vector<Expr> state = table.Columns("state", kStateLimbs);
  const Expr active = table.Column("active");
  const Expr tag = table.Column("tag");
  table.Receive(keccak_f.output, PrependTag(tag, state), active);
  table.Send(digests, PrependTag(tag, std::span(state).first(kDigestLimbs)), active);
}

}  // namespace

Bus AddSpongeTables(Air& air, const SparseLookups& lookups, const PermutationBuses& keccak_f) {
  const Bus digests = air.AddBus("digests", 1 + kDigestLimbs);
  AddAbsorbTable(air, lookups, keccak_f);
  AddSqueezeTable(air, keccak_f, digests);
  return digests;
}

BusMessage MakeDigestClaim(Bus digests, uint32_t tag, const Digest& digest) {
  BusMessage claim = {
      .bus = digests, .tuple = std::vector<uint64_t>(1 + kDigestLimbs), .multiplicity = -1};
  claim.tuple[0] = tag;
  for (int i = 0; i < kDigestLimbs; ++i) {
    claim.tuple[1 + i] = JoinBytes<uint64_t>(ToSparse(digest[2 * i]), ToSparse(digest[2 * i + 1]));
  }
  return claim;
}

}  // namespace spillway::keccak_air
