// Abseil's hash tables are left corrupt if an allocation throws, and out-of-memory must be an
// error, not a crash. absl::Hash is used because it hashes tuples and is seeded against flooding.
#ifndef SPILLWAY_UTIL_HASH_TABLE_H_
#define SPILLWAY_UTIL_HASH_TABLE_H_

#include <unordered_map>
#include <unordered_set>

#include "absl/hash/hash.h"

namespace spillway {

template <class Key, class Value>
using HashMap = std::unordered_map<Key, Value, absl::Hash<Key>>;

template <class Key>
using HashSet = std::unordered_set<Key, absl::Hash<Key>>;

}  // namespace spillway

#endif  // SPILLWAY_UTIL_HASH_TABLE_H_
