// Extend: launches the passes of gpu/ntt/ntt_passes.h, and makes and caches their twiddles.
#include <algorithm>
#include <array>
#include <cstdint>
#include <memory>
#include <utility>
#include <vector>

#include "gpu/kernels/kernels.h"
#include "gpu/kernels/launch.cuh"
#include "gpu/ntt/ntt_passes.h"
#include "gpu/ntt/ntt_plan.h"

namespace spillway::gpu {

// The device implementation of the Block interface of gpu/ntt/ntt_passes.h.
template <class PersistentWords = int>
class DeviceBlock {
 public:
  __device__ uint64_t* shared() const {
    extern __shared__ uint64_t words[];
    return words;
  }
  template <class Body>
  __device__ __forceinline__ void Each(const Body& body) const {
    body(threadIdx.x);
  }
  __device__ void Sync() const { __syncthreads(); }
  __device__ void SyncWarp() const { __syncwarp(); }
  __device__ PersistentWords& GetThreadWords(uint32_t /*thread*/) { return thread_words_; }

 private:
  PersistentWords thread_words_;
};

namespace {

using ntt::Job;
using ntt::kTiles;

// Blocks are ordered so that concurrent blocks process this many adjacent tiles of each column in
// turn. They then access whole DRAM pages, and the columns share those tiles' twiddles in L2.
constexpr uint32_t kAdjacentTiles = 32;

template <int kTile>
constexpr uint32_t kThreads = kTiles[kTile].threads;
template <int kTile>
constexpr uint32_t kResidentBlocks = kTiles[kTile].resident_blocks;

// Which tile of which column a block owns; see kAdjacentTiles.
struct Order {
  __device__ uint32_t column() const { return blockIdx.x >> adjacent.log(); }
  template <int kTile>
  __device__ ntt::TilePosition<kTile> position(const Job& job) const {
    const uint32_t within = blockIdx.x - (column() << adjacent.log());
    return {job.rows, stride, (blockIdx.y << adjacent.log()) + within};
  }

