#include "tests/support/random_problem.h"

#include <algorithm>
#include <array>
#include <functional>
#include <random>
#include <string>
#include <utility>
#include <vector>

namespace spillway::test {
namespace {

// An expression together with its value on every row, so that both are built consistently.
struct Known {
  Expr expr;
  std::vector<Fp> values;
  int degree;
};

template <class Operator>
Known Combine(const Known& a, const Known& b, Operator apply, int degree) {
  Known result = {apply(a.expr, b.expr), a.values, degree};
  std::ranges::transform(a.values, b.values, result.values.begin(), apply);
  return result;
}

Cells GetCells(const Known& known) {
  Cells cells(known.values.size());
  std::ranges::transform(known.values, cells.begin(), &Fp::value);
  return cells;
}

struct CopyRows {
  void operator()(const uint64_t* log, uint64_t row, RowWriter out) const {
    for (uint32_t c = 0; c < width; ++c) out.Set(c, log[row * width + c]);
  }
  uint32_t width;
};

class Maker {
 public:
  explicit Maker(uint64_t seed) : random_(seed) {}

  Problem Make(int max_log_rows) && {
    problem_.parameters.hash = OneIn(3) ? Hash::kKeccak256 : Hash::kBlake3;
    problem_.parameters.blowup = 2 << Below(3);
    problem_.shards.resize(1 + Below(2));
    for (uint64_t count = 1 + Below(3); count > 0; --count) {
      AddTable(OneIn(8) ? 0 : uint64_t{1} << Below(max_log_rows + 1));
    }
    return std::move(problem_);
  }

 private:
  uint64_t Below(uint64_t bound) { return random_() % bound; }
  bool OneIn(uint64_t odds) { return Below(odds) == 0; }
  std::string Name() { return std::to_string(names_++); }

  Cells RandomCells(uint64_t count) {
    constexpr std::array<uint64_t, 5> kBounds = {2, 256, 65536, uint64_t{1} << 32, kModulus};
    const uint64_t bound = kBounds[Below(kBounds.size())];
    Cells cells(count);
    for (uint64_t& cell : cells) cell = OneIn(10) ? bound - 1 : Below(bound);
    return cells;
  }

  Known Repeating(const Expr& expr, const Cells& cells, int degree) const {
    Known known = {expr, std::vector<Fp>(rows_), degree};
    for (uint64_t row = 0; row < rows_; ++row) known.values[row] = Fp(cells[row % cells.size()]);
    return known;
  }

  Expr Public(Fp value) {
    problem_.statement.public_values.push_back(value.value());
    return problem_.air.Public(Name());
  }

  Known Leaf() {
    if (OneIn(6)) {
      const Cells constant = RandomCells(1);
      return Repeating(rows_ > 0 && OneIn(2) ? Public(Fp(constant[0])) : constant[0], constant, 0);
    }
    Known leaf = columns_[Below(columns_.size())];
    if (OneIn(4)) {
      leaf.expr = leaf.expr.Next();
      if (rows_ > 0) std::ranges::rotate(leaf.values, leaf.values.begin() + 1);
    }
    return leaf;
  }

  Known Expression(int max_degree) {
    Known sum = Leaf();
    for (uint64_t steps = Below(uint64_t{3} * max_degree); steps > 0; --steps) {
      const Known leaf = Leaf();
      const int either = std::max(sum.degree, leaf.degree);
      if (sum.degree + leaf.degree <= max_degree && OneIn(2)) {
        sum = Combine(sum, leaf, std::multiplies(), sum.degree + leaf.degree);
      } else {
        sum = OneIn(2) ? Combine(sum, leaf, std::plus(), either)
                       : Combine(leaf, sum, std::minus(), either);
      }
    }
    return sum;
  }

  Known AddMain(Table& table, const Cells& cells) {
    main_.push_back(cells);
    return columns_.emplace_back(Repeating(table.Column(Name()), cells, 1));
  }

  // A new column that equals an expression on the rows constrained, and only there.
  void AddConstraint(Table& table, int max_degree) {
    const Known target = Expression(max_degree);
    const Cells right = GetCells(target);
    Cells cells = RandomCells(rows_);
    const uint64_t kind = Below(rows_ > 0 ? 4 : 2);
    for (uint64_t row = 0; row < rows_; ++row) {
      const std::array<bool, 4> applies = {true, row + 1 < rows_, row == 0, row + 1 == rows_};
      if (applies[kind]) cells[row] = right[row];
    }
    constexpr std::array kKinds = {&Table::OnEveryRow, &Table::OnTransition, &Table::OnFirstRow,
                                   &Table::OnLastRow};
    (table.*kKinds[kind])(Name(), {AddMain(table, cells).expr - target.expr});
  }

