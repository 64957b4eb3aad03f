#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <array>
#include <cstdint>
#include <cstring>
#include <memory>
#include <thread>
#include <vector>

#include "absl/base/config.h"
#include "fallback/host/host_strategy.h"
#include "fallback/host/memory_pool.h"
#include "tests/field/test_values.h"

namespace spillway {
namespace {

constexpr uint64_t kMiB = 1 << 20;

TEST(MemoryPool, GivesAlignedMemoryOfAnySize) {
  MemoryPool pool(UINT64_MAX);
  for (const uint64_t bytes : {0, 1, 255, 4097, 1 << 16, 100001, 2 << 20, 5000001}) {
    const Buffer buffer = pool.Allocate(bytes).value();
    ASSERT_NE(buffer, nullptr);
    EXPECT_EQ(reinterpret_cast<uintptr_t>(buffer.get()) % kBufferAlignment, 0);
    std::memset(buffer.get(), 1, bytes);
  }
  EXPECT_EQ(pool.peak_bytes(), 5000001);
}

TEST(MemoryPool, FillsItsLimitExactlyThenDeclinesWithTheSizes) {
  MemoryPool pool(8 * kMiB);
  const Buffer first = pool.Allocate(5 * kMiB).value();
  const absl::Status declined = pool.Allocate(4 * kMiB).status();
  EXPECT_EQ(declined.code(), absl::StatusCode::kResourceExhausted);
  EXPECT_EQ(declined.message(),
            "needed 4.0 MiB of host memory, with 5.0 MiB of the limit of 8.0 MiB in use");
  const Buffer rest = pool.Allocate(3 * kMiB).value();
  EXPECT_FALSE(pool.Allocate(1).ok());
}

TEST(MemoryPool, DeclinesWhatNoMachineHas) {
  MemoryPool pool(UINT64_MAX);
  EXPECT_EQ(pool.Allocate(UINT64_MAX).status().code(), absl::StatusCode::kResourceExhausted);
#if !defined(ABSL_HAVE_ADDRESS_SANITIZER)  // ASan aborts instead of returning null
  EXPECT_THAT(pool.Allocate(uint64_t{1} << 55).status().message(),
              testing::HasSubstr("cannot spare"));
#endif
  EXPECT_EQ(pool.reserved_bytes(), 0);
  EXPECT_TRUE(pool.Allocate(kMiB).ok());
}

TEST(MemoryPool, ReusesAReleasedBuffer) {
#ifdef ABSL_HAVE_ADDRESS_SANITIZER
  GTEST_SKIP() << "nothing is reused under AddressSanitizer";
#endif
  MemoryPool pool(UINT64_MAX);
  Buffer buffer = pool.Allocate(4 * kMiB).value();
  const void* const first = buffer.get();
  buffer.reset();
  EXPECT_EQ(pool.reserved_bytes(), 4 * kMiB);
  EXPECT_EQ(pool.Allocate(4 * kMiB - 8).value().get(), first);
  EXPECT_EQ(pool.reserved_bytes(), 4 * kMiB);
}

TEST(MemoryPool, CutsAnIdleBufferForSmallerOnesAndJoinsItAgain) {
#ifdef ABSL_HAVE_ADDRESS_SANITIZER
  GTEST_SKIP() << "nothing is reused under AddressSanitizer";
#endif
  MemoryPool pool(UINT64_MAX);
  Buffer whole = pool.Allocate(8 * kMiB).value();
  const void* const start = whole.get();
  whole.reset();
  std::array<Buffer, 3> parts;
  for (size_t i = 0; i < parts.size(); ++i) {
    parts[i] = pool.Allocate(2 * kMiB - 1).value();
    std::memset(parts[i].get(), static_cast<int>(i), 2 * kMiB - 1);
  }
  for (const size_t i : {0, 2, 1}) {
    const auto* const bytes = static_cast<const uint8_t*>(parts[i].get());
    EXPECT_EQ(std::count(bytes, bytes + 2 * kMiB - 1, i), 2 * kMiB - 1);
    parts[i].reset();
  }
  EXPECT_EQ(pool.Allocate(8 * kMiB).value().get(), start);
  EXPECT_EQ(pool.reserved_bytes(), 8 * kMiB);
}

TEST(MemoryPool, GivesUpIdleBuffersToStayWithinItsLimit) {
  MemoryPool pool(8 * kMiB);
  for (const uint64_t size : {3, 5, 7, 2, 8, 1}) {
    EXPECT_TRUE(pool.Allocate(size * kMiB).ok()) << size;
    EXPECT_LE(pool.reserved_bytes(), 8 * kMiB);
  }
}

TEST(MemoryPool, DoesNotHoardSizesThatNeverReturn) {
  MemoryPool pool(UINT64_MAX);
  for (uint64_t size = kMiB; size < 100 * kMiB; size += kMiB) {
    ASSERT_TRUE(pool.Allocate(size).ok());
    EXPECT_LE(pool.reserved_bytes(), 2 * size);
  }
}

TEST(HostStrategy, CountsItsOwnScratchMemoryAgainstTheLimit) {
  TestValues values;
  const auto rows = PowerOfTwo::FromLog(12);
  const Extend extend = {rows,
                         values.MixedColumns(1, rows.value()),
                         {Fp(kCosetShift)},
                         values.Matrix(1, rows.value())};
  const std::unique_ptr<Strategy> unlimited = MakeHostStrategy(UINT64_MAX);
  ASSERT_EQ(unlimited->Submit(extend), absl::OkStatus());
  ASSERT_GT(unlimited->memory_use().peak, 0);

  const std::unique_ptr<Strategy> tight = MakeHostStrategy(unlimited->memory_use().peak);
  Buffer byte = tight->Allocate(1).value();
  EXPECT_EQ(tight->Submit(extend).code(), absl::StatusCode::kResourceExhausted);
  byte.reset();
  EXPECT_EQ(tight->Submit(extend), absl::OkStatus());
}

// Each thread extends f(x) = x to a different coset.
TEST(HostStrategy, ServesManyCallersAtOnce) {
  const std::unique_ptr<Strategy> host = MakeHostStrategy(UINT64_MAX);
  const auto call = [&](uint64_t shift) {
    for (int log = 8; log <= 17; ++log) {
      const auto rows = PowerOfTwo::FromLog(log);
      const uint64_t n = rows.value();
      const Buffer buffer = host->Allocate(3 * n * sizeof(uint64_t)).value();
      const WordColumns words = {static_cast<uint64_t*>(buffer.get()), n};
      ASSERT_TRUE(host->Submit(Powers{n, Fp(1), RootOfUnity(rows), words[0]}).ok());
      ASSERT_TRUE(host->Submit(Powers{n, Fp(shift), RootOfUnity(rows), words[1]}).ok());
      ASSERT_TRUE(host->Submit(Extend{rows, {{words[0]}}, {Fp(shift)}, words.FromColumn(2)}).ok());
      EXPECT_TRUE(std::equal(words[1], words[2], words[2]));
    }
  };
  std::vector<std::jthread> callers;
  for (uint64_t shift = 2; shift < 10; ++shift) callers.emplace_back(call, shift);
}

}  // namespace
}  // namespace spillway