  PowerOfTwo adjacent;
  PowerOfTwo stride;
};

// The first pass reads the caller's `columns`. Later passes get an empty list and read job.Work.
__device__ Column Source(const Job& job, const List<Column>& columns, uint32_t column) {
  return columns.size != 0 ? columns.data()[column] : Column{job.Work(column)};
}

// In the next three kernels, a block owns one tile of one column, and a thread owns one or two
// butterfly groups of each stage.
template <int kTile>
__global__ void __launch_bounds__(kThreads<kTile>, kResidentBlocks<kTile>)
    InterpolateStrided(const __grid_constant__ Job job, Order order,
                       const __grid_constant__ List<Column> columns) {
  DeviceBlock block;
  ntt::InterpolateStrided(block, job, order.position<kTile>(job),
                          Source(job, columns, order.column()), order.column());
}

template <int kTile>
__global__ void __launch_bounds__(kThreads<kTile>, kResidentBlocks<kTile>)
    InterpolateAndEvaluate(const __grid_constant__ Job job, Order order,
                           const __grid_constant__ List<Column> columns) {
  DeviceBlock<ntt::ThreadWords<kTile>> block;
  ntt::InterpolateAndEvaluate(block, job, order.position<kTile>(job),
                              Source(job, columns, order.column()), order.column());
}

template <int kTile>
__global__ void __launch_bounds__(kThreads<kTile>, kResidentBlocks<kTile>)
    EvaluateStrided(const __grid_constant__ Job job, Order order) {
  DeviceBlock block;
  ntt::EvaluateStrided(block, job, order.position<kTile>(job), order.column(), blockIdx.z);
}

// A block owns one column.
__global__ void ExtendShort(const __grid_constant__ Job job,
                            const __grid_constant__ List<Column> columns) {
  DeviceBlock block;
  ntt::ExtendShort(block, job, columns.data()[blockIdx.x], blockIdx.x);
}

// A thread owns one entry of one stage's table.
__global__ void WriteTwiddles(Stage stage, Fp shift, uint64_t* tables) {
  const uint64_t entry = ThreadInGrid();
  if (entry < (stage.radix * stage.stride).value()) ntt::WriteTwiddle(stage, shift, entry, tables);
}

struct TileKernels {
  void (*interpolate)(Job, Order, List<Column>);
  void (*evaluate)(Job, Order);
  uint32_t shared_bytes;
};

template <int kTile>
constexpr TileKernels GetTileKernels() {
  constexpr uint32_t kBytes = ntt::kSharedWords<kTile> * sizeof(uint64_t);
  static_assert(kBytes <= 99 << 10, "a consumer card has no more shared memory");
  if constexpr (kTiles[kTile].is_contiguous()) {
    return {InterpolateAndEvaluate<kTile>, nullptr, kBytes};
  } else {
    return {InterpolateStrided<kTile>, EvaluateStrided<kTile>, kBytes};
  }
}

template <int... kTile>
constexpr auto AllKernels(std::integer_sequence<int, kTile...> /*tiles*/) {
  return std::array{GetTileKernels<kTile>()...};
}

constexpr auto kKernels = AllKernels(std::make_integer_sequence<int, kTiles.size()>());

absl::StatusOr<std::shared_ptr<void>> Twiddles(Context& context, const ntt::Plan& plan,
                                               PowerOfTwo rows, Fp shift) {
  const std::pair key = {rows, shift.value()};
  if (const auto found = context.twiddles.find(key); found != context.twiddles.end()) {
    return found->second;
  }
  ASSIGN_OR_RETURN(DeviceMemory tables,
                   context.pool.Allocate(ntt::TwiddleWords(plan) * sizeof(uint64_t)));
  for (const Stage& stage : plan.stages) {
    RETURN_IF_ERROR(Launch(context, WriteTwiddles,
                           ThreadForEach((stage.radix * stage.stride).value()), stage, shift,
                           static_cast<uint64_t*>(tables.get())));
  }
  return context.twiddles[key] = std::move(tables);
}

absl::Status LaunchPasses(const Context& context, const ntt::Plan& plan, const Job& job,
                          const List<Column>& columns) {
  if (job.rows < ntt::kContiguousWords) {
    const auto shared_bytes = static_cast<uint32_t>(2 * job.rows * sizeof(uint64_t));
    return Launch(context, ExtendShort, {columns.size, ntt::kShortColumnThreads, shared_bytes}, job,
                  columns);
  }
  const auto launch = [&](auto kernel, const ntt::Pass& pass, uint32_t cosets,
                          const auto&... rest) {
    const auto tiles = static_cast<uint32_t>(job.rows / kTiles[pass.tile].words());
    const uint32_t adjacent = std::min(tiles, kAdjacentTiles);
    const Grid grid = {{adjacent * columns.size, tiles / adjacent, cosets},
                       kTiles[pass.tile].threads,
                       kKernels[pass.tile].shared_bytes};
    return Launch(context, kernel, grid, job, Order{PowerOfTwo::AtLeast(adjacent), pass.stride},
                  rest...);
  };
  List<Column> sources = columns;
  for (const ntt::Pass& pass : plan.passes) {
    RETURN_IF_ERROR(launch(kKernels[pass.tile].interpolate, pass, 1, sources));
    sources.size = 0;
  }
  for (auto pass = plan.passes.rbegin() + 1; pass != plan.passes.rend(); ++pass) {
    RETURN_IF_ERROR(launch(kKernels[pass->tile].evaluate, *pass, job.cosets));
  }
  return absl::OkStatus();
}

}  // namespace

absl::Status Enqueue(Context& context, const Extend& extend) {
  if (extend.shifts.empty() || extend.shifts.size() > ntt::kMaxCosets) {
    return absl::InternalError("the GPU extends to between 1 and 8 cosets at a time");
  }
  const ntt::Plan plan = ntt::MakePlan(extend.rows);
  Job job = {extend.rows.value(), static_cast<uint32_t>(extend.shifts.size())};
  job.out = extend.out;

  std::vector<std::shared_ptr<void>> held;  // a later allocation may clear context.twiddles
  const auto hold = [&](Fp shift, const uint64_t*& tables) -> absl::Status {
    ASSIGN_OR_RETURN(held.emplace_back(), Twiddles(context, plan, extend.rows, shift));
    tables = static_cast<const uint64_t*>(held.back().get());
    return absl::OkStatus();
  };
  RETURN_IF_ERROR(hold(Fp(), job.interpolation_twiddles));
  for (uint32_t coset = 0; coset < job.cosets; ++coset) {
    RETURN_IF_ERROR(hold(extend.shifts[coset], job.evaluation_twiddles[coset]));
  }
  ASSIGN_OR_RETURN(job.bad_cell, context.BadCellFlag());
  ASSIGN_OR_RETURN(const auto columns, SendList<Column>(context, extend.columns));
  return LaunchPasses(context, plan, job, columns.list);
}

}  // namespace spillway::gpu
