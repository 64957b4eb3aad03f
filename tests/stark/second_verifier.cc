#include "tests/stark/second_verifier.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <cstdint>
#include <cstdlib>
#include <string>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "stark/protocol/transcript.h"
#include "stark/protocol/words.h"
#include "tests/support/temporary_directory.h"
#include "util/status_macros.h"

namespace spillway::test {

std::vector<std::string> RunSecondVerifier(const VerifyingKey& key, const Statement& statement,
                                           const std::vector<Proof>& proofs) {
  const test::TemporaryDirectory directory;
  std::string command = absl::StrCat("cd '", directory.path().string(), "' && python3 -B '",
                                     SPILLWAY_TESTS "/second_verifier/verify.py' 1");
  const auto pass = [&](const std::string& name, const std::vector<uint8_t>& bytes) {
    directory.Write(name, {bytes.begin(), bytes.end()});
    absl::StrAppend(&command, " ", name);
  };
  pass("key", key.Serialize());
  pass("statement", ToBytes(SerializeStatement(statement)));
  for (size_t i = 0; i < proofs.size(); ++i) pass(absl::StrCat(i), proofs[i]);
  EXPECT_NE(std::system((command + " >verdicts").c_str()), -1);
  return absl::StrSplit(directory.Read("verdicts"), '\n', absl::SkipEmpty());
}

absl::Status VerifyWithBothVerifiers(const Problem& problem, const Proof& proof) {
  ASSIGN_OR_RETURN(const ProvingKey key, problem.Key());
  absl::Status status = Verify(key.verifying_key(), problem.statement, proof, kAnySecurity);
  EXPECT_THAT(RunSecondVerifier(key.verifying_key(), problem.statement, {proof}),
              testing::ElementsAre(testing::StartsWith(status.ok() ? "accepted" : "rejected")));
  return status;
}

}  // namespace spillway::test
