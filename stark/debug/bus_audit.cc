#include "stark/debug/bus_audit.h"

#include <algorithm>
#include <string>
#include <utility>

#include "absl/strings/str_format.h"
#include "absl/strings/str_join.h"
#include "util/hash_table.h"
#include "util/status_macros.h"

namespace spillway {
namespace {

constexpr uint64_t kBuckets = 4096;
constexpr uint64_t kMaxListedMessages = uint64_t{1} << 22;

// Nonlinear over the field, so that different tuples do not cancel.
uint64_t MixKey(Fp key) {
  const uint64_t product = (key.value() + 1) * 0x9E3779B97F4A7C15;
  const uint64_t again = (product ^ (product >> 32)) * 0xBF58476D1CE4E5B9;
  return again ^ (again >> 29);
}

// Calls visit(key, multiplicity, interaction, row) for each message of `view` on `bus`.
absl::Status ForEachMessage(const KeyData& key, uint32_t bus, const InstanceView& view,
                            Workspace& host, const auto& visit) {
  for (const BoundProgram& program : BuildKeyPrograms(key, view.table, bus)) {
    ASSIGN_OR_RETURN(const BlockPtr pairs, view.rows.Run(host, program));
    for (size_t i = 0; i < program.outputs.size(); i += 2) {
      for (uint64_t row = 0; row < view.slice.height.value(); ++row) {
        const Fp multiplicity(pairs->words()[i + 1][row]);
        if (multiplicity == Fp()) continue;
        visit(Fp(pairs->words()[i][row]), multiplicity, program.outputs[i] / 2, row);
      }
    }
  }
  return absl::OkStatus();
}

// Visits the statement's messages on `bus`, passing each message's index as the row.
void ForEachMessage(Fp ratio, uint32_t bus, const Statement& statement, const auto& visit) {
  for (uint64_t i = 0; i < statement.messages.size(); ++i) {
    const BusMessage& message = statement.messages[i];
    if (message.bus.id != bus || message.multiplicity == 0) continue;
    const auto element = [&](size_t j) { return Fp(message.tuple[j]); };
    visit(ComputeTupleKey(ratio, message.tuple.size(), element), FromSigned(message.multiplicity),
          0, i);
  }
}

// A tuple's net multiplicity, and where it was first seen.
struct Entry {
  Fp net;
  uint64_t order;
  uint64_t instance;  // counted over all shards; the statement follows the last
  uint32_t interaction;
  uint64_t row;
};

absl::Status MakeImbalanceError(const KeyData& key, uint32_t bus, const Entry& entry,
                                const std::string& location, const std::vector<Fp>& tuple) {
  const bool sent = entry.net.value() <= kModulus / 2;
  const std::string problem =
      sent && key.is_lookup_bus[bus]
          ? "is not in the lookup table"
          : absl::StrFormat("is %s %d more time(s) than it is %s", sent ? "sent" : "received",
                            (sent ? entry.net : -entry.net).value(), sent ? "received" : "sent");
  const auto show = [](std::string* out, Fp value) { *out += FormatSigned(value); };
  return absl::FailedPreconditionError(
      absl::StrFormat("%s: (%s) %s", location, absl::StrJoin(tuple, ", ", show), problem));
}

absl::Status DescribeImbalance(const ProvingData& data, uint32_t bus, const Entry& entry,
                               ShardSource& source, Workspace& host) {
  const std::string name = absl::StrFormat(R"(bus "%s")", data.key().air.buses[bus].name);
  uint64_t instance = 0;
  const auto report_if_in_instance = [&](const InstanceView& view) {
    if (instance++ != entry.instance) return absl::OkStatus();
    ASSIGN_OR_RETURN(const std::vector<Fp> values, view.EvaluateRow(host, entry.row));
    std::vector<Fp> tuple;
    for (const NodeId element : view.spec.interactions[entry.interaction].tuple) {
      tuple.push_back(values[element]);
    }
    return MakeImbalanceError(
        data.key(), bus, entry,
        absl::StrFormat(R"(table "%s", %s, %s)", view.spec.name, name, view.GetRowName(entry.row)),
        tuple);
  };
  RETURN_IF_ERROR(ForEachInstance(data, source, host.store(), report_if_in_instance));
  const std::vector<uint64_t>& tuple = source.statement().messages.at(entry.row).tuple;
  return MakeImbalanceError(data.key(), bus, entry,
                            absl::StrFormat("the statement's message %d, %s", entry.row, name),
                            std::vector<Fp>(tuple.begin(), tuple.end()));
}

}  // namespace

BusAudit::BusAudit(const ProvingData& data, uint32_t bus, Workspace& host)
    : data_(data), bus_(bus), host_(host), buckets_(kBuckets) {}

void BusAudit::AddMessages(Fp key, Fp multiplicity) {
  Bucket& bucket = buckets_[MixKey(key) % kBuckets];
  bucket.sum = bucket.sum + multiplicity * Fp(MixKey(key));
  ++bucket.messages;
}

absl::Status BusAudit::AddMessages(const InstanceView& view) {
  return ForEachMessage(
      data_.key(), bus_, view, host_,
      [this](Fp key, Fp multiplicity, uint32_t, uint64_t) { AddMessages(key, multiplicity); });
}

// Selects unbalanced buckets, up to kMaxListedMessages messages. Empty if all are balanced.
std::vector<bool> BusAudit::ChooseBuckets() const {
  std::vector<bool> chosen;
  uint64_t messages = 0;
  for (uint64_t b = 0; b < kBuckets && messages < kMaxListedMessages; ++b) {
    if (buckets_[b].sum == Fp()) continue;
    chosen.resize(kBuckets);
    chosen[b] = true;
    messages += buckets_[b].messages;
  }
  return chosen;
}

absl::Status BusAudit::CheckBalance(ShardSource& source) {
  ForEachMessage(
      data_.key_ratio, bus_, source.statement(),
      [this](Fp key, Fp multiplicity, uint32_t, uint64_t) { AddMessages(key, multiplicity); });
  const std::vector<bool> chosen = ChooseBuckets();
  if (chosen.empty()) return absl::OkStatus();

  HashMap<uint64_t, Entry> unbalanced;
  uint64_t order = 0;
  uint64_t instance = 0;
  const auto list = [&](Fp key, Fp multiplicity, uint32_t interaction, uint64_t row) {
    if (!chosen[MixKey(key) % kBuckets]) return;
    const auto entry =
        unbalanced.try_emplace(key.value(), Entry{Fp(), order++, instance, interaction, row}).first;
    entry->second.net = entry->second.net + multiplicity;
    if (entry->second.net == Fp()) unbalanced.erase(entry);
  };
  const auto list_instance = [&](const InstanceView& view) {
    RETURN_IF_ERROR(ForEachMessage(data_.key(), bus_, view, host_, list));
    ++instance;
    return absl::OkStatus();
  };
  RETURN_IF_ERROR(ForEachInstance(data_, source, host_.store(), list_instance));
  ForEachMessage(data_.key_ratio, bus_, source.statement(), list);
  if (unbalanced.empty())
    return absl::InvalidArgumentError("the traces changed while they were read");
  const auto first =
      std::ranges::min_element(unbalanced, {}, [](const auto& pair) { return pair.second.order; });
  return DescribeImbalance(data_, bus_, first->second, source, host_);
}

}  // namespace spillway
