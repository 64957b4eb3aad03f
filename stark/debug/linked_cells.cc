#include "stark/debug/linked_cells.h"

#include <algorithm>
#include <cstdint>
#include <optional>
#include <utility>
#include <vector>

#include "util/hash_table.h"

namespace spillway {
namespace {

// Both limits are documented in spillway/testing.h.
constexpr size_t kMaxChangedCells = 32;
constexpr int kMaxSearchAttempts = 128;

// The sum of two lists of changes, without those whose multiplicities cancel.
std::vector<MessageChange> MergeChanges(std::vector<MessageChange> sum,
                                        const std::vector<MessageChange>& added) {
  for (const MessageChange& change : added) {
    const auto match = std::ranges::find_if(sum, [&](const MessageChange& other) {
      return other.old_hash == change.old_hash && other.new_hash == change.new_hash;
    });
    if (match == sum.end()) {
      sum.push_back(change);
    } else {
      match->multiplicity = match->multiplicity + change.multiplicity;
    }
  }
  std::erase_if(sum, [](const MessageChange& change) { return change.multiplicity == Fp(); });
  return sum;
}

// The main-column nodes that the expression at `root` reads.
std::vector<Node> ListMainLeaves(const TableSpec& table, NodeId root) {
  std::vector<Node> leaves;
  HashSet<uint64_t> visited;
  for (std::vector<uint64_t> stack = {root}; !stack.empty();) {
    const uint64_t id = stack.back();
    stack.pop_back();
    if (!visited.insert(id).second) continue;
    const Node& node = table.nodes[id];
    if (node.is_operator()) stack.insert(stack.end(), {node.b, node.a});
    if (node.kind == NodeKind::kMain) leaves.push_back(node);
  }
  return leaves;
}

}  // namespace

void LinkedCellSearch::BuildIndex() {
  for (size_t p = 0; p < probes_.size(); ++p) {
    if (probes_[p].spec().interactions.empty()) continue;
    for (uint64_t row = 0; row < probes_[p].row_count(); ++row) {
      for (const RowMessage& message : probes_[p].ListMessages(row)) {
        index_.push_back(
            {message.hash, row, message.interaction, static_cast<uint16_t>(p), message.is_send});
      }
    }
  }
  // Stable, so that results do not depend on the hash's seed.
  std::ranges::stable_sort(
      index_, {}, [](const IndexEntry& entry) { return std::pair(entry.hash, entry.is_send); });
  has_index_ = true;
}

std::vector<CellChange> LinkedCellSearch::Find(const CellChange& change, const CellEffect& effect) {
  if (effect.changes_multiplicity) return {};
  if (!has_index_) BuildIndex();
  changes_ = {change};
  attempt_count_ = 0;
  if (!CancelMessages(MergeChanges({}, effect.messages))) return {};
  return {changes_.begin() + 1, changes_.end()};
}

bool LinkedCellSearch::CancelMessages(const std::vector<MessageChange>& unmatched) {
  if (unmatched.empty()) return true;
  if (changes_.size() == kMaxChangedCells) return false;
  const MessageChange& target = unmatched.front();
  const auto counterparts = std::ranges::equal_range(
      index_, std::pair(target.old_hash, !IsSend(target.multiplicity)), {},
      [](const IndexEntry& entry) { return std::pair(entry.hash, entry.is_send); });
  for (const IndexEntry& entry : counterparts) {
    if (CancelAtEntry(entry, unmatched)) return true;
    if (attempt_count_ >= kMaxSearchAttempts) break;
  }
  return false;
}

bool LinkedCellSearch::CancelAtEntry(const IndexEntry& entry,
                                     const std::vector<MessageChange>& unmatched) {
  const MessageChange& target = unmatched.front();
  const auto cancels_target = [&](const MessageChange& message) {
    return message.old_hash == target.old_hash && message.new_hash == target.new_hash &&
           IsSend(message.multiplicity) == entry.is_send;
  };
  TableProbe& probe = probes_[entry.probe_index];
  const NodeId element = probe.spec().interactions[entry.interaction].tuple[target.element_index];
  const std::vector<Node> leaves = ListMainLeaves(probe.spec(), element);
  if (leaves.empty()) ++attempt_count_;
  for (const Node& leaf : leaves) {
    const std::optional<uint64_t> row =
        leaf.on_next_row() ? probe.FindNextRow(entry.row) : entry.row;
    const auto column = static_cast<uint32_t>(leaf.a);
    const auto is_same_cell = [&](const CellChange& change) {
      return change.table == probe.table() && change.row == row && change.column == column;
    };
    if (!row || std::ranges::any_of(changes_, is_same_cell)) continue;
    if (++attempt_count_ > kMaxSearchAttempts) return false;
    if (!probe.MoveTo(*row, changes_).ok()) continue;
    for (const Fp difference : {target.difference, -target.difference}) {
      const CellChange change = probe.MakeChange(column, difference);
      const std::optional<CellEffect> effect = probe.TryChange(change);
      if (!effect || effect->changes_multiplicity ||
          std::ranges::none_of(effect->messages, cancels_target))
        continue;
      changes_.push_back(change);
      if (CancelMessages(MergeChanges(unmatched, effect->messages))) return true;
      changes_.pop_back();
      break;  // the recursive call changed the current row of `probe`
    }
  }
  return false;
}

}  // namespace spillway
