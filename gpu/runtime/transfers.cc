#include "gpu/runtime/transfers.h"

#include <sys/mman.h>

#include <algorithm>
#include <bit>
#include <cstring>
#include <functional>
#include <utility>

#include "gpu/kernels/kernels.h"
#include "util/exceptions.h"
#include "util/parallel.h"
#include "util/status_macros.h"

namespace spillway::gpu {
namespace {

constexpr uint64_t kHugePageBytes = uint64_t{2} << 20;
constexpr uint64_t kPieceAlignment = 64;
constexpr uint64_t kTaskBytes = uint64_t{128} << 10;
// A smaller upload is not worth querying the driver for pinned sources, or using copy_stream_.
constexpr uint64_t kLongUploadBytes = uint64_t{1} << 20;
constexpr size_t kFewCopies = 4;        // above this, one copy and a scatter kernel are faster
constexpr uint64_t kStagingShare = 32;  // staging uses at most 1/32 of the pool's capacity

Copy Part(const Copy& copy, uint64_t offset, uint64_t max_count) {
  return {static_cast<std::byte*>(copy.to) + offset,
          static_cast<const std::byte*>(copy.from) + offset,
          std::min(max_count, copy.bytes - offset)};
}

uint64_t TotalBytes(std::span<const Copy> copies) {
  uint64_t bytes = 0;
  for (const Copy& copy : copies) bytes += copy.bytes;
  return bytes;
}

void CopyOnHost(std::span<const Copy> copies) {
  const auto run = [](const Copy& copy) { std::memcpy(copy.to, copy.from, copy.bytes); };
  if (TotalBytes(copies) < kLongUploadBytes) {
    std::ranges::for_each(copies, run);
    return;
  }
  std::vector<Copy> parts;
  for (const Copy& copy : copies) {
    for (uint64_t at = 0; at < copy.bytes; at += kTaskBytes) {
      parts.push_back(Part(copy, at, kTaskBytes));
    }
  }
  ParallelTasks(parts.size(), [&](uint64_t /*worker*/, uint64_t i) { run(parts[i]); });
}

// Returns batch.copies with the member kEnd (`to` or `from`) redirected into `slot`.
template <auto kEnd>
std::vector<Copy> InSlot(const auto& batch, void* slot) {
  std::vector<Copy> copies = batch.copies;
  for (size_t i = 0; i < copies.size(); ++i) {
    copies[i].*kEnd = static_cast<std::byte*>(slot) + batch.offsets[i];
  }
  return copies;
}

absl::Status EnqueueEach(std::span<const Copy> copies, cudaMemcpyKind kind, cudaStream_t stream) {
  for (const Copy& copy : copies) {
    RETURN_IF_ERROR(
        Check(cudaMemcpyAsync(copy.to, copy.from, copy.bytes, kind, stream), "copying"));
  }
  return absl::OkStatus();
}

absl::Status Record(const Event& event, cudaStream_t stream) {
  return Check(cudaEventRecord(event.get(), stream), "ordering copies");
}

absl::Status WaitFor(const Event& event, cudaStream_t stream) {
  return Check(cudaStreamWaitEvent(stream, event.get()), "ordering copies");
}

bool IsPinned(const void* byte) {
  cudaPointerAttributes attributes = {};
  return Check(cudaPointerGetAttributes(&attributes, byte), "inspecting memory").ok() &&
         attributes.type == cudaMemoryTypeHost;
}

bool HasPinnedSource(const Copy& copy) {
  return copy.bytes != 0 && IsPinned(copy.from) && IsPinned(Part(copy, copy.bytes - 1, 1).from);
}

}  // namespace

absl::Status Transfers::Open(uint64_t pinned_limit) {
  ASSIGN_OR_RETURN(copy_stream_, MakeStream());
  const bool may_pin = pinned_limit >= kHugePageBytes;
  if (may_pin) slot_bytes_ = std::min(kMaxSlotBytes, std::bit_floor(pinned_limit / kHostSlots));
  const uint64_t ring_bytes = kHostSlots * slot_bytes_;
  ring_.reset(static_cast<std::byte*>(std::aligned_alloc(kHugePageBytes, ring_bytes)));
  if (ring_ == nullptr) return absl::ResourceExhaustedError("no host memory for a GPU's copies");
  madvise(ring_.get(), ring_bytes, MADV_HUGEPAGE);
  // If pinning is refused, the same copies still work from pageable memory, only more slowly.
  if (may_pin &&
      Check(cudaHostRegister(ring_.get(), ring_bytes, cudaHostRegisterDefault), "pinning").ok()) {
    pinning_.reset(ring_.get());
  }
  for (size_t i = 0; i < kHostSlots; ++i) {
    host_slots_[i].data = ring_.get() + i * slot_bytes_;
    ASSIGN_OR_RETURN(host_slots_[i].done, MakeEvent());
  }
  ASSIGN_OR_RETURN(const uint64_t capacity, context_.pool.Capacity());
  staging_.resize(std::min(kMaxStagingSlots, capacity / kStagingShare / slot_bytes_));
  for (StagingSlot& slot : staging_) {
    ASSIGN_OR_RETURN(slot.filled, MakeEvent());
    ASSIGN_OR_RETURN(slot.emptied, MakeEvent());
  }
  return absl::OkStatus();
}

// Safe because the frees are ordered on the main stream, which has waited for each copy to a slot.
void Transfers::DropStaging() {
  for (StagingSlot& slot : staging_) slot.memory.reset();
}

absl::Status Transfers::Drain() {
  next_staging_slot_ = 0;  // so that small proves allocate only the first few slots
  absl::Status status = context_.Drain();
  status.Update(Check(cudaStreamSynchronize(copy_stream_.get()), "copying"));
  return status;
}

std::vector<Transfers::Batch> Transfers::MakeBatches(std::span<const Copy> copies) const {
  std::vector<Batch> batches;
  for (const Copy& copy : copies) {
    for (uint64_t at = 0; at < copy.bytes;) {
      if (batches.empty() || batches.back().bytes == slot_bytes_) batches.emplace_back();
      Batch& batch = batches.back();
      const Copy part = Part(copy, at, slot_bytes_ - batch.bytes);
      batch.copies.push_back(part);
      batch.offsets.push_back(batch.bytes);
      batch.bytes += CeilDiv(part.bytes, kPieceAlignment) * kPieceAlignment;
      at += part.bytes;
    }
  }
  return batches;
}

Transfers::StagingSlot* Transfers::NextStagingSlot() {
  if (staging_.empty()) return nullptr;
  StagingSlot& slot = staging_[next_staging_slot_++ % staging_.size()];
  if (slot.memory == nullptr) {
    absl::StatusOr<DeviceMemory> memory = context_.pool.Allocate(slot_bytes_);
    // The allocation is ordered on the main stream, so the copy stream must wait for this event.
    if (!memory.ok() || !Record(slot.emptied, context_.stream.get()).ok()) return nullptr;
    slot.memory = *std::move(memory);
  }
  return &slot;
}

absl::Status Transfers::Send(const Batch& batch, const HostSlot* via, bool overlap) {
  cudaStream_t main = context_.stream.get();
  StagingSlot* const staging =
      overlap || batch.copies.size() > kFewCopies ? NextStagingSlot() : nullptr;
  if (staging == nullptr) {
    if (via == nullptr) return EnqueueEach(batch.copies, cudaMemcpyHostToDevice, main);
    RETURN_IF_ERROR(
        EnqueueEach(InSlot<&Copy::from>(batch, via->data), cudaMemcpyHostToDevice, main));
    return Record(via->done, main);
  }

  const DeviceMemory& memory = staging->memory;
  cudaStream_t side = copy_stream_.get();
  const std::vector<Copy> crossing =
      via == nullptr ? InSlot<&Copy::to>(batch, memory.get())
                     : std::vector<Copy>{{memory.get(), via->data, batch.bytes}};
  RETURN_IF_ERROR(WaitFor(staging->emptied, side));
  RETURN_IF_ERROR(EnqueueEach(crossing, cudaMemcpyHostToDevice, side));
  RETURN_IF_ERROR(Record(staging->filled, side));
  RETURN_IF_ERROR(WaitFor(staging->filled, main));
  if (via != nullptr) RETURN_IF_ERROR(Record(via->done, side));
  RETURN_IF_ERROR(EnqueueCopies(context_, InSlot<&Copy::from>(batch, memory.get())));
  return Record(staging->emptied, main);
}

absl::Status Transfers::Receive(const Batch& batch, const HostSlot& via) {
  cudaStream_t main = context_.stream.get();
  RETURN_IF_ERROR(EnqueueEach(InSlot<&Copy::to>(batch, via.data), cudaMemcpyDeviceToHost, main));
  return Record(via.done, main);
}

absl::Status Transfers::Await(const HostSlot& slot, DeviceThread& thread) {
  return thread.Call("Await a copy", [this, &slot] { return context_.Await(slot.done); });
}

absl::Status Transfers::Run(const Upload& upload, DeviceThread& thread) {
  const bool is_long = TotalBytes(upload.copies) >= kLongUploadBytes;
  const auto pageable = std::make_shared<std::vector<Copy>>(upload.copies);
  if (is_long) {
    const auto send_pinned = [this, pageable]() -> absl::Status {
      const auto pinned = std::ranges::partition(*pageable, std::not_fn(HasPinnedSource));
      for (const Batch& batch : MakeBatches(pinned)) RETURN_IF_ERROR(Send(batch, nullptr, true));
      pageable->erase(pinned.begin(), pinned.end());
      return absl::OkStatus();
    };
    RETURN_IF_ERROR(thread.Call("Upload", send_pinned));
  }
  // The next slot is claimed before each batch is sent, so that sending overlaps with filling.
  std::vector<Batch> batches = MakeBatches(*pageable);
  const auto claim = [&] { return Await(host_slots_[next_host_slot_ % kHostSlots], thread); };
  const auto sent = std::make_shared<absl::Status>();
  if (!batches.empty()) RETURN_IF_ERROR(claim());
  for (Batch& batch : batches) {
    const HostSlot* const slot = &host_slots_[next_host_slot_++ % kHostSlots];
    CopyOnHost(InSlot<&Copy::to>(batch, slot->data));
    const bool is_last = &batch == &batches.back();
    const auto send = [this, batch = std::move(batch), slot, is_long, sent] {
      sent->Update(CatchExceptions([&] { return Send(batch, slot, is_long); }));
      return *sent;
    };
    if (is_last) return thread.Call("Upload", send);
    RETURN_IF_ERROR(claim());
    thread.Post("Upload", send);
  }
  return absl::OkStatus();
}

// The main stream has waited for every upload from the ring, so any slot may be written.
absl::Status Transfers::Run(const Download& download, DeviceThread& thread) {
  const std::vector<Batch> batches = MakeBatches(download.copies);
  const auto drain = [&] { return thread.Call("Drain", [this] { return context_.Drain(); }); };
  if (batches.empty()) return drain();
  for (size_t i = 0, asked = 0; i < batches.size(); ++i) {
    for (; asked < std::min(batches.size(), i + kHostSlots); ++asked) {
      RETURN_IF_ERROR(thread.Call("Download", [this, batch = batches[asked], asked] {
        return Receive(batch, host_slots_[asked % kHostSlots]);
      }));
    }
    const HostSlot* const slot = &host_slots_[i % kHostSlots];
    RETURN_IF_ERROR(i + 1 == batches.size() ? drain() : Await(*slot, thread));
    CopyOnHost(InSlot<&Copy::from>(batches[i], slot->data));
  }
  return absl::OkStatus();
}

}  // namespace spillway::gpu
