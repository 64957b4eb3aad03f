#include <gtest/gtest.h>

#include <algorithm>
#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "spillway/row_generator.h"
#include "tests/fallback/host/host_test.h"

namespace spillway {
namespace {

class CopyKernelsTest : public HostTest {};
SPILLWAY_TEST_ON_EACH_TARGET(CopyKernelsTest);

void* Writable(Column column) { return const_cast<void*>(column.data); }

TEST_P(CopyKernelsTest, UploadsAndDownloadsCopiesOfAnySize) {
  constexpr uint64_t kBytes = 4 << 20;
  const auto* from = static_cast<const uint8_t*>(values_.Cells(CellType::kU64, kBytes / 8).data);
  std::vector<uint8_t> expected(kBytes);
  std::vector<uint8_t> up(kBytes);
  std::vector<uint8_t> down(kBytes);
  Upload upload;
  Download download;
  uint64_t at = 0;
  for (const uint64_t bytes : {0, 1, 1000, 0, 2500000, 7, 1 << 20}) {
    upload.copies.push_back({&up[at], from + at, bytes});
    download.copies.push_back({&down[at], &up[at], bytes});
    std::copy_n(from + at, bytes, &expected[at]);
    at += bytes + 3;
  }
  Submit(upload);
  Submit(download);
  EXPECT_TRUE(up == expected);
  EXPECT_TRUE(down == expected);
}

TEST_P(CopyKernelsTest, ClearsOnlyItsBytes) {
  for (const uint64_t bytes : {1, 100, 2500001}) {
    std::vector<uint8_t> memory(bytes + 2, 1);
    Submit(Clear{&memory[1], bytes});
    EXPECT_EQ(std::ranges::count(memory, 0), bytes);
    EXPECT_EQ(memory.front() + memory.back(), 2);
  }
}

TEST_P(CopyKernelsTest, PacksStridedColumnsOfEveryType) {
  for (const uint64_t rows : {1, 65, 20001}) {
    const std::vector<Column> packed = values_.MixedColumns(8, rows);
    Pack operation;
    for (uint64_t c = 0; c < packed.size(); ++c) {
      const Column from = values_.Cells(packed[c].type, (rows - 1) * (c + 1) + 1);
      operation.from.push_back({from.data, from.type, rows, c + 1});
      operation.to.push_back(Writable(packed[c]));
    }
    Submit(operation);
    for (uint64_t c = 0; c < packed.size(); ++c) {
      const Column from = {operation.from[c].data, packed[c].type};
      for (uint64_t row = 0; row < rows; ++row) ASSERT_EQ(packed[c][row], from[row * (c + 1)]);
    }
  }
}

// Sets two of every three cells, so that the test can check that the others stay zero.
struct SparseRows {
  static uint64_t Cell(const uint8_t* log, uint64_t row, uint32_t column) {
    return (row + column) % 3 == 0 ? 0 : log[row] ^ column % 256;
  }
  void operator()(const uint8_t* log, uint64_t row, RowWriter out) const {
    for (uint32_t c = 0; c < width; ++c) {
      if (const uint64_t cell = Cell(log, row, c); cell != 0) out.Set(c, cell);
    }
  }
  uint32_t width;
};

TEST_P(CopyKernelsTest, GeneratesTheRowsAskedFor) {
  constexpr uint64_t kFirstRow = 5;
  for (const uint64_t rows : {1, 63, 2500}) {
    for (const uint32_t width : {1, 7, 600}) {
      const std::span log(
          static_cast<const uint8_t*>(values_.Cells(CellType::kU8, kFirstRow + rows).data),
          kFirstRow + rows);
      const std::vector<Column> columns = values_.MixedColumns(width, rows);
      std::vector<CellType> types;
      std::vector<OutputColumn> out;
      for (const Column column : columns) {
        types.push_back(column.type);
        out.push_back({Writable(column), column.type});
        Submit(Clear{Writable(column), rows * SizeOf(column.type)});
      }
      Submit(
          Generate{std::make_shared<RowGenerator>(MakeRowGenerator(SparseRows{width}, log, types)),
                   log.data(), kFirstRow, rows, out});
      for (uint32_t c = 0; c < width; ++c) {
        for (uint64_t row = 0; row < rows; ++row) {
          ASSERT_EQ(columns[c][row], SparseRows::Cell(log.data(), kFirstRow + row, c));
        }
      }
    }
  }
}

TEST_P(CopyKernelsTest, GathersRowsAndLeavesTheGapsAlone) {
  constexpr uint64_t kRows = 100;
  for (const uint64_t width : {1, 50}) {
    const WordColumns cells = values_.Matrix(width, kRows);
    Gather operation = {.rows = std::vector<uint64_t>(300), .out_stride = width + 2};
    for (uint64_t c = 0; c < width; ++c) operation.columns.push_back(cells[c]);
    std::vector<uint64_t> out = values_.Canonical(operation.rows.size() * operation.out_stride);
    std::vector<uint64_t> expected = out;
    for (uint64_t i = 0; i < operation.rows.size(); ++i) {
      const uint64_t row = operation.rows[i] = values_.Below(kRows);
      for (uint64_t c = 0; c < width; ++c) expected[i * operation.out_stride + c] = cells[c][row];
    }
    operation.out = out.data();
    Submit(operation);
    EXPECT_EQ(out, expected);
  }
}

}  // namespace
}  // namespace spillway
