// Streams the result of a JSON-RPC call, without building a document.
#ifndef SPILLWAY_ETHEREUM_RPC_JSON_RPC_H_
#define SPILLWAY_ETHEREUM_RPC_JSON_RPC_H_

#include <cstddef>
#include <cstdint>
#include <functional>
#include <span>
#include <string>
#include <string_view>

#include "absl/status/status.h"

namespace spillway::ethereum {

// kEnd closes the object or array that has the same path.
enum class JsonType : uint8_t { kNull, kBoolean, kNumber, kString, kArray, kObject, kEnd };

const char* GetTypeName(JsonType type);

// A value's position in its parent.
struct JsonPathElement {
  std::string key;  // empty in an array
  size_t index = 0;
};

struct JsonEvent {
  std::span<const JsonPathElement> path;
  JsonType type;
  std::string_view text;  // of a string or an integer
};

using JsonVisitor = std::function<absl::Status(const JsonEvent&)>;

// Calls `visit` on the result and on everything in it, with paths relative to the result, and stops
// at the first error. `json` is the bare result, a reply, or a batch with exactly one result of
// `result_type`. `description` names the expected result in errors. A reply's own members are also
// visited if `result_type` is kObject, since they cannot be told from a bare result's.
absl::Status VisitRpcResult(std::string_view json, JsonType result_type, const char* description,
                            const JsonVisitor& visit);

}  // namespace spillway::ethereum

#endif  // SPILLWAY_ETHEREUM_RPC_JSON_RPC_H_
