#include "zkvm/air/machine_air.h"

#include <map>
#include <type_traits>
#include <utility>

#include "absl/strings/str_cat.h"
#include "zkvm/air/keccak/lookups.h"
#include "zkvm/air/keccak/permutation.h"
#include "zkvm/air/keccak/sparse.h"
#include "zkvm/air/program_columns.h"
#include "zkvm/isa/output_bus.h"

namespace spillway::machine {
namespace {

static_assert(static_cast<uint32_t>(BusId::kPublic) == kPublicOutputBus.id);

class Buses {
 public:
  Bus& operator[](BusId id) { return buses_[static_cast<size_t>(id)]; }
  Bus operator[](BusId id) const { return buses_[static_cast<size_t>(id)]; }

 private:
  std::array<Bus, static_cast<size_t>(BusId::kCount)> buses_;
};

// In the order of BusId, and before any other, so that an id is also the library's number.
Buses AddBuses(Air& air) {
  constexpr std::pair<const char*, int> kOwnBuses[] = {
      {"state", 2},     {"registers", 4}, {"memory", 5},  {"lines", 1}, {"input", 2},
      {"output", 3},    {"public", 2},    {"program", 8}, {"limb", 1},  {"sign", 2},
      {"two bytes", 2}, {"and", 3},       {"shift", 4},   {"sparse", 2}};
  static_assert(std::size(kOwnBuses) == static_cast<size_t>(BusId::kEven));
  Buses buses;
  for (const auto& [name, width] : kOwnBuses) {
    const Bus bus = air.AddBus(name, width);
    buses[static_cast<BusId>(bus.id)] = bus;
  }
  return buses;
}

// The Row that adds a table's columns and constraints to the AIR. tables/row.h describes its
// methods.
class ConstraintBuilder {
 public:
  using Value = Expr;

  ConstraintBuilder(Table& table, const Buses& buses, TableShape& shape)
      : table_(table), buses_(buses), shape_(shape) {}

  void AddSelector() { active_ = Column("active", 0, CellType::kU8); }
  const Expr& active() const { return active_; }
  static uint64_t GetInteger(const Expr& /*value*/) { return 0; }

  // Repeated column names get an index suffix.
  Expr Column(const char* name, uint64_t /*cell*/, CellType type) {
    const int earlier = uses_[name]++;
    shape_.columns.push_back(earlier == 0 ? name : absl::StrCat(name, "[", earlier, "]"));
    shape_.cell_types.push_back(type);
    return table_.Column(shape_.columns.back());
  }

  void Require(const char* name, const Expr& zero) { table_.OnEveryRow(name, {zero}); }

  template <class... Tuple>
  void Send(BusId bus, const Expr& when, const Tuple&... tuple) {
    table_.Send(buses_[bus], MakeTuple(tuple...), when);
  }
  template <class... Tuple>
  void Receive(BusId bus, const Expr& when, const Tuple&... tuple) {
    table_.Receive(buses_[bus], MakeTuple(tuple...), when);
  }

 private:
  template <class... Tuple>
  static std::vector<Expr> MakeTuple(const Tuple&... tuple) {
    return MakeTuple(std::array{Expr(tuple)...});
  }
  template <size_t kWidth>
  static std::vector<Expr> MakeTuple(const std::array<Expr, kWidth>& tuple) {
    return {tuple.begin(), tuple.end()};
  }

