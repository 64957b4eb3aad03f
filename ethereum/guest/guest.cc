#include "ethereum/guest/guest.h"

#include <unistd.h>

#include <cstdint>
#include <utility>

#include "ethereum/block/validator.h"
#include "ethereum/primitives/platform.h"
#include "zkvm/sdk/include/zkvm_io.h"

namespace spillway::validator {
namespace {

Progress progress;

// Memory that a run does not touch costs nothing to prove, while calloc would write all of it.
uint64_t zeros[(size_t{1} << 30) / 8];
size_t words_used = 0;

}  // namespace

void AbortValidation(const std::string& cause) {
  const std::string line = progress.AddLocation(cause) + "\n";
  write_log(line.data(), line.size());
  _exit(1);
}

void* AllocateZeros(size_t size) {
  if (size > sizeof(zeros) - 8 * words_used) return nullptr;
  return zeros + std::exchange(words_used, words_used + (size + 7) / 8);
}

void Release(void* /*memory*/) {}

void RunGuest(const Chain& chain, Bytes packed_input) {
  Arena arena;
  Input input(packed_input, arena);
  // Output is append-only. Writing the hash first binds the run to this header, even if a crafted
  // block or witness later reaches a bug.
  const Hash hash = ComputeBlockHash(input.block());
  write_output(hash.data(), sizeof(hash));
  ValidateBlock(chain, input, arena, progress);
}

}  // namespace spillway::validator
