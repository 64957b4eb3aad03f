// A block header given as a JSON object, as in geth's witnesses.
#ifndef SPILLWAY_ETHEREUM_RPC_HEADER_OBJECT_H_
#define SPILLWAY_ETHEREUM_RPC_HEADER_OBJECT_H_

#include <cstddef>
#include <map>
#include <optional>
#include <string>
#include <string_view>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "ethereum/rpc/json_rpc.h"

namespace spillway::ethereum {

class HeaderObject {
 public:
  // Ignores a member that is null or is no header field.
  absl::Status SetMember(std::string_view name, JsonType type, std::string_view text);

  // The header's RLP. It must match the "hash" member, if there was one.
  absl::StatusOr<std::string> Encode() const;

 private:
  std::map<size_t, std::string> fields_;  // by index in the RLP list
  std::optional<std::string> expected_hash_;
};

}  // namespace spillway::ethereum

#endif  // SPILLWAY_ETHEREUM_RPC_HEADER_OBJECT_H_