  Table& table_;
  const Buses& buses_;
  TableShape& shape_;
  Expr active_;
  std::map<std::string, int> uses_;
};

void AddLimbLookups(Air& air, const Buses& buses) {
  Table& table = air.AddTable("limbs");
  const PreprocessedColumnAdder column(table, kLimbBase);
  const auto shift = [](size_t row) { return Shift::FromAmount(row / 256, row % 256); };
  const Expr limb = column("limb", [](size_t row) { return row; });
  const Expr low = column("low byte", [](size_t row) { return row % 256; });
  const Expr high = column("high byte", [](size_t row) { return row / 256; });
  table.AnswerLookups(buses[BusId::kLimb], {limb});
  table.AnswerLookups(buses[BusId::kSign],
                      {limb, column("sign", [](size_t row) { return row >> 15; })});
  table.AnswerLookups(buses[BusId::kBytes], {low, high});
  table.AnswerLookups(buses[BusId::kAnd],
                      {low, high, column("and", [](size_t row) { return row & row / 256; })});
  table.AnswerLookups(buses[BusId::kShift],
                      {high, low, column("power", [&](size_t row) { return shift(row).power; }),
                       column("window", [&](size_t row) { return shift(row).window; })});
  table.AnswerLookups(
      buses[BusId::kSparse],
      {limb, column("sparse", [](size_t row) { return keccak_air::GetSparseLimb(row); })});
}

void AddProgram(Air& air, const Buses& buses, const Program& program) {
  Table& table = air.AddTable("program");
  table.AnswerLookups(buses[BusId::kProgram], AddCodeColumns(table, program.code));
}

// Initializes each register once, starts the run, and opens the zero-initialized regions of memory.
void DefineRegisterTable(Table& table, ConstraintBuilder& row, const Program& program) {
  const RegisterColumns columns = AddRegisterColumns(table, program);
  const auto last = RegisterTable::DefineRow(row, {});
  row.Send(BusId::kRegisters, 1, columns.index, columns.initial_value, 0, 0);
  row.Receive(BusId::kRegisters, 1, columns.index, last.value.low, last.value.high, last.time);
  row.Send(BusId::kState, columns.is_first_row, program.entry, 1);
  row.Send(BusId::kLines, columns.has_region, columns.region_begin);
  row.Receive(BusId::kLines, columns.has_region, columns.region_end);
}

void DefineImageTable(Table& table, ConstraintBuilder& row,
                      std::span<const Program::ImageWord> image) {
  const auto [is_present, address, low, high, is_read_only] = AddImageColumns(table, image);
  const auto last = ImageTable::DefineRow(row, {});
  row.Send(BusId::kMemory, is_present, address, low, high, is_read_only, 0);
  row.Receive(BusId::kMemory, is_present, address, last.value.low, last.value.high, is_read_only,
              last.time);
}

}  // namespace

MachineAir::MachineAir(const Program& program) {
  Buses buses = AddBuses(air_);
  AddLimbLookups(air_, buses);
  AddProgram(air_, buses, program);

  ForEachTable([&]<class Kind>(Kind, size_t index) {
    TableShape& shape = shapes_[index];
    shape.name = Kind::kName;
    shape.record_bytes = sizeof(typename Kind::Record);
    if constexpr (std::is_same_v<Kind, PermutationTable>) {
      const keccak_air::SparseLookups lookups(air_);
      const keccak_air::PermutationBuses keccak_f = keccak_air::AddPermutationTable(air_, lookups);
      buses[BusId::kEven] = lookups.even();
      buses[BusId::kKeccakInput] = keccak_f.input;
      buses[BusId::kKeccakOutput] = keccak_f.output;
      shape.rows_per_record = keccak_air::kRowsPerPermutation;
    } else {
      Table& table = air_.AddTable(Kind::kName);
      ConstraintBuilder row(table, buses, shape);
      if constexpr (std::is_same_v<Kind, RegisterTable>) {
        DefineRegisterTable(table, row, program);
      } else if constexpr (std::is_same_v<Kind, ImageTable>) {
        DefineImageTable(table, row, program.image);
      } else {
        table.AllowSplitting();
        row.AddSelector();
        Kind::DefineRow(row, {});
      }
    }
  });

  // The tables that take a trace come last. Only a lack of memory can fail this.
  const std::vector<uint32_t> widths = air_.GetCommittedWidths().value();
  for (size_t i = 0; i < kTableCount; ++i) {
    shapes_[i].cells_per_record =
        shapes_[i].rows_per_record * std::span(widths).last(kTableCount)[i];
  }
}

}  // namespace spillway::machine
