// A damaged, unwritable or shared cache is harmless, and another user's is ignored.
#include "gpu/jit/disk_cache.h"

#include <gtest/gtest.h>
#include <sys/stat.h>
#include <unistd.h>

#include <fstream>
#include <thread>

#include "tests/support/temporary_directory.h"

namespace spillway::gpu {
namespace {

namespace fs = std::filesystem;

class DiskCacheTest : public testing::Test {
 protected:
  test::TemporaryDirectory scratch_;
  fs::path directory_ = scratch_.path() / "cache";
  DiskCache cache_{directory_};
};

TEST_F(DiskCacheTest, FindsWhatWasKept) {
  cache_.Store("key", "value");
  EXPECT_EQ(DiskCache(directory_).Find("key"), "value");
  EXPECT_EQ(cache_.Find("other"), std::nullopt);
}

TEST_F(DiskCacheTest, ADamagedEntryIsAMiss) {
  cache_.Store("key", "value");
  const fs::path file = fs::directory_iterator(directory_)->path();
  std::ofstream(file, std::ios::app) << '!';
  EXPECT_EQ(cache_.Find("key"), std::nullopt);
  fs::resize_file(file, 3);
  EXPECT_EQ(cache_.Find("key"), std::nullopt);
}

TEST_F(DiskCacheTest, UncreatableDirectoryStoresNothing) {
  std::ofstream(directory_) << "a file";
  cache_.Store("key", "value");
  EXPECT_EQ(cache_.Find("key"), std::nullopt);
}

TEST_F(DiskCacheTest, IgnoresAnEntryOrDirectoryThatOthersCanWrite) {
  cache_.Store("key", "value");
  for (const fs::path& path :
       {fs::directory_iterator(directory_)->path(), directory_, scratch_.path()}) {
    for (const fs::perms permission : {fs::perms::group_write, fs::perms::others_write}) {
      fs::permissions(path, permission, fs::perm_options::add);
      EXPECT_EQ(cache_.Find("key"), std::nullopt) << path;
      fs::permissions(path, permission, fs::perm_options::remove);
      EXPECT_EQ(cache_.Find("key"), "value") << path;
    }
  }
}

TEST_F(DiskCacheTest, OnlyAnAncestorMayBeStickyAndWritable) {
  cache_.Store("key", "value");
  fs::permissions(scratch_.path(), fs::perms::all | fs::perms::sticky_bit);
  EXPECT_EQ(cache_.Find("key"), "value");
  fs::permissions(directory_, fs::perms::all | fs::perms::sticky_bit);
  EXPECT_EQ(cache_.Find("key"), std::nullopt);
  cache_.Store("other", "value");
  EXPECT_EQ(std::ranges::distance(fs::directory_iterator(directory_)), 1);
}

TEST_F(DiskCacheTest, IgnoresWhatAnotherUserOwns) {
  if (geteuid() != 0) GTEST_SKIP() << "only root can change a file's owner";
  const fs::path link = scratch_.path() / "link";
  cache_.Store("key", "value");
  fs::create_directory_symlink("cache", link);
  for (const fs::path& path :
       {fs::directory_iterator(directory_)->path(), directory_, link, scratch_.path()}) {
    ASSERT_EQ(lchown(path.c_str(), 12345, -1), 0);
    EXPECT_EQ(DiskCache(link).Find("key"), std::nullopt) << path;
    ASSERT_EQ(lchown(path.c_str(), 0, -1), 0);
    EXPECT_EQ(DiskCache(link).Find("key"), "value") << path;
  }
}

TEST_F(DiskCacheTest, ChecksTheAncestorsOfASymlinksTarget) {
  const fs::path link = scratch_.path() / "link";
  DiskCache(directory_ / "inner").Store("key", "value");
  fs::create_directory_symlink(directory_ / "inner", link);
  EXPECT_EQ(DiskCache(link).Find("key"), "value");
  fs::permissions(directory_, fs::perms::all);
  EXPECT_EQ(DiskCache(link).Find("key"), std::nullopt);
}

TEST_F(DiskCacheTest, AnEntryMustBeARegularFile) {
  cache_.Store("key", "value");
  const fs::path entry = fs::directory_iterator(directory_)->path();
  fs::rename(entry, scratch_.path() / "moved");
  fs::create_symlink(scratch_.path() / "moved", entry);
  EXPECT_EQ(cache_.Find("key"), std::nullopt);
  fs::remove(entry);
  ASSERT_EQ(mkfifo(entry.c_str(), S_IRWXU), 0);
  EXPECT_EQ(cache_.Find("key"), std::nullopt);
}

TEST_F(DiskCacheTest, ReadersSeeWholeEntriesWhileOthersWrite) {
  const std::string value(100000, 'v');
  std::vector<std::jthread> threads(4);
  for (std::jthread& thread : threads) {
    thread = std::jthread([&] {
      for (int i = 0; i < 20; ++i) {
        cache_.Store("key", value);
        EXPECT_TRUE(cache_.Find("key") == value);
      }
    });
  }
}

}  // namespace
}  // namespace spillway::gpu
