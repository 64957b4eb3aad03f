#include "stark/prover/ranks.h"

#include <algorithm>
#include <cstring>
#include <functional>
#include <string>
#include <utility>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "stark/hash/hash.h"
#include "stark/protocol/shape.h"
#include "stark/protocol/transcript.h"
#include "stark/strategy/status_tags.h"
#include "util/status_macros.h"

namespace spillway {
namespace {

constexpr uint8_t kSuspectBit = 0x80;

// Encodes one byte with the status code and kSuspectBit, followed by either the error message or
// each shard's index, length and words.
Ranks::Bytes Encode(const absl::StatusOr<WordsByShard>& local_result) {
  Ranks::Bytes bytes(local_result.status().message().begin(),
                     local_result.status().message().end());
  if (local_result.ok()) {
    Words all;
    for (const auto& [index, words] : *local_result) {
      all.insert(all.end(), {index, words.size()});
      all.append_range(words);
    }
    bytes = ToBytes(all);
  }
  const uint8_t flags = HasTag(local_result.status(), kSuspectTag) ? kSuspectBit : 0;
  bytes.insert(bytes.begin(), static_cast<uint8_t>(local_result.status().code()) | flags);
  return bytes;
}

absl::Status ReadShards(std::span<const uint8_t> bytes, WordsByShard& all) {
  ASSIGN_OR_RETURN(const Words words, FromBytes(bytes));
  for (WordReader reader(words); !reader.rest().empty();) {
    ASSIGN_OR_RETURN(const WordSpan head, reader.Take(2));
    ASSIGN_OR_RETURN(const WordSpan shard, reader.Take(head[1]));
    all[head[0]].assign_range(shard);
  }
  return absl::OkStatus();
}

absl::Status MakeGatherError() {
  return absl::InternalError("all_gather did not return what the ranks sent");
}

// Gathers every rank's `bytes`, none of them empty. Each rank appends its Ranks::count, so that all
// ranks detect a mismatch in the same call.
absl::StatusOr<std::vector<Ranks::Bytes>> GatherBytes(const Ranks& ranks, Ranks::Bytes bytes) {
  AppendBytes(Words{ranks.count}, bytes);
  absl::StatusOr<std::vector<Ranks::Bytes>> gathered = ranks.all_gather(bytes);
  if (!gathered.ok()) return AddTag(gathered.status(), kCallerErrorTag);
  if (gathered->empty()) return MakeGatherError();
  for (size_t rank = 0; rank < gathered->size(); ++rank) {
    Ranks::Bytes& received = (*gathered)[rank];
    uint64_t rank_count = 0;
    if (received.size() <= sizeof(rank_count)) return MakeGatherError();
    std::memcpy(&rank_count, &received[received.size() - sizeof(rank_count)], sizeof(rank_count));
    received.resize(received.size() - sizeof(rank_count));
    if (rank_count == gathered->size()) continue;
    return absl::InvalidArgumentError(absl::StrFormat(
        "rank count mismatch: rank %d has Ranks::count = %d, but all_gather returned %d results",
        rank, rank_count, gathered->size()));
  }
  if (gathered->size() != ranks.count) return MakeGatherError();
  return gathered;
}

absl::Status DecodeError(uint32_t rank, std::span<const uint8_t> bytes) {
  const absl::Status error(
      static_cast<absl::StatusCode>(bytes.front() & ~kSuspectBit),
      absl::StrCat("rank ", rank, ": ", std::string(bytes.begin() + 1, bytes.end())));
  return (bytes.front() & kSuspectBit) != 0 ? AddTag(error, kSuspectTag) : error;
}

// Every rank's `words`, by rank. All ranks send equally many.
absl::StatusOr<WordsByShard> GatherWords(const Ranks& ranks, const Words& words) {
  ASSIGN_OR_RETURN(WordsByShard by_rank, Exchange(ranks, WordsByShard{{ranks.rank, words}}));
  for (uint32_t rank = 0; rank < ranks.count; ++rank) {
    if (!by_rank.contains(rank)) {
      return absl::InvalidArgumentError(absl::StrFormat(
          "rank mismatch: none of the %d processes has Ranks::rank = %d", ranks.count, rank));
    }
    if (by_rank[rank].size() != words.size()) return MakeGatherError();
  }
  return by_rank;
}

// Fails if a rank's `words` differ from rank 0's. `describe` formats one rank's for the message.
absl::Status CompareWords(const Ranks& ranks, const char* subject, const Words& words,
                          const std::function<std::string(const Words&)>& describe) {
  ASSIGN_OR_RETURN(const WordsByShard by_rank, GatherWords(ranks, words));
  for (const auto& [rank, rank_words] : by_rank) {
    if (rank_words == by_rank.at(0)) continue;
    return absl::InvalidArgumentError(
        absl::StrFormat("%s mismatch between ranks: rank 0 has %s, rank %d has %s", subject,
                        describe(by_rank.at(0)), rank, describe(rank_words)));
  }
  return absl::OkStatus();
}

std::string DescribeParameters(const Words& words) {
  return FormatParameters(
      {static_cast<Hash>(words[0]), static_cast<int>(words[1]), static_cast<int>(words[2])});
}

std::string DescribeDigest(const Words& words) { return "digest " + FormatHex(words); }

absl::Status CompareDigests(const Ranks& ranks, const char* subject, const Digest& digest) {
  return CompareWords(ranks, subject, {digest.begin(), digest.end()}, DescribeDigest);
}

}  // namespace

absl::Status Validate(const Ranks& ranks) {
  if (ranks.rank < ranks.count && (ranks.count == 1 || ranks.all_gather)) return absl::OkStatus();
  return absl::InvalidArgumentError(
      absl::StrFormat("invalid Ranks (rank=%d, count=%d): rank must be below count, and all_gather "
                      "must be set if count > 1",
                      ranks.rank, ranks.count));
}

absl::StatusOr<WordsByShard> Exchange(const Ranks& ranks,
                                      absl::StatusOr<WordsByShard> local_result) {
  if (ranks.count == 1) return local_result;
  const absl::StatusOr<std::vector<Ranks::Bytes>> gathered =
      GatherBytes(ranks, Encode(local_result));
  if (HasTag(local_result.status(), kCallerErrorTag)) return local_result;
  RETURN_IF_ERROR(gathered.status());
  WordsByShard all;
  absl::Status suspect_error;
  for (uint32_t rank = 0; rank < ranks.count; ++rank) {
    const std::span<const uint8_t> bytes = (*gathered)[rank];
    if (absl::Status error = bytes.front() == 0 ? absl::OkStatus() : DecodeError(rank, bytes);
        !error.ok()) {
      if (!HasTag(error, kSuspectTag)) return error;
      suspect_error.Update(error);
    } else if (!ReadShards(bytes.subspan(1), all).ok()) {
      return MakeGatherError();
    }
  }
  RETURN_IF_ERROR(suspect_error);
  return all;
}

absl::Status AllGatherStatus(const Ranks& ranks, const absl::Status& local_result) {
  return (local_result.ok() ? Exchange(ranks, WordsByShard()) : Exchange(ranks, local_result))
      .status();
}

absl::Status CompareKeys(const Ranks& ranks, const KeyData& key,
                         const std::vector<uint64_t>& public_values) {
  if (ranks.count == 1) return absl::OkStatus();
  const auto& [hash, blowup, security_bits] = key.parameters;
  const Words parameters = {std::to_underlying(hash), static_cast<uint64_t>(blowup),
                            static_cast<uint64_t>(security_bits)};
  RETURN_IF_ERROR(CompareWords(ranks, "parameter", parameters, DescribeParameters));
  RETURN_IF_ERROR(CompareDigests(ranks, "key", key.digest));
  return CompareDigests(ranks, "statement (public values)", HashWords(key.hash(), public_values));
}

absl::Status CompareStatements(const Ranks& ranks, const KeyData& key, const Statement& statement,
                               uint64_t end_index) {
  if (ranks.count == 1) return absl::OkStatus();
  ASSIGN_OR_RETURN(const WordsByShard end_indices, GatherWords(ranks, {end_index}));
  const auto [first, last] =
      std::ranges::minmax_element(end_indices, {}, &WordsByShard::value_type::second);
  if (last->second[0] >= first->second[0] + ranks.count) {
    return absl::InvalidArgumentError(absl::StrFormat(
        "shard count mismatch between ranks: rank %d has no shard %d, but rank %d has shard %d",
        first->first, first->second[0], last->first, last->second[0] - ranks.count));
  }
  RETURN_IF_ERROR(AllGatherStatus(ranks, CheckStatement(key, statement)));
  return CompareDigests(ranks, "statement (messages)",
                        HashWords(key.hash(), SerializeStatement(statement)));
}

}  // namespace spillway
