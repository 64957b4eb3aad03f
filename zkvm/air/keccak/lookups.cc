#include "zkvm/air/keccak/lookups.h"

#include <string>
#include <utility>
#include <vector>

#include "absl/strings/str_cat.h"
#include "zkvm/air/keccak/sparse.h"

namespace spillway::keccak_air {
namespace {

// Adds a bus whose tuples are make_tuple(a, b), for all bytes a and b.
template <class TupleFunction>
Bus AddLookup(Air& air, Table& table, const std::string& name, const TupleFunction& make_tuple) {
  const int width = make_tuple(0, 0).size();
  std::vector<Expr> columns;
  for (int i = 0; i < width; ++i) {
    std::vector<uint64_t> values(1 << 16);
    for (uint32_t row = 0; row < values.size(); ++row) {
      values[row] = make_tuple(row % 256, row / 256)[i];
    }
    columns.push_back(table.Preprocessed(absl::StrCat(name, "[", i, "]"), std::move(values)));
  }
  const Bus bus = air.AddBus(name, width);
  table.AnswerLookups(bus, columns);
  return bus;
}

}  // namespace

SparseLookups::SparseLookups(Air& air) {
  Table& table = air.AddTable("sparse bytes");
  bytes_ = AddLookup(air, table, "bytes",
                     [](uint32_t a, uint32_t b) { return std::array{ToSparse(a), ToSparse(b)}; });
  for (int bits = 1; bits <= 4; ++bits) {
    const uint32_t mask = (1 << bits) - 1;
    pieces_[bits - 1] = AddLookup(air, table, absl::StrCat("pieces of ", bits, " and ", 8 - bits),
                                  [=](uint32_t a, uint32_t b) {
                                    return std::array{ToSparse(a & mask), ToSparse(a >> bits),
                                                      ToSparse(b & mask), ToSparse(b >> bits)};
                                  });
  }
  xor_ = AddLookup(air, table, "xor", [](uint32_t a, uint32_t b) {
    return std::array{ToSparse(a & 0x7F), ToSparse(a >> 7), ToSparse(b), ToSparse(a ^ b)};
  });
  iota_ = AddLookup(air, table, "iota", [](uint32_t a, uint32_t b) {
    const uint32_t step = b / kIotaBytes;
    const uint32_t index = b % kIotaBytes;
    return std::array{
        step, index, ToSparse(a),
        ToSparse(a) ^ GetSparseByte(GetPreviousRoundConstant(step), GetIotaByteIndex(index))};
  });
  // Digits from {0, 2, 4, 6}.
  even_ = AddLookup(air, table, "even", [](uint32_t a, uint32_t b) {
    return std::array{2 * ToSparse(a) + 4 * ToSparse(b)};
  });
  // Digits from {0, 1, 4, 5}.
  chi_ = AddLookup(air, table, "chi", [](uint32_t a, uint32_t b) {
    return std::array{ToSparse(a) + 4 * ToSparse(b)};
  });
}

void SparseLookups::RequireBytes(Table& table, const Expr& when, const Expr& a,
                                 const Expr& b) const {
  table.Send(bytes_, {a, b}, when);
}

void SparseLookups::RequirePieces(Table& table, const Expr& when, int cut, const CutByte& a,
                                  const CutByte& b) const {
  if (cut == 0) {
    RequireBytes(table, when, a.high, b.high);
  } else if (cut <= 4) {
    table.Send(pieces_[cut - 1], {a.low, a.high, b.low, b.high}, when);
  } else {
    table.Send(pieces_[8 - cut - 1], {a.high, a.low, b.high, b.low}, when);
  }
}

void SparseLookups::RequireXor(Table& table, const Expr& when, const CutByte& a, const Expr& b,
                               const Expr& out) const {
  table.Send(xor_, {a.low, a.high, b, out}, when);
}

void SparseLookups::RequireIota(Table& table, const Expr& when, const Expr& step, int index,
                                const Expr& in, const Expr& out) const {
  table.Send(iota_, {step, index, in, out}, when);
}

void SparseLookups::RequireEven(Table& table, const Expr& when, const Expr& sum) const {
  table.Send(even_, {sum}, when);
}

void SparseLookups::RequireChi(Table& table, const Expr& when, const std::array<Expr, 3>& b,
                               const Expr& mask, const Expr& out) const {
  // For single bits, ~b1 & b2 is half of 1 - b1 + b2, rounded down. So the claim is that half of
  // this digit, which lies in [-2, 6], rounds down to an even number.
  const Expr linear = b[0] + mask - out;
  table.Send(chi_, {linear + linear + ToSparse(0xFF) - b[1] + b[2]}, when);
}

}  // namespace spillway::keccak_air
