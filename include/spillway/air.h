// Defines an AIR: tables of columns, constraints on their rows, and buses between them.
//
// Errors are deferred: the first usage error is recorded, and Prover::Setup returns it.
#ifndef SPILLWAY_AIR_H_
#define SPILLWAY_AIR_H_

#include <concepts>
#include <cstdint>
#include <deque>
#include <memory>
#include <span>
#include <string_view>
#include <type_traits>
#include <utility>
#include <vector>

#include "spillway/field.h"
#include "spillway/status.h"

namespace spillway {

class AirBuilder;

// A polynomial in one table's columns and the public values. Cheap to copy, and valid while its
// Air lives. Equal subexpressions are evaluated once, however often they are written.
class Expr {
 public:
  Expr() = default;  // zero
  // Constants convert implicitly, so that `1 - a` is an expression. -1 means p - 1.
  Expr(Fp constant) : constant_(constant) {}  // NOLINT(google-explicit-constructor)
  template <std::integral Integer>
  Expr(Integer constant)  // NOLINT(google-explicit-constructor)
      : constant_(std::is_signed_v<Integer> ? FromSigned(static_cast<int64_t>(constant))
                                            : Fp(static_cast<uint64_t>(constant))) {}

  // The same expression on the next row. The row after the last is the first.
  Expr Next() const;

  friend Expr operator+(const Expr& a, const Expr& b);
  friend Expr operator-(const Expr& a, const Expr& b);
  friend Expr operator*(const Expr& a, const Expr& b);
  friend Expr operator-(const Expr& a) { return Expr() - a; }
  Expr& operator+=(const Expr& other) { return *this = *this + other; }
  Expr& operator-=(const Expr& other) { return *this = *this - other; }
  Expr& operator*=(const Expr& other) { return *this = *this * other; }

 private:
  friend class AirBuilder;

  AirBuilder* builder_ = nullptr;  // null for a constant
  uint32_t node_ = 0;
  Fp constant_;
};

// A channel for tuples of one width. Over the whole proof, every tuple must be received exactly as
// often as it is sent.
struct Bus {
  uint32_t id = 0;  // buses are numbered in the order they are added
};

// How many times a row sends or receives its tuple.
class Multiplicity {
 public:
  // Multiplicity 1 where `selector` is 1, and 0 where it is 0. The library constrains `selector` to
  // be boolean, since a multiplicity of -1 would cancel any message.
  template <std::convertible_to<Expr> Selector>
  Multiplicity(const Selector& selector)  // NOLINT(google-explicit-constructor)
      : count_(selector) {}

  // `count` times. The library adds no constraint: yours must keep `count` in [0, bound].
  static Multiplicity AtMost(uint32_t bound, const Expr& count) {
    Multiplicity result(count);
    result.promised_bound_ = bound;
    return result;
  }

 private:
  friend class AirBuilder;

  Expr count_;
  int64_t promised_bound_ = -1;
};

// A matrix of field elements, with a power-of-two number of rows.
//
// By default a table appears at most once in a proof, at any height, and may be empty. It must
// appear if it has a first- or last-row constraint, reads a public value, has a set height, or has
// preprocessed columns and is not a lookup table.
class Table {
 public:
  // A column that the prover fills. A trace lists columns in the order they are added.
  Expr Column(std::string_view name);
  // `count` columns, named name[0], name[1] and so on.
  std::vector<Expr> Columns(std::string_view name, int count);
  // A column fixed by the key. Its length, a power of two, sets the table's height.
  Expr Preprocessed(std::string_view name, std::vector<uint64_t> values);
  // A column that repeats `values` and needs no commitment. Its length is a power of two, at most
  // 2^16, and no greater than the table's height.
  Expr Periodic(std::string_view name, std::vector<uint64_t> values);

  // Each of `zeros` must vanish on the rows named. With blowup B, degrees up to B + 1 are
  // cheapest and 17 is the limit; a first- or last-row constraint counts as one degree higher.
  void OnEveryRow(std::string_view name, const std::vector<Expr>& zeros);
  void OnTransition(std::string_view name, const std::vector<Expr>& zeros);  // all but the last row
  void OnFirstRow(std::string_view name, const std::vector<Expr>& zeros);
  void OnLastRow(std::string_view name, const std::vector<Expr>& zeros);

  // Every row sends or receives `tuple` on `bus`. Tuples of degree one are cheapest.
  void Send(Bus bus, const std::vector<Expr>& tuple, const Multiplicity& times = 1);
  void Receive(Bus bus, const std::vector<Expr>& tuple, const Multiplicity& times = 1);

  // Makes this table the bus's lookup table: every tuple sent on it must equal `columns`, which are
  // preprocessed, on some row. The library counts how often each row is used. A lookup table cannot
  // call Column, and takes no trace.
  void AnswerLookups(Bus bus, const std::vector<Expr>& columns);

  // Makes the height, a power of two, part of the key.
  void SetHeight(uint64_t rows);

  // Lets the table take any number of rows, in any number of shards. The library splits them into
  // instances of power-of-two heights, keeps each run of `rows_together` rows in one instance, and
  // pads with rows of zeros. Constraints hold within each instance, including its padding, and a
  // proof may have no instance of the table.
  void AllowSplitting(uint32_t rows_together = 1);

 private:
  friend class Air;
  Table(AirBuilder* builder, uint32_t id) : builder_(builder), id_(id) {}

  AirBuilder* builder_;
  uint32_t id_;
};

class Air {
 public:
  Air();
  Air(Air&&) noexcept;
  Air& operator=(Air&&) noexcept;
  ~Air();

  // The reference stays valid while the Air lives.
  Table& AddTable(std::string_view name);
  Bus AddBus(std::string_view name, int width);
  // A public value, indexed in order of first use. The same `name` gives the same value.
  Expr Public(std::string_view name);

  // For each table, in the order of AddTable, the base-field cells that a proof commits per row:
  // its main columns plus its LogUp auxiliary columns, as Report::committed_cells counts them.
  // Preprocessed and quotient columns are excluded. The result does not depend on Parameters, and
  // needs no Prover and no commitment. Fails, as Prover::Setup would, if the AIR is invalid.
  absl::StatusOr<std::vector<uint32_t>> GetCommittedWidths() const;

  // An AIR file (docs/formats.md) lets another program set up the same key. It holds the
  // preprocessed columns, which a verifying key does not.
  absl::StatusOr<std::vector<uint8_t>> Serialize() const;
  static absl::StatusOr<Air> Parse(std::span<const uint8_t> bytes);

  const AirBuilder& builder() const { return *builder_; }  // for the library's use

 private:
  std::unique_ptr<AirBuilder> builder_;
  std::deque<Table> tables_;
};

}  // namespace spillway

#endif  // SPILLWAY_AIR_H_
