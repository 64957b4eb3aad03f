// Proves that an RV64IM program exits with status 0 and a given output. Link spillway::zkvm, or
// only spillway::verifier for MakeStatement and Verify. docs/zkvm.md is the manual.
//
// Status codes are those of prover.h. A guest that traps, exits with another status or exceeds
// max_cycles gives kFailedPrecondition, with its pc, its function and the cause.
#ifndef SPILLWAY_ZKVM_H_
#define SPILLWAY_ZKVM_H_

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <stop_token>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "spillway/prover.h"
#include "spillway/status.h"
#include "spillway/verifier.h"

namespace spillway::zkvm {

inline constexpr uint64_t kMaxCycles = 4'000'000'000;
inline constexpr uint64_t kMaxInputBytes = uint64_t{256} << 20;
inline constexpr uint64_t kMaxOutputBytes = uint64_t{1} << 20;
inline constexpr int kMaxEpochLog = 28;

struct GuestData;
struct GuestKeyData;

// A loaded program. Immutable, thread-safe and cheap to copy.
class Guest {
 public:
  // `elf` is a static rv64im, lp64 executable. It is not needed after the call.
  static absl::StatusOr<Guest> Load(std::span<const uint8_t> elf);

  const GuestData& data() const { return *data_; }  // for the library's use

 private:
  explicit Guest(std::shared_ptr<const GuestData> data) : data_(std::move(data)) {}

  std::shared_ptr<const GuestData> data_;
};

struct GuestOptions {
  // The guest fails if it executes more instructions than this, which is 1 to kMaxCycles.
  uint64_t max_cycles = kMaxCycles;
  // A shard has at most 2^epoch_log cycles, for 1 to kMaxEpochLog. A smaller value takes less
  // memory and gives a larger proof. It changes the proof's bytes, but not the key.
  int epoch_log = 23;
  // Receives the bytes that the guest writes to descriptor 2, once and unescaped, possibly on a
  // thread other than the caller's. By default they are discarded.
  std::function<void(std::string_view text)> log;
};

// The cost of a run by function and by table, each sorted by cells in descending order.
struct Profile {
  struct Entry {
    std::string name;
    uint64_t count = 0;  // a function's cycles, or a table's rows
    uint64_t cells = 0;  // main and auxiliary, before padding
  };

  // Both lists as text tables.
  std::string Format(size_t max_function_count) const;

  std::vector<Entry> functions;
  std::vector<Entry> tables;
};

struct ExecuteOptions {
  GuestOptions guest;
  // These end the run with kCancelled and kDeadlineExceeded.
  std::stop_token stop;
  std::optional<std::chrono::steady_clock::time_point> deadline;
  std::optional<uint64_t> memory_limit;  // bytes of host memory for the guest's pages
  Profile* profile = nullptr;            // filled in on success; profiling slows the run
};

struct Execution {
  uint64_t cycles = 0;
  std::vector<uint8_t> output;
};

// Runs the guest without proving it.
absl::StatusOr<Execution> Execute(const Guest& guest, std::span<const uint8_t> input,
                                  const ExecuteOptions& options = {});

// A guest and its proving key. Thread-safe, cheap to copy, and usable with any Prover. It keeps the
// execution buffers of its last prove, so that the next one does not have to allocate them.
class GuestKey {
 public:
  explicit GuestKey(std::shared_ptr<GuestKeyData> data) : data_(std::move(data)) {}

  const Guest& guest() const;
  const VerifyingKey& verifying_key() const;

  // Frees the execution buffers that no prove is using.
  void ReleaseIdleMemory() const;

  GuestKeyData& data() const { return *data_; }  // for the library's use

 private:
  std::shared_ptr<GuestKeyData> data_;
};

absl::StatusOr<GuestKey> Setup(const Prover& prover, const Guest& guest,
                               const Parameters& parameters = {});

struct GuestProof {
  Proof proof;
  Execution execution;
};

// Executes the guest while it proves. The guest's memory counts toward the prover's
// host_memory_limit. The proof is not zero-knowledge: it reveals the input.
absl::StatusOr<GuestProof> Prove(const Prover& prover, const GuestKey& key,
                                 std::span<const uint8_t> input, const ProveOptions& options = {},
                                 const GuestOptions& guest_options = {});

// The keys that earlier releases gave this guest, for verifying the proofs that they wrote.
absl::StatusOr<std::vector<VerifyingKey>> DeriveReleasedKeys(const Prover& prover,
                                                             const Guest& guest,
                                                             const Parameters& parameters = {});

// The statement that a guest wrote `output`. The key determines which guest.
absl::StatusOr<Statement> MakeStatement(std::span<const uint8_t> output);

// OK if and only if `proof` shows that the guest of `key`, on some input, exits 0 with `output`.
absl::Status Verify(const VerifyingKey& key, std::span<const uint8_t> output,
                    std::span<const uint8_t> proof, const VerifyOptions& options = {});

}  // namespace spillway::zkvm

#endif  // SPILLWAY_ZKVM_H_
