#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <string>
#include <vector>

#include "spillway/testing.h"
#include "tests/support/status_matchers.h"
#include "zkvm/air/keccak/preimages.h"

namespace spillway::keccak_air {
namespace {

TEST(KeccakTables, HaveNoFreeCell) {
  const PreimageLog log(std::vector<std::string>{std::string(200, 'x'), "", "spillway"});
  ASSERT_OK_AND_ASSIGN(const std::vector<FreeCell> free_cells,
                       FindFreeCells(PreimageAir().air(), log.Shards()[0], {}));
  EXPECT_THAT(free_cells, testing::IsEmpty());
}

}  // namespace
}  // namespace spillway::keccak_air
