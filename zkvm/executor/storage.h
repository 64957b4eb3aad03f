// The machine's registers and memory. Each register and word has the time of its last access.
#ifndef SPILLWAY_ZKVM_EXECUTOR_STORAGE_H_
#define SPILLWAY_ZKVM_EXECUTOR_STORAGE_H_

#include <array>
#include <cstdint>
#include <string_view>
#include <vector>

#include "absl/status/status.h"
#include "util/mapped_memory.h"
#include "zkvm/air/log.h"
#include "zkvm/isa/program.h"
#include "zkvm/isa/records.h"

namespace spillway::machine {

struct Position {
  uint32_t pc;
  uint32_t time;
};

class Registers {
 public:
  // An `ecall`'s effect on the registers that an instruction can name.
  struct CallEffect {
    uint64_t result;
    std::array<uint64_t, kA7 + 1 - kA0> times;
  };

  Registers() { values_[kSp] = kInitialStack; }

  uint64_t& operator[](uint8_t index) { return values_[index]; }
  uint64_t GetIdleTicks(uint8_t index, uint32_t time) const {
    return time - times_[index] / kSlots;
  }

  // Returns the gap.
  uint16_t Touch(uint8_t index, uint32_t time, Slot slot = kFirstSlot) {
    const uint64_t now = uint64_t{time} * kSlots + slot;
    return now - 1 - std::exchange(times_[index], now);
  }

  CallEffect GetCallEffect() const;
  void Apply(const CallEffect& effect);

  void LogFinalState(Log& log) const;

 private:
  std::array<uint64_t, kRegisters> values_ = {};
  std::array<uint64_t, kRegisters> times_ = {};
};

class Memory {
 public:
  // `program` must outlive this. Huge pages may waste a sixteenth of `memory_limit`.
  explicit Memory(const Program& program, uint64_t memory_limit = UINT64_MAX);

  bool Contains(uint64_t address, uint64_t size) const {
    return size == 0 || (address >= begin_ && address < kMemoryEnd && size <= kMemoryEnd - address);
  }
  // kFailedPrecondition if the guest may not read these bytes, or write them if `writes`.
  absl::Status Check(uint64_t address, uint64_t size, bool writes) const;
  // Whether MapPage has been called for the page of `address`, which may be any value.
  bool IsMapped(uint64_t address) const {
    return address < kMemoryEnd && mapped_pages_[address / kPageBytes] == Flag::kYes;
  }

  // These take any address within a word of guest memory.
  uint64_t& operator[](uint64_t address) { return values()[address / 8]; }
  bool IsReadOnly(uint64_t address) const {
    const uint64_t offset = address - read_only_begin_;
    return offset < read_only_size_ && read_only_flags()[offset / 8] == Flag::kYes;
  }
  // Accounts for the page before its first access, and chooses the host's page size for it.
  void MapPage(uint64_t address);
  WordAccess TouchMapped(uint64_t address, uint32_t time) {
    return {values()[address / 8], time - 1 - std::exchange(times()[address / 8], time),
            IsReadOnly(address)};
  }
  WordAccess Touch(uint64_t address, uint32_t time) {
    if (!IsMapped(address)) MapPage(address);
    return TouchMapped(address, time);
  }

  // Reads bytes within guest memory, without recording an access.
  std::string_view Peek(uint64_t address, uint64_t size) const {
    return {reinterpret_cast<const char*>(values_.data()) + (size == 0 ? 0 : address), size};
  }

  // Logs the next few thousand lines of the final state. Returns true once all of it is logged.
  bool LogFinalState(Log& log);

  // An upper bound on the host memory that the mapped pages take.
  uint64_t resident_bytes() const { return resident_bytes_; }

 private:
  static constexpr uint32_t kPageBytes = 4096;
  // The guest memory whose values fill two huge pages, and whose times fill one.
  static constexpr uint32_t kExtentBytes = 2 * SparseMapping::kHugePageBytes;

  // Not a character type, whose stores the compiler must assume to change anything.
  enum class Flag : uint8_t { kNo, kYes };
  struct Extent {
    uint16_t mapped_page_count = 0;
    bool uses_huge_pages = false;
  };
  // The position at which LogFinalState resumes.
  struct FinalStateCursor {
    size_t region_index = 0;
    uint32_t line = 0;
    uint32_t line_after_last_record = 0;
  };

  uint64_t* values() const { return reinterpret_cast<uint64_t*>(values_.data()); }
  uint32_t* times() const { return reinterpret_cast<uint32_t*>(times_.data()); }
  Flag* read_only_flags() const { return reinterpret_cast<Flag*>(read_only_.data()); }
  Final GetFinalWord(uint32_t address) const {
    return {values()[address / 8], times()[address / 8]};
  }

  const Program& program_;
  uint64_t begin_;
  // By word. A guest that chases pointers waits for the values alone, so they are kept dense.
  SparseMapping values_;
  SparseMapping times_;
  // From the first read-only word to the last.
  uint64_t read_only_begin_ = 0;
  uint64_t read_only_size_ = 0;
  SparseMapping read_only_;  // by word
  std::vector<Flag> mapped_pages_;
  std::vector<Extent> extents_;
  int64_t huge_page_credit_;  // bytes of guest memory that new extents may still waste
  uint64_t resident_bytes_ = 0;
  FinalStateCursor cursor_;
};

}  // namespace spillway::machine

#endif  // SPILLWAY_ZKVM_EXECUTOR_STORAGE_H_
