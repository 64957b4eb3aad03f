#include "fallback/host/host_strategy.h"

#include <cstdint>
#include <memory>
#include <string_view>
#include <utility>
#include <variant>

#include "absl/status/status.h"
#include "fallback/host/kernels.h"
#include "fallback/host/memory_pool.h"
#include "lde/extend.h"
#include "util/status_macros.h"

namespace spillway {
namespace {

class HostStrategy final : public Strategy {
 public:
  explicit HostStrategy(std::shared_ptr<MemoryPool> pool) : pool_(std::move(pool)) {}

  std::string_view name() const override { return "host"; }

  absl::StatusOr<Buffer> Allocate(uint64_t bytes) override { return pool_->Allocate(bytes); }

  absl::Status Submit(Operation operation) override {
    return std::visit([this](const auto& alternative) { return this->Run(alternative); },
                      operation);
  }

  // Operations are synchronous, so Submit has already returned every failure.
  absl::Status Finish() override { return absl::OkStatus(); }

  uint64_t Capacity() override { return pool_->Capacity(); }
  void Trim() override { pool_->Trim(); }
  MemoryUse memory_use() const override { return {pool_->reserved_bytes(), pool_->peak_bytes()}; }

 private:
  absl::Status Run(const auto& operation) {
    if constexpr (requires { host::Run(operation, *pool_); }) {
      return host::Run(operation, *pool_);
    } else {
      host::Run(operation);
      return absl::OkStatus();
    }
  }

  // Lowering a program costs less than running it on a few hundred rows, so it is not cached.
  static absl::Status Run(const Compile& /*operation*/) { return absl::OkStatus(); }

  static absl::Status Run(const Callback& operation) {
    operation.function();
    return absl::OkStatus();
  }

  absl::Status Run(const Extend& operation) {
    const auto& [rows, columns, shifts, out] = operation;
    const uint64_t words = CountExtendWorkspaceWords(rows, shifts.size());
    ASSIGN_OR_RETURN(const Buffer workspace, pool_->Allocate(words * sizeof(uint64_t)));
    if (!ExtendColumns(rows, columns, shifts, out, static_cast<uint64_t*>(workspace.get()))) {
      return absl::InvalidArgumentError("a cell is not below the field's modulus");
    }
    return absl::OkStatus();
  }

  const std::shared_ptr<MemoryPool> pool_;
};

}  // namespace

std::unique_ptr<Strategy> MakeHostStrategy(uint64_t memory_limit,
                                           MemoryPool::AvailableBytesFunction get_available_bytes) {
  return MakeHostStrategy(
      std::make_shared<MemoryPool>(memory_limit, std::move(get_available_bytes)));
}

std::unique_ptr<Strategy> MakeHostStrategy(std::shared_ptr<MemoryPool> pool) {
  return std::make_unique<HostStrategy>(std::move(pool));
}

}  // namespace spillway
