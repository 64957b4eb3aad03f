#include "zkvm/air/keccak/permutation.h"

#include <string>
#include <vector>

#include "absl/strings/str_cat.h"

namespace spillway::keccak_air {
namespace {

// A lane's columns, cut so that both its bytes and those of one rotation of it have degree one.
class Lane {
 public:
  Lane() = default;
  Lane(Table& table, const std::string& name, int rotation) : rotation_(rotation) {
    for (int i = 0; i < kLaneBytes; ++i) {
      if (cut() != 0) pieces_[i].low = table.Column(absl::StrCat(name, "[", i, "].low"));
      pieces_[i].high = table.Column(absl::StrCat(name, "[", i, "]", cut() != 0 ? ".high" : ""));
    }
  }

  int cut() const { return GetCutBit(rotation_); }
  const CutByte& pieces(int byte) const { return pieces_[byte]; }

  Expr Byte(int byte) const {
    return pieces_[byte].low + pieces_[byte].high * GetDigitWeight(cut());
  }

  Expr GetRotatedByte(int byte) const {
    const int source = (8 * byte + 64 - rotation_) / 8;
    return pieces_[source % kLaneBytes].high +
           pieces_[(source + 1) % kLaneBytes].low * GetDigitWeight(8 - cut());
  }

 private:
  int rotation_ = 0;
  std::array<CutByte, kLaneBytes> pieces_;
};

// Row `step` holds the ThetaStep of the state after that many rounds. On the last row c and d are
// zero, so that `a` is the output. PermutationRows fills these in the same order.
struct Columns {
  explicit Columns(Table& table)
      : active(table.Column("active")),
        first(table.Column("first")),
        last(table.Column("last")),
        step(table.Column("step")),
        tag(table.Column("tag")),
        running(active - last) {
    for (int i = 0; i < keccak::kLanes; ++i) {
      a[i] = Lane(table, absl::StrCat("a[", i, "]"), keccak::RhoOffset(i));
    }
    for (int x = 0; x < 5; ++x) c[x] = Lane(table, absl::StrCat("c[", x, "]"), 1);
    for (int x = 0; x < 5; ++x) d[x] = Lane(table, absl::StrCat("d[", x, "]"), 0);
    d_iota = table.Columns("d_iota", kIotaBytes);
  }

  // The XOR mask from the previous round's chi to `a`: iota and theta combined.
  Expr Mask(int lane, int byte) const {
    for (int i = 0; i < kIotaBytes; ++i) {
      if (lane == 0 && byte == GetIotaByteIndex(i)) return d_iota[i];
    }
    return d[lane % 5].Byte(byte);
  }

  Expr active;  // not padding
  Expr first;
  Expr last;
  Expr step;
  Expr tag;
  Expr running;  // a round leads from this row to the next
  keccak::State<Lane> a;
  std::array<Lane, 5> c;
  std::array<Lane, 5> d;
  std::vector<Expr> d_iota;  // the bytes of d[0] that iota changes, changed
};

// All four flags are selectors of some bus, so the library keeps them boolean. The constraints
// wrap around the instance: no run can be cut short at either end, and none can close into a ring,
// because its step only grows.
void ConstrainRuns(Table& table, const Columns& row) {
  table.OnEveryRow("a row starts a run or continues one",
                   {row.active.Next() - row.first.Next() - row.running});
  table.OnEveryRow("steps count from zero", {row.step.Next() - row.running * (row.step + 1)});
  table.OnEveryRow("a run has 24 rounds", {row.last * (row.step - keccak::kRounds)});
  table.OnEveryRow("a run keeps its tag", {row.running * (row.tag.Next() - row.tag)});
}

// The lookups for d range-check c and d, too.
void ConstrainTheta(Table& table, const Columns& row, const SparseLookups& lookups) {
  Expr all_of_c;
  for (int x = 0; x < 5; ++x) {
    for (int i = 0; i < kLaneBytes; ++i) {
      lookups.RequireXor(table, row.active, row.c[(x + 4) % 5].pieces(i),
                         row.c[(x + 1) % 5].GetRotatedByte(i), row.d[x].Byte(i));
      all_of_c += row.c[x].Byte(i);
    }
  }
  table.OnEveryRow("the output skips theta", {row.last * all_of_c});

  // c is the parity of five lanes of a ^ d, in which d counts once.
  for (int x = 0; x < 5; ++x) {
    for (int i = 0; i < kLaneBytes; ++i) {
      Expr sum = row.d[x].Byte(i) - row.c[x].Byte(i);
      for (int y = 0; y < 5; ++y) sum += row.a[x + 5 * y].Byte(i);
      lookups.RequireEven(table, row.running, sum);
    }
  }
}

// The rest of the round, up to the next row's `a`. Rho and pi only choose the columns.
void ConstrainChiAndIota(Table& table, const Columns& row, const SparseLookups& lookups) {
  for (int i = 0; i < kIotaBytes; ++i) {
    lookups.RequireIota(table, row.active, row.step, i, row.d[0].Byte(GetIotaByteIndex(i)),
                        row.d_iota[i]);
  }
  keccak::State<Lane> b;
  for (int lane = 0; lane < keccak::kLanes; ++lane) b[keccak::PiTarget(lane)] = row.a[lane];
  for (int y = 0; y < keccak::kLanes; y += 5) {
    for (int i = 0; i < kLaneBytes; ++i) {
      const auto byte_at = [&](int x) { return b[y + x % 5].GetRotatedByte(i); };
      for (int x = 0; x < 5; ++x) {
        lookups.RequireChi(table, row.running, {byte_at(x), byte_at(x + 1), byte_at(x + 2)},
                           row.Mask(y + x, i).Next(), row.a[y + x].Byte(i).Next());
      }
    }
  }
}

}  // namespace

PermutationBuses AddPermutationTable(Air& air, const SparseLookups& lookups) {
  const PermutationBuses buses = {.input = air.AddBus("keccak-f input", 1 + kStateLimbs),
                                  .output = air.AddBus("keccak-f output", 1 + kStateLimbs)};
  Table& table = air.AddTable("keccak-f");
  table.AllowSplitting(kRowsPerPermutation);
  const Columns row(table);

  ConstrainRuns(table, row);
  for (const Lane& lane : row.a) {
    for (int i = 0; i < kLaneBytes; i += 2) {
      lookups.RequirePieces(table, row.active, lane.cut(), lane.pieces(i), lane.pieces(i + 1));
    }
  }
  ConstrainTheta(table, row, lookups);
  ConstrainChiAndIota(table, row, lookups);

  // Since d is zero on the last row, one tuple serves both buses.
  std::vector<Expr> tuple = {row.tag};
  for (int lane = 0; lane < keccak::kLanes; ++lane) {
    const Lane& a = row.a[lane];
    const Lane& d = row.d[lane % 5];
    for (int i = 0; i < kLaneBytes; i += 2) {
      tuple.push_back(JoinBytes(a.Byte(i), a.Byte(i + 1)) + JoinBytes(d.Byte(i), d.Byte(i + 1)));
    }
  }
  table.Receive(buses.input, tuple, row.first);
  table.Send(buses.output, tuple, row.last);
  return buses;
}

}  // namespace spillway::keccak_air
