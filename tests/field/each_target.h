// Runs a suite once on every Highway target that was compiled and that this CPU has.
#ifndef SPILLWAY_TESTS_FIELD_EACH_TARGET_H_
#define SPILLWAY_TESTS_FIELD_EACH_TARGET_H_

#include <gtest/gtest.h>

#include <cstdint>
#include <vector>

#include "hwy/targets.h"

namespace spillway {

class EachTarget : public testing::TestWithParam<int64_t> {
 public:
  // Highway's library may have been built without the portable target, and then does not list it.
  static std::vector<int64_t> Targets() {
    std::vector<int64_t> targets;
    int64_t bits = (hwy::SupportedTargets() | HWY_STATIC_TARGET) & HWY_TARGETS;
    for (; bits != 0; bits &= bits - 1) targets.push_back(bits & -bits);
    return targets;
  }

 protected:
  EachTarget() { hwy::SetSupportedTargetsForTest(GetParam()); }
  ~EachTarget() override { hwy::SetSupportedTargetsForTest(0); }
};

}  // namespace spillway

#define SPILLWAY_TEST_ON_EACH_TARGET(suite)                                   \
  INSTANTIATE_TEST_SUITE_P(, suite, testing::ValuesIn(EachTarget::Targets()), \
                           [](const auto& test) { return hwy::TargetName(test.param); })

#endif  // SPILLWAY_TESTS_FIELD_EACH_TARGET_H_
