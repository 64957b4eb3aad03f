// The prover's C ABI. The conventions are in spillway/c/verifier.h, and each name means what its
// C++ counterpart in spillway/prover.h, options.h, report.h or trace.h does.
//
// A callback receives the `user` pointer of its struct, and its other arguments are valid only
// until it returns. If it returns a code other than SPILLWAY_OK, the prove fails with that code and
// with the message that the callback wrote to `error`.
#ifndef SPILLWAY_C_PROVER_H_
#define SPILLWAY_C_PROVER_H_

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "spillway/c/air.h"
#include "spillway/c/verifier.h"

#ifdef __cplusplus
extern "C" {
#endif

// ---- Provers

enum {
  SPILLWAY_STRATEGY_AUTO,
  SPILLWAY_STRATEGY_GPU,
  SPILLWAY_STRATEGY_HOST,
  SPILLWAY_STRATEGY_SIMULATED,
};
enum { SPILLWAY_RUNG_HOST, SPILLWAY_RUNG_SPILL, SPILLWAY_RUNG_EVICT, SPILLWAY_RUNG_RESIDENT };

typedef struct spillway_limit {
  bool is_set;
  uint64_t bytes;
} spillway_limit;

// Set both functions or neither. They are ordered on `stream`, a cudaStream_t.
typedef struct spillway_allocator {
  void* (*allocate)(void* user, uint64_t bytes, void* stream);  // aligned to 256 bytes, or null
  void (*free)(void* user, void* data, uint64_t bytes, void* stream);
  void* user;
} spillway_allocator;

// The stream, the functions and their `user` pointers must outlive the prover.
typedef struct spillway_prover_options {
  uint32_t strategy;
  uint32_t lowest_rung;
  const int32_t* gpus;
  size_t gpu_count;
  spillway_limit vram_limit;
  spillway_limit host_memory_limit;
  spillway_limit pinned_limit;
  double watchdog_seconds;
  int32_t threads;
  uint64_t tile_cells;
  void* cuda_stream;
  spillway_allocator device_allocator;
  const char* const* faults;  // such as "oom@r4.deep:sticky"
  size_t fault_count;
  bool refuse_pinning;
  void (*log)(void* user, const char* line);  // called from any thread; replaces stderr output
  void* user;
} spillway_prover_options;

typedef struct spillway_prover spillway_prover;

spillway_code spillway_prover_new(const spillway_prover_options* options, spillway_prover** prover,
                                  spillway_error* error);
void spillway_prover_free(spillway_prover* prover);

// ---- Keys

typedef struct spillway_proving_key spillway_proving_key;

spillway_code spillway_setup(const spillway_prover* prover, const spillway_air* air,
                             const spillway_parameters* parameters, spillway_proving_key** key,
                             spillway_error* error);
// The result is owned by `key`, and is freed with it.
const spillway_verifying_key* spillway_verifying_key_of(const spillway_proving_key* key);
void spillway_proving_key_free(spillway_proving_key* key);

// ---- Traces. The prover reads the cells in place.

// Cell (r, c) is at index r * row_stride + c * column_stride of `cells`. So the strides of a
// row-major matrix are `width` and 1, and those of a column-major one are 1 and `rows`.
typedef struct spillway_matrix {
  const void* cells;
  uint32_t cell_bytes;  // 1, 2, 4 or 8
  uint32_t width;
  uint64_t rows;
  uint64_t row_stride;
  uint64_t column_stride;
} spillway_matrix;

// One table's columns, as horizontally concatenated matrices. With none, the table is absent.
typedef struct spillway_trace {
  const spillway_matrix* host;
  size_t host_count;
  // Matrices in the memory of the prover's first GPU. If that GPU is lost, the cells come from
  // `host`, or from `rebuild`, which fills a host array with one whole column.
  const spillway_matrix* device;
  size_t device_count;
  spillway_code (*rebuild)(void* user, uint32_t column, void* cells, spillway_error* error);
  void* user;
} spillway_trace;

// One trace for each table that has main columns, except lookup tables, in the order of addition.
typedef struct spillway_shard {
  const spillway_trace* traces;
  size_t trace_count;
} spillway_shard;

// `load` sets `*shard` to shard `index`, or leaves it null if `index` is past the last shard. The
// cells must stay valid until `load` next returns a shard, so one buffer may be reused. Each shard
// is loaded more than once, and must be identical each time.
typedef struct spillway_shard_source {
  spillway_code (*load)(void* user, uint64_t index, const spillway_shard** shard,
                        spillway_error* error);
  void* user;
} spillway_shard_source;

// ---- Proving

typedef struct spillway_step {
  const char* site;      // such as "r4.deep"
  const char* strategy;  // "gpu", "simulated" or "host"
  uint32_t shard;
  int32_t steps_done;
  int32_t steps_in_all;
  double start_seconds;
  double seconds;
} spillway_step;

typedef struct spillway_recovery {
  const char* site;
  const char* cause;
  const char* action;  // "retry", "evict", "spill", "host" or "requeue"
  double at_seconds;
} spillway_recovery;

// Individual steps and recoveries are passed to the on_step and on_recovery callbacks.
typedef struct spillway_report {
  uint64_t recoveries;
  double queued_seconds;
  double self_check_seconds;
  uint64_t committed_cells;
  double security_bits;
  uint64_t peak_device_bytes;
  uint64_t peak_host_bytes;
  bool lent_memory_in_use;
  char device[256];  // empty if no device was used
} spillway_report;

typedef struct spillway_span {
  const uint8_t* data;
  size_t size;
} spillway_span;

typedef struct spillway_ranks {
  uint32_t rank;
  uint32_t count;  // 1 by default
  // Sends `local_bytes` to every rank, and sets all[0] to all[count - 1] to the bytes that each
  // rank sent. The prover copies those bytes before its next callback and before it returns.
  spillway_code (*all_gather)(void* user, spillway_span local_bytes, spillway_span* all,
                              spillway_error* error);
  void* user;
} spillway_ranks;

// A cancellation token. Any thread may use it to cancel its proves, including those not started.
typedef struct spillway_stop spillway_stop;

spillway_code spillway_stop_new(spillway_stop** stop, spillway_error* error);
void spillway_stop_request(const spillway_stop* stop);
void spillway_stop_free(spillway_stop* stop);

typedef struct spillway_prove_options {
  spillway_report* report;  // filled in whether or not the prove succeeds
  void (*on_step)(void* user, const spillway_step* step);
  void (*on_recovery)(void* user, const spillway_recovery* recovery);
  void* user;
  const spillway_stop* stop;
  double timeout_seconds;  // none by default
  spillway_ranks ranks;
} spillway_prove_options;

spillway_code spillway_prove(const spillway_prover* prover, const spillway_proving_key* key,
                             const spillway_shard* shards, size_t shard_count,
                             const spillway_statement* statement,
                             const spillway_prove_options* options, spillway_bytes* proof,
                             spillway_error* error);

// Loads the shards one at a time. `statement` is read again when `source` first reports the end, so
// its messages may be filled in while the shards are generated.
spillway_code spillway_prove_streamed(const spillway_prover* prover,
                                      const spillway_proving_key* key, spillway_shard_source source,
                                      const spillway_statement* statement,
                                      const spillway_prove_options* options, spillway_bytes* proof,
                                      spillway_error* error);

// ---- Health and monitoring

enum { SPILLWAY_HEALTHY, SPILLWAY_NEEDS_RESET, SPILLWAY_NEEDS_RESTART, SPILLWAY_QUARANTINED };

typedef struct spillway_health {
  uint32_t state;
  int32_t devices_in_service;
  char detail[2048];
} spillway_health;

typedef struct spillway_counters {
  uint64_t proves_finished;
  uint64_t proves_failed;
  uint64_t proves_cancelled;
  uint64_t device_steps;
  uint64_t host_steps;
  uint64_t retries;
  uint64_t evictions;
  uint64_t spills;
  uint64_t host_fallbacks;
  uint64_t requeues;
  uint64_t faults_fired;
  uint64_t proves_running;
  uint64_t device_bytes;
  uint64_t host_bytes;
  uint64_t pinned_bytes;
} spillway_counters;

spillway_code spillway_prover_health(const spillway_prover* prover, spillway_health* health,
                                     spillway_error* error);
spillway_code spillway_prover_counters(const spillway_prover* prover, spillway_counters* counters,
                                       spillway_error* error);
spillway_code spillway_prover_finish_compiling(const spillway_prover* prover,
                                               spillway_error* error);
spillway_code spillway_prover_reset(const spillway_prover* prover, spillway_error* error);
spillway_code spillway_prover_release_idle_memory(const spillway_prover* prover,
                                                  spillway_error* error);

typedef struct spillway_device {
  int32_t index;
  const char* name;
  uint64_t total_bytes;
  uint64_t usable_bytes;
  const char* problem;  // why the GPU is unusable, or null if it is usable
} spillway_device;

// Calls `visit` for every GPU visible to CUDA, or returns an error that says why there is none.
spillway_code spillway_list_devices(void (*visit)(void* user, const spillway_device* device),
                                    void* user, spillway_error* error);

#ifdef __cplusplus
}  // extern "C"
#endif

#endif  // SPILLWAY_C_PROVER_H_
