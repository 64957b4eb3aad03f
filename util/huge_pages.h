#ifndef SPILLWAY_UTIL_HUGE_PAGES_H_
#define SPILLWAY_UTIL_HUGE_PAGES_H_

#include <sys/mman.h>

#include <cstddef>
#include <memory>
#include <vector>

namespace spillway {

// An empty vector with capacity for `count` items. A proof is megabytes that are written once, and
// faulting them in as small pages takes several times as long as writing them.
template <class Item>
std::vector<Item> ReserveWithHugePages(size_t count) {
  constexpr size_t kHugePage = 2 << 20;
  std::vector<Item> items;
  items.reserve(count);
  void* first = items.data();
  size_t bytes = count * sizeof(Item);
  if (std::align(kHugePage, kHugePage, first, bytes) != nullptr) {
    madvise(first, bytes - bytes % kHugePage, MADV_HUGEPAGE);  // a hint; failure is ignored
  }
  return items;
}

}  // namespace spillway

#endif  // SPILLWAY_UTIL_HUGE_PAGES_H_
