// The executor's records, table by table.
#ifndef SPILLWAY_ZKVM_AIR_LOG_H_
#define SPILLWAY_ZKVM_AIR_LOG_H_

#include <algorithm>
#include <cstddef>
#include <new>
#include <span>
#include <utility>

#include "util/mapped_memory.h"
#include "zkvm/air/tables.h"

namespace spillway::machine {

// One table's records, as bytes.
class Records {
 public:
  Records() = default;
  // Uses the borrowed `buffer` until it needs more capacity.
  explicit Records(std::span<std::byte> buffer) : buffer_(buffer) {}
  Records(const Records& other) { Append(other.bytes()); }
  Records& operator=(const Records& other);
  Records(Records&& other) noexcept { *this = std::move(other); }
  Records& operator=(Records&& other) noexcept {
    std::swap(mapping_, other.mapping_);
    std::swap(buffer_, other.buffer_);
    std::swap(size_, other.size_);
    return *this;
  }

  std::span<std::byte> bytes() const { return buffer_.first(size_); }

  void Reserve(size_t more) {
    if (size_ + more > buffer_.size()) Grow(std::max(size_ + more, 2 * buffer_.size()));
  }
  // Appends `count` uninitialized bytes, which must have been reserved, and returns their address.
  std::byte* Extend(size_t count) { return buffer_.data() + std::exchange(size_, size_ + count); }
  template <class Record>
  void AddReserved(const Record& record) {
    new (Extend(sizeof(record))) Record(record);
  }

  // These two copy on every core.
  void Append(std::span<const std::byte> more);
  void MoveTail(size_t count, Records& other);

  // Retains the capacity.
  void Clear() { size_ = 0; }

 private:
  void Grow(size_t size);

  Mapping mapping_;
  std::span<std::byte> buffer_;  // all of the mapping, or borrowed
  size_t size_ = 0;
};

class Log {
 public:
  template <class Table>
  void Add(const typename Table::Record& record) {
    tables_[kIndexOf<Table>].Reserve(sizeof(record));
    tables_[kIndexOf<Table>].AddReserved(record);
  }

  template <class Table>
  std::span<typename Table::Record> GetRecords() const {
    const std::span<std::byte> bytes = tables_[kIndexOf<Table>].bytes();
    return {reinterpret_cast<Table::Record*>(bytes.data()),
            bytes.size() / sizeof(typename Table::Record)};
  }

  Records& operator[](size_t table) { return tables_[table]; }
  const Records& operator[](size_t table) const { return tables_[table]; }

  void Clear() {
    for (Records& records : tables_) records.Clear();
  }

 private:
  ByTable<Records> tables_;
};

// A log whose tables share one mapping. Shards differ in which tables are long, so a reused Log
// would come to hold the longest of each at once.
class PackedLog {
 public:
  // Clears the log, and reserves `bytes[table]` for each table.
  Log& Reset(const ByTable<size_t>& bytes);

  const Log& log() const { return log_; }

 private:
  Mapping mapping_;
  Log log_;
};

}  // namespace spillway::machine

#endif  // SPILLWAY_ZKVM_AIR_LOG_H_
