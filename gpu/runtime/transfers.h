// Implements Upload and Download.
//
// Pageable memory is copied through a ring of pinned host slots. The calling thread fills and
// empties them, so an abandoned device thread never accesses the caller's pageable memory. A large
// upload is then transferred on a separate stream into a ring of device staging slots, overlapping
// with earlier kernels, and is copied to its destination on the main stream.
#ifndef SPILLWAY_GPU_RUNTIME_TRANSFERS_H_
#define SPILLWAY_GPU_RUNTIME_TRANSFERS_H_

#include <array>
#include <cstddef>
#include <cstdint>
#include <cstdlib>
#include <memory>
#include <span>
#include <vector>

#include "absl/status/status.h"
#include "gpu/runtime/context.h"
#include "gpu/runtime/cuda_handles.h"
#include "stark/strategy/device_thread.h"
#include "stark/strategy/operations.h"

namespace spillway::gpu {

class Transfers {
 public:
  explicit Transfers(Context& context) : context_(context) {}

  // On the device thread.
  absl::Status Open(uint64_t pinned_limit);
  void DropStaging();
  absl::Status Drain();  // waits for both streams

  // On the calling thread.
  uint64_t pinned_bytes() const { return pinning_ ? kHostSlots * slot_bytes_ : 0; }
  absl::Status Run(const Upload& upload, DeviceThread& thread);
  absl::Status Run(const Download& download, DeviceThread& thread);

 private:
  static constexpr uint64_t kMaxSlotBytes = uint64_t{8} << 20;
  static constexpr size_t kHostSlots = 4;
  // Enough slots to keep uploading while one tile is extended and hashed.
  static constexpr size_t kMaxStagingSlots = 32;

  // Copies that fit in one slot together, and the byte offset of each in the slot.
  struct Batch {
    std::vector<Copy> copies;
    std::vector<uint64_t> offsets;
    uint64_t bytes = 0;
  };
  struct HostSlot {
    std::byte* data = nullptr;
    Event done;  // recorded after the last copy that uses this slot
  };
  struct StagingSlot {
    DeviceMemory memory;
    Event filled;
    Event emptied;
  };

  std::vector<Batch> MakeBatches(std::span<const Copy> copies) const;

  absl::Status Await(const HostSlot& slot, DeviceThread& thread);

  // On the device thread. `via` holds the batch, or is null if its sources are pinned.
  absl::Status Send(const Batch& batch, const HostSlot* via, bool overlap);
  absl::Status Receive(const Batch& batch, const HostSlot& via);
  StagingSlot* NextStagingSlot();  // null if no staging memory is available

  Context& context_;
  uint64_t slot_bytes_ = kMaxSlotBytes;
  Stream copy_stream_;
  std::unique_ptr<std::byte, decltype(&std::free)> ring_{nullptr, &std::free};
  Handle<void*, cudaHostUnregister> pinning_;
  std::array<HostSlot, kHostSlots> host_slots_;
  std::vector<StagingSlot> staging_;
  size_t next_staging_slot_ = 0;
  size_t next_host_slot_ = 0;  // accessed only by the calling thread
};

}  // namespace spillway::gpu

#endif  // SPILLWAY_GPU_RUNTIME_TRANSFERS_H_