  // Sends tuples on chosen rows, to a lookup table, to a table that splits, or to the statement.
  void AddBus(Table& table) {
    const int width = 1 + static_cast<int>(Below(3));
    const Bus bus = problem_.air.AddBus(Name(), width);
    std::vector<Expr> tuple;
    std::vector<Cells> sent;
    for (int j = 0; j < width; ++j) {
      const Known element = Expression(OneIn(4) ? 2 : 1);
      tuple.push_back(element.expr);
      sent.push_back(GetCells(element));
    }
    const uint32_t max_count = OneIn(2) ? 1 : 3;
    Cells times(rows_);
    for (uint64_t& count : times) count = Below(max_count + 1);
    const Expr count = AddMain(table, times).expr;
    table.Send(bus, tuple,
               max_count == 1 ? Multiplicity(count) : Multiplicity::AtMost(max_count, count));

    if (OneIn(3)) {
      for (uint64_t row = 0; row < rows_; ++row) {
        BusMessage message = {bus, {}, -static_cast<int32_t>(times[row])};
        for (const Cells& element : sent) message.tuple.push_back(element[row]);
        problem_.statement.messages.push_back(message);
      }
    } else if (rows_ > 0 && OneIn(2)) {
      Table& answers = problem_.air.AddTable(Name());
      for (int j = 0; j < width; ++j) tuple[j] = answers.Preprocessed(Name(), sent[j]);
      answers.AnswerLookups(bus, tuple);
    } else {
      Table& receiver = problem_.air.AddTable(Name());
      receiver.AllowSplitting();
      tuple = receiver.Columns(Name(), width);
      receiver.Receive(bus, tuple, Multiplicity::AtMost(max_count, receiver.Column(Name())));
      sent.push_back(times);
      const uint64_t idle_rows = Below(5);
      for (Cells& column : sent) column.resize(rows_ + idle_rows);
      receivers_.push_back(sent);
    }
  }

  void AddTable(uint64_t rows) {
    rows_ = rows;
    columns_.clear();
    main_.clear();
    receivers_.clear();
    Table& table = problem_.air.AddTable(Name());
    for (uint64_t count = 1 + Below(OneIn(6) ? 150 : 5); count > 0; --count) {
      AddMain(table, RandomCells(rows));
    }
    while (rows > 0 && OneIn(3)) {
      const Cells cells = RandomCells(rows);
      columns_.push_back(Repeating(table.Preprocessed(Name(), cells), cells, 1));
    }
    while (OneIn(3)) {
      const Cells cells = RandomCells(std::max<uint64_t>(rows >> Below(6), 1));
      columns_.push_back(Repeating(table.Periodic(Name(), cells), cells, 1));
    }
    const int max_degree = 1 + static_cast<int>(Below(OneIn(4) ? 10 : 3));
    for (uint64_t count = Below(OneIn(8) ? 120 : 6); count > 0; --count) {
      AddConstraint(table, max_degree);
    }
    for (uint64_t count = Below(OneIn(8) ? 16 : 4); count > 0; --count) AddBus(table);

    AddTrace(main_);
    for (const std::vector<Cells>& columns : receivers_) AddTrace(columns);
  }

  template <class Cell>
  bool TryAddColumn(const Cells& cells, Trace& trace) {
    if (std::ranges::any_of(cells, [](uint64_t cell) { return cell != static_cast<Cell>(cell); })) {
      return false;
    }
    trace.AddColumn(problem_.Keep(std::vector<Cell>(cells.begin(), cells.end())));
    return true;
  }

  void AddTrace(const std::vector<Cells>& columns) {
    const auto width = static_cast<uint32_t>(columns.size());
    const uint64_t rows = columns.front().size();
    const std::span<uint64_t> by_row = problem_.Keep(Cells(rows * width));
    for (uint64_t i = 0; i < by_row.size(); ++i) by_row[i] = columns[i % width][i / width];

    Trace trace;
    if (OneIn(4)) {
      trace.AddRowMajor(by_row, width);
    } else if (OneIn(3)) {
      trace = Trace::Generated(rows,
                               MakeRowGenerator(CopyRows{width}, std::span<const uint64_t>(by_row),
                                                std::vector(width, CellType::kU64)));
    } else {
      for (const Cells& cells : columns) {
        if (!TryAddColumn<uint8_t>(cells, trace) && !TryAddColumn<uint16_t>(cells, trace) &&
            !TryAddColumn<uint32_t>(cells, trace)) {
          TryAddColumn<uint64_t>(cells, trace);
        }
      }
    }
    for (Shard& shard : problem_.shards) shard.emplace_back();
    problem_.shards[Below(problem_.shards.size())].back() = trace;
  }

  std::mt19937_64 random_;
  Problem problem_;
  int names_ = 0;
  // The state of the table under construction.
  uint64_t rows_ = 0;
  std::vector<Known> columns_;
  std::vector<Cells> main_;
  std::vector<std::vector<Cells>> receivers_;
};

}  // namespace

Problem RandomProblem(uint64_t seed, int max_log_rows) { return Maker(seed).Make(max_log_rows); }

}  // namespace spillway::test
