// An AIR as plain data, stored in the verifying key and read by every evaluator.
#ifndef SPILLWAY_STARK_AIR_SPEC_H_
#define SPILLWAY_STARK_AIR_SPEC_H_

#include <cstdint>
#include <string>
#include <utility>
#include <vector>

namespace spillway {

inline constexpr int kMaxLogRows = 28;
inline constexpr uint64_t kMaxPeriod = 1 << 16;
inline constexpr uint32_t kMaxDegree = 17;
inline constexpr uint32_t kMaxTableWidth = 1 << 16;  // for each kind of column
inline constexpr uint32_t kMaxBusWidth = 1 << 10;
inline constexpr uint32_t kMaxTables = 1 << 10;

using NodeId = uint32_t;

enum class NodeKind : uint8_t {
  kConstant,      // the field element `a`
  kPublic,        // public value `a`
  kMain,          // main column `a`, on the next row if `b` is 1
  kPreprocessed,  // preprocessed column `a`, with `b` as for kMain
  kPeriodic,      // periodic column `a`, with `b` as for kMain
  kAdd,           // node `a` + node `b`; both precede this node
  kSubtract,      // node `a` - node `b`
  kMultiply,      // node `a` * node `b`
};

struct Node {
  NodeKind kind = NodeKind::kConstant;
  uint64_t a = 0;
  uint32_t b = 0;

  bool is_operator() const { return kind >= NodeKind::kAdd; }
  bool is_column() const { return kind >= NodeKind::kMain && !is_operator(); }
  bool on_next_row() const { return is_column() && b == 1; }

  friend bool operator==(const Node&, const Node&) = default;
  template <class State>
  friend State AbslHashValue(State state, const Node& node) {
    return State::combine(std::move(state), node.kind, node.a, node.b);
  }
};

template <class Value>
Value ApplyOperator(NodeKind kind, const Value& a, const Value& b) {
  if (kind == NodeKind::kAdd) return a + b;
  return kind == NodeKind::kSubtract ? a - b : a * b;
}

// The rows on which a constraint must vanish.
enum class Rows : uint8_t { kEvery, kTransition, kFirst, kLast };
inline constexpr int kRowsKindCount = 4;

struct Constraint {
  std::string name;
  Rows rows = Rows::kEvery;
  NodeId zero = 0;
};

// Every row adds multiplicity / fingerprint(tuple) to the LogUp sum.
struct Interaction {
  uint32_t bus = 0;
  std::vector<NodeId> tuple;
  NodeId multiplicity = 0;  // negated for a receive
  uint32_t bound = 0;       // maximum |multiplicity|; not applied to a lookup table's counts
};

// How many instances of a table a proof may have.
enum class Presence : uint8_t {
  kOptional,  // at most one
  kRequired,  // exactly one
  kSplit,     // any number
  kLookup,    // at most one in each shard; main column i counts the uses of interaction i
};

struct PeriodicColumn {
  std::string name;
  std::vector<uint64_t> values;
};

struct TableSpec {
  std::string name;
  Presence presence = Presence::kOptional;
  uint64_t fixed_rows = 0;  // or 0 for any height
  std::vector<std::string> main;
  std::vector<std::string> preprocessed;
  std::vector<PeriodicColumn> periodic;
  std::vector<Node> nodes;  // operands come before their operators
  std::vector<Constraint> constraints;
  std::vector<Interaction> interactions;
};

struct BusSpec {
  std::string name;
  uint32_t width = 0;
};

struct AirSpec {
  std::vector<std::string> publics;
  std::vector<BusSpec> buses;
  std::vector<TableSpec> tables;
};

// Every node's value, given `leaf(node)` for those that are not operators.
template <class Value, class Leaf>
std::vector<Value> EvaluateNodes(const TableSpec& table, const Leaf& leaf) {
  std::vector<Value> values;
  values.reserve(table.nodes.size());
  for (const Node& node : table.nodes) {
    values.push_back(node.is_operator() ? ApplyOperator(node.kind, values[node.a], values[node.b])
                                        : leaf(node));
  }
  return values;
}

}  // namespace spillway

#endif  // SPILLWAY_STARK_AIR_SPEC_H_
