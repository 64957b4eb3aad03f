// Parsing of cgroup limits, and the memory pool's enforcement of the available memory.
#include "fallback/scheduling/host_limits.h"

#include <gtest/gtest.h>

#include <cstring>
#include <filesystem>
#include <fstream>

#include "absl/base/config.h"
#include "fallback/host/memory_pool.h"
#include "tests/support/temporary_directory.h"

namespace spillway::test {
namespace {

class HostLimitsTest : public testing::Test {
 protected:
  HostLimitsTest() { Write("proc/meminfo", "MemTotal: 9000 kB\nMemAvailable: 8000 kB\n"); }

  void Write(const char* name, const char* text) const {
    std::filesystem::create_directories((root_.path() / name).parent_path());
    std::ofstream(root_.path() / name) << text;
  }

  test::TemporaryDirectory root_;
};

TEST_F(HostLimitsTest, TakesTheTightestOfNestedGroups) {
  EXPECT_EQ(ReadHostLimits(root_.path()).memory_bytes, 8000 * 1024);
  Write("proc/self/cgroup", "0::/a/b\n");
  Write("sys/fs/cgroup/a/memory.max", "5000\n");
  Write("sys/fs/cgroup/a/memory.stat", "anon 1000\nfile 3000\n");
  Write("sys/fs/cgroup/a/b/memory.max", "max\n");
  Write("sys/fs/cgroup/a/b/cpu.max", "50000 100000\n");
  EXPECT_EQ(ReadHostLimits(root_.path()).memory_bytes, 4000);
  EXPECT_EQ(ReadHostLimits(root_.path()).threads, 1);
}

TEST_F(HostLimitsTest, ReadsVersionOne) {
  Write("sys/fs/cgroup/memory/memory.limit_in_bytes", "5000\n");
  Write("sys/fs/cgroup/memory/memory.stat", "rss 5\ntotal_rss 2000\n");
  Write("sys/fs/cgroup/cpu/cpu.cfs_quota_us", "-1\n");
  Write("sys/fs/cgroup/cpu/cpu.cfs_period_us", "100000\n");
  EXPECT_EQ(ReadHostLimits(root_.path()).memory_bytes, 3000);
  EXPECT_EQ(ReadHostLimits(root_.path()).threads, ReadHostLimits(root_.path() / "none").threads);
}

TEST_F(HostLimitsTest, ReadsNestedVersionOneGroups) {
  Write("proc/self/cgroup", "5:cpu,cpuacct:/slurm/job/step\n4:memory:/slurm/job/step\n0::/\n");
  Write("sys/fs/cgroup/memory/memory.limit_in_bytes", "9223372036854771712\n");
  Write("sys/fs/cgroup/memory/slurm/job/memory.limit_in_bytes", "5000\n");
  Write("sys/fs/cgroup/memory/slurm/job/memory.stat", "total_rss 2000\ntotal_shmem 500\n");
  Write("sys/fs/cgroup/memory/slurm/job/step/memory.limit_in_bytes", "7000\n");
  Write("sys/fs/cgroup/cpu/slurm/job/step/cpu.cfs_quota_us", "100000\n");
  Write("sys/fs/cgroup/cpu/slurm/job/step/cpu.cfs_period_us", "100000\n");
  EXPECT_EQ(ReadHostLimits(root_.path()).memory_bytes, 2500);
  EXPECT_EQ(ReadHostLimits(root_.path()).threads, 1);
}

TEST_F(HostLimitsTest, ReadsAMountedSubtreeAndItsHiddenAncestors) {
  Write("proc/self/cgroup", "4:memory:/docker/id/service\n");
  Write("sys/fs/cgroup/memory/memory.stat", "hierarchical_memory_limit 6000\ntotal_rss 1000\n");
  EXPECT_EQ(ReadHostLimits(root_.path()).memory_bytes, 5000);
  Write("sys/fs/cgroup/memory/service/memory.limit_in_bytes", "4000\n");
  EXPECT_EQ(ReadHostLimits(root_.path()).memory_bytes, 4000);
}

TEST_F(HostLimitsTest, CountsMemoryHighAndSharedMemory) {
  Write("proc/self/cgroup", "0::/a\n");
  Write("sys/fs/cgroup/a/memory.max", "9000\n");
  Write("sys/fs/cgroup/a/memory.high", "5000\n");
  Write("sys/fs/cgroup/a/memory.stat", "anon 1000\nfile 3000\nshmem 2500\n");
  EXPECT_EQ(ReadHostLimits(root_.path()).memory_bytes, 1500);
}

TEST(MemoryGaugeTest, UntouchedPagesCountAsUsedExactlyOnce) {
#ifdef ABSL_HAVE_ADDRESS_SANITIZER
  GTEST_SKIP() << "the pool maps no pages under AddressSanitizer";
#endif
  constexpr uint64_t kMiB = 1 << 20;
  uint64_t available = 100 * kMiB;
  MemoryPool pool(UINT64_MAX, [&] { return available; });
  const uint64_t capacity = pool.Capacity();
  const absl::StatusOr<Buffer> buffer = pool.Allocate(50 * kMiB);
  ASSERT_TRUE(buffer.ok());
  EXPECT_EQ(pool.Allocate(50 * kMiB).status().code(), absl::StatusCode::kResourceExhausted);
  EXPECT_EQ(pool.Capacity(), capacity);
  std::memset(buffer->get(), 1, 50 * kMiB);
  available -= 50 * kMiB;
  EXPECT_EQ(pool.Capacity(), capacity);
}

TEST(MemoryGaugeTest, ThePoolDeclinesWhatTheSystemWouldKillFor) {
#ifdef ABSL_HAVE_ADDRESS_SANITIZER
  GTEST_SKIP() << "nothing is reused under AddressSanitizer";
#endif
  constexpr uint64_t kMiB = 1 << 20;
  uint64_t available = 1000 * kMiB;
  MemoryPool pool(UINT64_MAX, [&] { return available; });
  EXPECT_TRUE(pool.Allocate(100 * kMiB).ok());
  available = 100 * kMiB;
  EXPECT_TRUE(pool.Allocate(100 * kMiB).ok()) << "what it holds, it can reuse";
  EXPECT_EQ(pool.Allocate(200 * kMiB).status().code(), absl::StatusCode::kResourceExhausted);
  EXPECT_EQ(pool.reserved_bytes(), 0);
}

}  // namespace
}  // namespace spillway::test
