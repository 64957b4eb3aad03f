#include "bench/synthetic_workloads.h"

#include <oneapi/tbb/parallel_for.h>

#include <algorithm>
#include <memory>
#include <numeric>
#include <random>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "absl/strings/str_cat.h"
#include "harness/workloads/keccak_workload.h"
#include "util/status_macros.h"
#include "zkvm/air/keccak/keccak256.h"

namespace spillway {
namespace {

using harness::AirWorkloadOrError;

constexpr int kWidth = 64;

class SyntheticWorkload : public harness::AirWorkload {
 public:
  explicit SyntheticWorkload(bool uploads) : uploads_(uploads) {}

  Air& air() { return air_; }
  const Air& air() const override { return air_; }
  Statement statement() const override { return {}; }

  // Adds the next table's trace. Each row is drawn below 2^bits, and then passed to `complete`.
  template <class Cell>
  void AddTrace(int log_rows, int width, int bits, bool row_major,
                void (*complete)(std::span<Fp>)) {
    constexpr uint64_t kRowsPerTask = 256;
    const uint64_t row_count = uint64_t{1} << log_rows;
    const std::shared_ptr<Cell[]> memory =
        std::make_unique_for_overwrite<Cell[]>(row_count * width);
    const std::span<Cell> cells(memory.get(), row_count * width);
    tbb::parallel_for(uint64_t{0}, row_count, kRowsPerTask, [&](uint64_t first) {
      std::mt19937_64 random(first);
      std::vector<Fp> row(width);
      for (uint64_t i = first; i < std::min(row_count, first + kRowsPerTask); ++i) {
        for (Fp& cell : row) cell = Fp(random() >> (64 - bits));
        complete(row);
        for (int j = 0; j < width; ++j)
          cells[row_major ? i * width + j : j * row_count + i] = row[j].value();
      }
    });
    memory_.push_back(memory);
    traces_.push_back(row_major ? Trace().AddRowMajor(cells, width)
                                : Trace().AddColumnMajor(cells, width));
  }

  absl::Status Upload(const Prover& prover) override {
    if (!uploads_ || prover.health().devices_in_service == 0) return absl::OkStatus();
    for (Trace& trace : traces_) {
      ASSIGN_OR_RETURN(trace, prover.CopyToDevice(trace));
    }
    return absl::OkStatus();
  }

  absl::StatusOr<Proof> ProveWithKey(const Prover& prover, const ProvingKey& key,
                                     const ProveOptions& options) override {
    return prover.Prove(key, traces_, {}, options);
  }

 private:
  bool uploads_;
  Air air_;
  std::vector<std::shared_ptr<void>> memory_;
  Shard traces_;
};

// A rule cuts a row into groups, and gives the last cell of each. Value is Fp or Expr.
struct Product {
  static constexpr size_t kGroupSize = 4;
  template <class Value>
  static Value ComputeLastCell(const Value* group) {
    return group[0] * group[1] * group[2];
  }
};

struct SeventhPower {
  static constexpr size_t kGroupSize = 2;
  template <class Value>
  static Value ComputeLastCell(const Value* group) {
    return Pow(group[0], 7);
  }
};

template <class Rule, class Cell = uint64_t>
void AddTableWithRule(SyntheticWorkload& workload, int log_rows, int width,
                      bool row_major = false) {
  Table& table = workload.air().AddTable(absl::StrCat("2^", log_rows, " x ", width));
  const std::vector<Expr> x = table.Columns("x", width);
  for (size_t j = 0; j < x.size(); j += Rule::kGroupSize) {
    table.OnEveryRow("follows the rule",
                     {x[j + Rule::kGroupSize - 1] - Rule::ComputeLastCell(&x[j])});
  }
  // A product of three must fit in a narrow cell.
  constexpr int kBits = sizeof(Cell) == sizeof(Fp) ? 64 : 8 * sizeof(Cell) / 3;
  workload.AddTrace<Cell>(log_rows, width, kBits, row_major, [](std::span<Fp> row) {
    for (size_t j = 0; j < row.size(); j += Rule::kGroupSize)
      row[j + Rule::kGroupSize - 1] = Rule::ComputeLastCell(&row[j]);
  });
}

}  // namespace

AirWorkloadOrError MakeProducts(int log_rows, CellType type, bool row_major) {
  const auto add = type == CellType::kU8    ? AddTableWithRule<Product, uint8_t>
                   : type == CellType::kU16 ? AddTableWithRule<Product, uint16_t>
                   : type == CellType::kU32 ? AddTableWithRule<Product, uint32_t>
                                            : AddTableWithRule<Product>;
  auto workload = std::make_unique<SyntheticWorkload>(/*uploads=*/false);
  add(*workload, log_rows, kWidth, row_major);
  return workload;
}

AirWorkloadOrError MakeSmallTables() {
  auto workload = std::make_unique<SyntheticWorkload>(/*uploads=*/true);
  for (int i = 0; i < 40; ++i) AddTableWithRule<Product>(*workload, 8 + i % 7, 8 + 4 * (i % 8));
  return workload;
}

AirWorkloadOrError MakeRangeChecks(int log_rows) {
  auto workload = std::make_unique<SyntheticWorkload>(/*uploads=*/true);
  const Bus range = workload->air().AddBus("range", 1);
  std::vector<uint64_t> numbers(1 << 16);
  std::iota(numbers.begin(), numbers.end(), 0);
  Table& lookup_table = workload->air().AddTable("numbers");
  lookup_table.AnswerLookups(range, {lookup_table.Preprocessed("number", std::move(numbers))});
  Table& checked = workload->air().AddTable("checked");
  for (const Expr& column : checked.Columns("x", kWidth)) checked.Send(range, {column});
  workload->AddTrace<uint64_t>(log_rows, kWidth, 16, /*row_major=*/false, [](std::span<Fp>) {});
  return workload;
}

AirWorkloadOrError MakeSeventhPowers(int log_rows) {
  auto workload = std::make_unique<SyntheticWorkload>(/*uploads=*/true);
  AddTableWithRule<SeventhPower>(*workload, log_rows, kWidth);
  return workload;
}

AirWorkloadOrError MakePreimages(int permutation_count) {
  std::mt19937_64 random(1);
  std::vector<std::string> strings;
  for (int64_t remaining_count = permutation_count; remaining_count > 0;
       remaining_count -= keccak_air::CountBlocks(strings.back())) {
    std::string& string = strings.emplace_back(
        random() % (std::min<int64_t>(remaining_count, 9) * keccak_air::kRateBytes), '\0');
    for (char& byte : string) byte = static_cast<char>(random());
  }
  return harness::MakeKeccakWorkload(std::move(strings));
}

}  // namespace spillway
