#include "zkvm/executor/storage.h"

#include <algorithm>
#include <bit>

#include "absl/strings/str_format.h"

namespace spillway::machine {

Registers::CallEffect Registers::GetCallEffect() const {
  CallEffect effect = {values_[kA0]};
  std::copy_n(&times_[kA0], effect.times.size(), effect.times.begin());
  return effect;
}

void Registers::Apply(const CallEffect& effect) {
  values_[kA0] = effect.result;
  std::ranges::copy(effect.times, &times_[kA0]);
}

void Registers::LogFinalState(Log& log) const {
  for (int i = 0; i < kRegisters; ++i) log.Add<RegisterTable>({values_[i], times_[i]});
}

Memory::Memory(const Program& program, uint64_t memory_limit)
    : program_(program),
      begin_(program.memory_begin),
      values_(kMemoryEnd / 8 * sizeof(uint64_t)),
      times_(kMemoryEnd / 8 * sizeof(uint32_t)),
      read_only_(kMemoryEnd / 8 * sizeof(Flag)),
      mapped_pages_(kMemoryEnd / kPageBytes),
      extents_(kMemoryEnd / kExtentBytes + 1),
      huge_page_credit_(std::min<uint64_t>(32 << 20, memory_limit / 16)) {
  for (const Program::ImageWord& word : program.image) {
    MapPage(word.address);
    values()[word.address / 8] = word.value;
    if (!word.read_only) continue;
    if (read_only_size_ == 0) read_only_begin_ = word.address;
    read_only_flags()[(word.address - read_only_begin_) / 8] = Flag::kYes;
    read_only_size_ = word.address - read_only_begin_ + 8;
  }
}

// An extent gets huge pages at once while the guest has been filling the earlier ones, and
// otherwise when a quarter of it is in use.
void Memory::MapPage(uint64_t address) {
  if (std::exchange(mapped_pages_[address / kPageBytes], Flag::kYes) == Flag::kYes) return;
  constexpr uint64_t kSmallPageCost = 2 * kPageBytes;  // one of values and one of times
  const size_t extent_index = address / kExtentBytes;
  Extent& extent = extents_[extent_index];
  const uint32_t earlier_page_count = extent.mapped_page_count++;
  huge_page_credit_ += 2 * kPageBytes;
  if (extent.uses_huge_pages) return;
  extent.uses_huge_pages = earlier_page_count == 0
                               ? huge_page_credit_ >= kExtentBytes
                               : earlier_page_count >= kExtentBytes / kPageBytes / 4;
  if (!extent.uses_huge_pages) {
    resident_bytes_ += kSmallPageCost;
    return;
  }
  huge_page_credit_ -= kExtentBytes;
  resident_bytes_ += kExtentBytes + kExtentBytes / 2 - earlier_page_count * kSmallPageCost;
  values_.UseHugePages(extent_index * kExtentBytes, kExtentBytes);
  times_.UseHugePages(extent_index * kExtentBytes / 2, kExtentBytes / 2);
}

absl::Status Memory::Check(uint64_t address, uint64_t size, bool writes) const {
  const auto refuse = [&](const std::string& reason) {
    return absl::FailedPreconditionError(absl::StrFormat(
        "%s of %d bytes at %#x is %s", writes ? "write" : "read", size, address, reason));
  };
  if (!Contains(address, size))
    return refuse(absl::StrFormat("outside memory [%#x, %#x)", begin_, kMemoryEnd));
  if (!writes || size == 0) return absl::OkStatus();
  for (uint64_t word = address / 8; word <= (address + size - 1) / 8; ++word) {
    if (IsReadOnly(8 * word)) return refuse("in read-only memory");
  }
  return absl::OkStatus();
}

bool Memory::LogFinalState(Log& log) {
  constexpr uint32_t kPageLines = kPageBytes / kLineBytes;
  constexpr int kMaxRecordsPerCall = 8192;
  auto& [region_index, line, line_after_last_record] = cursor_;
  for (int record_count = 0; region_index < program_.free_regions.size(); ++region_index) {
    const auto [begin, end] = program_.free_regions[region_index];
    if (line < begin) line = line_after_last_record = begin;
    // The region's last line ends its chain, so it has a row even if it is untouched.
    for (; line < end; ++line) {
      if (record_count == kMaxRecordsPerCall) return false;
      if (mapped_pages_[line / kPageLines] == Flag::kNo) {
        line = std::min(line | (kPageLines - 1), end - 1);
        if (line + 1 < end) continue;
      }
      FinalLine record = {line, line - line_after_last_record};
      bool needs_row = line + 1 == end;
      for (uint32_t i = 0; i < kLineWords; ++i) {
        record.words[i] = GetFinalWord(line * kLineBytes + 8 * i);
        needs_row |= record.words[i].time != 0;
      }
      if (!needs_row) continue;
      log.Add<ZeroTable>(record);
      line_after_last_record = line + 1;
      ++record_count;
    }
  }
  for (const auto& word : program_.image) log.Add<ImageTable>(GetFinalWord(word.address));
  for (size_t i = program_.image.size(); !std::has_single_bit(i); ++i) log.Add<ImageTable>({});
  return true;
}

}  // namespace spillway::machine
