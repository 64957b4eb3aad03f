#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <cstdint>
#include <cstdlib>
#include <functional>
#include <new>
#include <string>
#include <utility>
#include <vector>

#include "spillway/air.h"
#include "spillway/c/prover.h"

namespace {

thread_local int64_t remaining_allocation_count =
    -1;  // at 0 every allocation fails; below, none does

}  // namespace

// Not inlined, or GCC sees free() paired with new.
[[gnu::noinline]] void* operator new(size_t bytes) {
  void* const memory = remaining_allocation_count == 0 ? nullptr : std::malloc(bytes);
  if (memory == nullptr) throw std::bad_alloc();
  if (remaining_allocation_count > 0) --remaining_allocation_count;
  return memory;
}
[[gnu::noinline]] void operator delete(void* memory) noexcept { std::free(memory); }
[[gnu::noinline]] void operator delete(void* memory, size_t) noexcept { std::free(memory); }

namespace spillway {
namespace {

using testing::EndsWith;
using testing::HasSubstr;

// One table that sends its one column.
spillway_air* CreateAir() {
  spillway_air* const air = spillway_air_new();
  const spillway_bus bus = spillway_add_bus(air, "b", 1);
  const spillway_table table = spillway_add_table(air, "t");
  const spillway_expr a = spillway_column(air, table, "a");
  spillway_allow_splitting(air, table, 1);
  spillway_send(air, table, bus, &a, 1, spillway_constant(air, 1), 0);
  return air;
}

std::vector<uint8_t> TakeBytes(spillway_bytes& bytes) {
  std::vector<uint8_t> copy(bytes.data, bytes.data + bytes.size);
  spillway_bytes_free(&bytes);
  return copy;
}

class CAbiTest : public testing::Test {
 protected:
  ~CAbiTest() override { Free(); }

  void Free() {
    spillway_bytes_free(&proof_);
    spillway_proving_key_free(std::exchange(key_, nullptr));
    spillway_prover_free(std::exchange(prover_, nullptr));
    spillway_air_free(std::exchange(air_, nullptr));
  }

  spillway_code SetUpKey() {
    Free();
    air_ = CreateAir();
    const spillway_parameters parameters = {.security_bits = 8};
    const spillway_code code = spillway_prover_new(&options_, &prover_, &error_);
    return code != SPILLWAY_OK ? code : spillway_setup(prover_, air_, &parameters, &key_, &error_);
  }

  spillway_code Prove(const spillway_prove_options& options = {}) {
    if (const spillway_code code = SetUpKey()) return code;
    return spillway_prove(prover_, key_, &shard_, 1, &statement_, &options, &proof_, &error_);
  }

  spillway_code Verify() {
    return spillway_verify(spillway_verifying_key_of(key_), &statement_, proof_.data, proof_.size,
                           8, &error_);
  }

  void ExpectInvalidArgument(spillway_code code, const std::string& text) const {
    EXPECT_EQ(code, SPILLWAY_INVALID_ARGUMENT) << text;
    EXPECT_THAT(error_.message, HasSubstr(text));
  }

  const uint64_t cells_[4] = {7, 7, 7, 7};
  spillway_matrix matrix_ = {cells_, 8, 1, 4, 1, 0};
  const spillway_trace trace_ = {&matrix_, 1};
  const spillway_shard shard_ = {&trace_, 1};
  spillway_message message_ = {0, -4, cells_, 1};
  spillway_statement statement_ = {nullptr, 0, &message_, 1};
  spillway_prover_options options_ = {
      .strategy = SPILLWAY_STRATEGY_HOST, .threads = 1, .log = [](void*, const char*) {}};

