// Counts ShardSource::host_bytes toward host_memory_limit.
#ifndef SPILLWAY_FALLBACK_RECOVERY_METERED_SHARD_SOURCE_H_
#define SPILLWAY_FALLBACK_RECOVERY_METERED_SHARD_SOURCE_H_

#include <cstdint>
#include <optional>

#include "absl/status/statusor.h"
#include "fallback/recovery/resources.h"
#include "spillway/prover.h"

namespace spillway {

// Forwards to `source`, and charges the host pool for its memory from each Load until destruction.
class MeteredShardSource final : public ShardSource {
 public:
  MeteredShardSource(ShardSource& source, Resources& resources)
      : source_(source), resources_(resources) {}
  MeteredShardSource(const MeteredShardSource&) = delete;
  MeteredShardSource& operator=(const MeteredShardSource&) = delete;
  ~MeteredShardSource() override;

  // kResourceExhausted if the sources of all running proves together exceed the limit.
  absl::StatusOr<std::optional<Shard>> Load(uint64_t index) override;
  const Statement& statement() override { return source_.statement(); }
  uint64_t host_bytes() const override { return charged_bytes_; }

 private:
  ShardSource& source_;
  Resources& resources_;
  uint64_t charged_bytes_ = 0;
};

}  // namespace spillway

#endif  // SPILLWAY_FALLBACK_RECOVERY_METERED_SHARD_SOURCE_H_
