// The GPU's NTT, run on the host one thread at a time, so that its indexing is tested with no GPU.
#include "gpu/ntt/ntt_passes.h"

#include <gtest/gtest.h>

#include "fallback/host/host_strategy.h"
#include "tests/field/test_values.h"

namespace spillway::ntt {
namespace {

template <int kTile>
class HostBlock {
 public:
  uint64_t* shared() { return shared_.data(); }
  void Each(const auto& body) {
    for (uint32_t thread = 0; thread < kTiles[kTile].threads; ++thread) body(thread);
  }
  void Sync() {}
  void SyncWarp() {}
  ThreadWords<kTile>& GetThreadWords(uint32_t thread) { return thread_words_[thread]; }

 private:
  std::vector<uint64_t> shared_ = std::vector<uint64_t>(kSharedWords<kTile>);
  std::vector<ThreadWords<kTile>> thread_words_{kTiles[kTile].threads};
};

// Interpolates from `from`, or evaluates if that is null.
template <int kTile>
void RunPass(const Job& job, PowerOfTwo stride, const Column* from) {
  HostBlock<kTile> block;
  for (uint32_t tile = 0; tile < job.rows / kTiles[kTile].words(); ++tile) {
    const TilePosition<kTile> position(job.rows, stride, tile);
    if constexpr (kTiles[kTile].is_contiguous()) {
      InterpolateAndEvaluate(block, job, position, *from, 0);
    } else if (from != nullptr) {
      InterpolateStrided(block, job, position, *from, 0);
    } else {
      for (uint32_t c = 0; c < job.cosets; ++c) EvaluateStrided(block, job, position, 0, c);
    }
  }
}

template <int... kTile>
constexpr auto AllPasses(std::integer_sequence<int, kTile...> /*tiles*/) {
  return std::array{RunPass<kTile>...};
}

void RunPasses(const Plan& plan, const Job& job, Column from) {
  constexpr auto kPasses = AllPasses(std::make_integer_sequence<int, kTiles.size()>());
  if (plan.passes.empty()) {
    HostBlock<0> block;
    return ExtendShort(block, job, from, 0);
  }
  for (const Pass& pass : plan.passes) {
    kPasses[pass.tile](job, pass.stride, &from);
    from = {job.Work(0)};
  }
  for (auto pass = plan.passes.rbegin() + 1; pass != plan.passes.rend(); ++pass) {
    kPasses[pass->tile](job, pass->stride, nullptr);
  }
}

class NttPassesTest : public testing::TestWithParam<int> {};

TEST_P(NttPassesTest, AgreesWithTheHost) {
  TestValues values;
  const PowerOfTwo rows = PowerOfTwo::FromLog(GetParam());
  const Column column = values.Cells(CellType(8 >> GetParam() % 4), rows.value());
  std::vector shifts = {values.Generic(), values.Generic()};
  if (GetParam() > 18) shifts.pop_back();

  const Plan plan = MakePlan(rows);
  std::vector<std::vector<uint64_t>> tables;
  const auto twiddles = [&](Fp shift) {
    uint64_t* const words = tables.emplace_back(TwiddleWords(plan)).data();
    for (const Stage& stage : plan.stages) {
      for (uint64_t i = 0; i < (stage.radix * stage.stride).value(); ++i) {
        WriteTwiddle(stage, shift, i, words);
      }
    }
    return words;
  };
  std::vector<uint64_t> actual(shifts.size() * rows.value());
  uint32_t bad_cell = 0;
  Job job = {rows.value(), static_cast<uint32_t>(shifts.size()), twiddles(Fp()),
             {},           {actual.data(), rows.value()},        &bad_cell};
  std::ranges::transform(shifts, job.evaluation_twiddles.begin(), twiddles);
  RunPasses(plan, job, column);

  std::vector<uint64_t> expected(actual.size());
  ASSERT_EQ(MakeHostStrategy(UINT64_MAX)
                ->Submit(Extend{rows, {column}, shifts, {expected.data(), rows.value()}}),
            absl::OkStatus());
  EXPECT_TRUE(actual == expected);
  EXPECT_EQ(bad_cell, 0);
}

// 2^23 rows is the first size with two strided passes.
INSTANTIATE_TEST_SUITE_P(LogRows, NttPassesTest, testing::Range(0, 24));

}  // namespace
}  // namespace spillway::ntt