  spillway_air* air_ = nullptr;
  spillway_prover* prover_ = nullptr;
  spillway_proving_key* key_ = nullptr;
  spillway_bytes proof_ = {};
  spillway_error error_ = {};
};

TEST_F(CAbiTest, BuildsTheSameAirAsCpp) {
  Air air;
  const Bus bus = air.AddBus("b", 1);
  Table& table = air.AddTable("t");
  table.AllowSplitting();
  table.Send(bus, {table.Column("a")});
  air_ = CreateAir();
  spillway_bytes file;
  ASSERT_EQ(spillway_air_save(air_, &file, nullptr), SPILLWAY_OK);
  EXPECT_EQ(TakeBytes(file), air.Serialize().value());
}

TEST_F(CAbiTest, ReturnsTheFirstErrorOfAnAir) {
  air_ = CreateAir();
  spillway_next(air_, 99);
  spillway_add_table(air_, nullptr);
  ExpectInvalidArgument(spillway_air_save(air_, &proof_, &error_),
                        "expression 99 belongs to another AIR");
  spillway_column(nullptr, 0, "a");
  ExpectInvalidArgument(spillway_air_save(nullptr, &proof_, &error_), "air is null");
}

TEST_F(CAbiTest, NamesEachInvalidArgument) {
  ExpectInvalidArgument(Verify(), "key is null");
  ExpectInvalidArgument(Prove({.timeout_seconds = -1}), "timeout_seconds");
  matrix_.cells = nullptr;
  ExpectInvalidArgument(Prove(), "cells is null");
  matrix_.cell_bytes = 3;
  ExpectInvalidArgument(Prove(), "cell_bytes must be 1, 2, 4 or 8, not 3");
  const char* const fault = "oom@nowhere";
  options_.faults = &fault;
  options_.fault_count = 1;
  ExpectInvalidArgument(Prove(), "nowhere");
  options_.strategy = 4;
  ExpectInvalidArgument(Prove(), "strategy is 4, expected 0 to 3");
  EXPECT_EQ(prover_, nullptr);
}

TEST_F(CAbiTest, TruncatesALongMessage) {
  air_ = CreateAir();
  spillway_set_height(air_, spillway_add_table(air_, std::string(5000, 'x').c_str()), 3);
  EXPECT_EQ(spillway_air_save(air_, &proof_, &error_), SPILLWAY_INVALID_ARGUMENT);
  EXPECT_THAT(error_.message, EndsWith("xx..."));
}

TEST_F(CAbiTest, ForwardsProverOptions) {
  const char* const fault = "oom@r4.deep:sticky";
  options_.strategy = SPILLWAY_STRATEGY_SIMULATED;
  options_.faults = &fault;
  options_.fault_count = 1;
  spillway_report report;
  ASSERT_EQ(Prove({.report = &report}), SPILLWAY_OK) << error_.message;
  EXPECT_EQ(Verify(), SPILLWAY_OK);
  EXPECT_STREQ(report.device, "simulated");
  spillway_counters counters;
  ASSERT_EQ(spillway_prover_counters(prover_, &counters, nullptr), SPILLWAY_OK);
  EXPECT_GT(counters.host_fallbacks, 0);
  EXPECT_GT(counters.faults_fired, 0);

  options_.lowest_rung = SPILLWAY_RUNG_RESIDENT;
  EXPECT_EQ(Prove(), SPILLWAY_RESOURCE_EXHAUSTED);
  options_.fault_count = 0;
  EXPECT_EQ(Prove(), SPILLWAY_OK) << error_.message;
  options_.vram_limit = {true, 0};
  EXPECT_EQ(Prove(), SPILLWAY_RESOURCE_EXHAUSTED);
}

TEST_F(CAbiTest, OperatesAProverBetweenProves) {
  ASSERT_EQ(Prove(), SPILLWAY_OK) << error_.message;
  for (const auto call : {spillway_prover_finish_compiling, spillway_prover_reset,
                          spillway_prover_release_idle_memory}) {
    EXPECT_EQ(call(prover_, &error_), SPILLWAY_OK) << error_.message;
    ExpectInvalidArgument(call(nullptr, &error_), "prover");
  }
}

TEST_F(CAbiTest, ReadsAStreamedStatementsMessagesAtTheEnd) {
  ASSERT_EQ(SetUpKey(), SPILLWAY_OK);
  statement_.message_count = 0;
  message_.multiplicity = -12;
  std::function<const spillway_shard*(uint64_t)> make = [&](uint64_t index) {
    if (index == 3) statement_.message_count = 1;
    return index < 3 ? &shard_ : nullptr;
  };
  const auto load = [](void* user, uint64_t index, const spillway_shard** shard, spillway_error*) {
    *shard = (*static_cast<decltype(make)*>(user))(index);
    return spillway_code{SPILLWAY_OK};
  };
  ASSERT_EQ(
      spillway_prove_streamed(prover_, key_, {load, &make}, &statement_, nullptr, &proof_, &error_),
      SPILLWAY_OK)
      << error_.message;
  EXPECT_EQ(Verify(), SPILLWAY_OK);
}

TEST_F(CAbiTest, NoExceptionOfACallbackEscapes) {
  EXPECT_EQ(Prove({.on_step = [](void*, const spillway_step*) { throw 1; }}), SPILLWAY_INTERNAL);
  EXPECT_EQ(proof_.data, nullptr);
}

TEST_F(CAbiTest, ReturnsResourceExhaustedWhenAnyAllocationFails) {
  ASSERT_EQ(Prove(), SPILLWAY_OK);
  const std::vector<uint8_t> expected = TakeBytes(proof_);
  int64_t allowed_count = 0;
  for (;; ++allowed_count) {
    remaining_allocation_count = allowed_count;
    spillway_code code = Prove();
    if (code == SPILLWAY_OK) code = Verify();
    remaining_allocation_count = -1;
    if (code == SPILLWAY_OK) break;
    ASSERT_EQ(code, SPILLWAY_RESOURCE_EXHAUSTED) << allowed_count << ": " << error_.message;
  }
  EXPECT_GT(allowed_count, 100);
  EXPECT_EQ(TakeBytes(proof_), expected);
}

}  // namespace
}  // namespace spillway
