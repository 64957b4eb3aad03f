#include "ethereum/primitives/header.h"

#include <algorithm>
#include <string>

#include "ethereum/primitives/reject.h"
#include "ethereum/primitives/rlp.h"
#include "zkvm/crypto/accelerators.h"

namespace spillway::validator {
namespace {

using crypto::U128;
using crypto::U384;

constexpr size_t kFrontierFields = 15;
constexpr size_t kCancunFields = 20;
constexpr size_t kPragueFields = 21;
constexpr size_t kMaxExtraData = 32;
constexpr uint64_t kMinGasLimit = 5000;
constexpr uint64_t kGasLimitBoundDivisor = 1024;
constexpr uint64_t kBlobBaseCost = uint64_t{1} << 13;  // EIP-7918
constexpr Hash kEmptyOmmersHash =
    crypto::HashFromHex("1dcc4de8dec75d7aab85b567b6ccd41ad312451b948a7413f0a142fd40d49347");

// EIP-1559
U384 ComputeBaseFee(const Header& parent) {
  const U384 fee = parent.base_fee.Resize<6>();
  const uint64_t target = parent.gas_limit / 2;
  if (parent.gas_used == target) return fee;
  const bool rises = parent.gas_used > target;
  const uint64_t distance = rises ? parent.gas_used - target : target - parent.gas_used;
  const U384 change = crypto::Quotient(fee * U384{distance}, U384{target}) >> 3;
  return rises ? fee + std::max(change, U384{1}) : fee - change;
}

// EIP-4844, with the reserve price of EIP-7918. The schedule is the child's.
U128 ComputeExcessBlobGas(const Header& parent, const Fork& fork) {
  const BlobSchedule& blobs = fork.blobs;
  const U128 total = U128{parent.excess_blob_gas} + parent.blob_gas_used;
  if (total < blobs.target * kGasPerBlob) return 0;
  if (fork.rules >= Rules::kOsaka &&
      parent.base_fee.Resize<6>() * U384{kBlobBaseCost} >
          ComputeBlobBaseFee(parent.excess_blob_gas, blobs).Resize<6>() * U384{kGasPerBlob}) {
    return parent.excess_blob_gas +
           U128{parent.blob_gas_used} * (blobs.max - blobs.target) / blobs.max;
  }
  return total - blobs.target * kGasPerBlob;
}

}  // namespace

Header Header::Decode(Bytes encoding) {
  RlpReader fields = RlpReader::FromList(encoding, "the header");
  Header header = {
      .field_count = kFrontierFields,
      .parent_hash = fields.Hash32(),
      .ommers_hash = fields.Hash32(),
      .coinbase = fields.Address20(),
      .state_root = fields.Hash32(),
      .transactions_root = fields.Hash32(),
      .receipts_root = fields.Hash32(),
      .bloom = fields.String(kBloomBytes),
      .difficulty = fields.Uint256(),
      .number = fields.Uint64(),
      .gas_limit = fields.Uint64(),
      .gas_used = fields.Uint64(),
      .timestamp = fields.Uint64(),
      .extra_data = fields.String(),
      .prev_randao = fields.Hash32(),
      .nonce = Load(fields.String(sizeof(uint64_t)).data()),
  };
  const auto has_more = [&] {
    if (fields.empty()) return false;
    ++header.field_count;
    return true;
  };
  if (has_more()) header.base_fee = fields.Uint256();
  if (has_more()) header.withdrawals_root = fields.Hash32();
  if (has_more()) header.blob_gas_used = fields.Uint64();
  if (has_more()) header.excess_blob_gas = fields.Uint64();
  if (has_more()) header.parent_beacon_root = fields.Hash32();
  if (has_more()) header.requests_hash = fields.Hash32();
  while (has_more()) fields.Raw();
  return header;
}

const Fork& GetSupportedFork(const Header& header, const Chain& chain) {
  const Fork& fork = chain.FindFork(header.timestamp);
  Require(fork.rules != Rules::kUnsupported, "unsupported fork:", fork.name);
  Require(header.field_count <= kPragueFields || &fork != &chain.forks.back(),
          "unsupported fork: the header has fields from one after", fork.name);
  const size_t field_count = fork.rules >= Rules::kPrague ? kPragueFields : kCancunFields;
  if (header.field_count != field_count) {
    const std::string rule =
        std::string("the header has the wrong number of fields for ") + fork.name;
    RejectValue(rule.c_str(), header.field_count, "", field_count);
  }
  return fork;
}

void CheckHeader(const Header& header, const Header& parent, const Fork& fork) {
  RequireAtLeast(header.number, 1, "the block number is that of the genesis block");
  RequireEqual(header.number, parent.number + 1, "the block number does not follow the parent's");
  if (header.timestamp <= parent.timestamp) {
    RejectValue("the timestamp is not after the parent's", header.timestamp, "more than ",
                parent.timestamp);
  }
  RequireAtMost(header.extra_data.size(), kMaxExtraData, "the extra data has too many bytes");
  RequireEqual(header.difficulty, {}, "the difficulty is not zero");
  RequireEqual(header.nonce, 0, "the header's nonce is not zero");
  RequireEqual(header.ommers_hash, kEmptyOmmersHash,
               "the ommers hash is not that of an empty list");

  const auto [low, high] = std::minmax(header.gas_limit, parent.gas_limit);
  RequireAtLeast(header.gas_limit, kMinGasLimit, "the header's gas limit is too low");
  RequireAtMost(header.gas_limit, INT64_MAX, "the header's gas limit is too high");
  const uint64_t change_bound = parent.gas_limit / kGasLimitBoundDivisor;
  if (high - low >= change_bound) {
    RejectValue("the change from the parent's gas limit is too large", high - low, "less than ",
                change_bound);
  }
  RequireAtMost(header.gas_used, header.gas_limit, "the gas used is over the gas limit");
  RequireEqual(header.base_fee.Resize<6>(), ComputeBaseFee(parent),
               "the base fee does not follow from the parent");
  const U128 excess_blob_gas = ComputeExcessBlobGas(parent, fork);
  RequireEqual(
      crypto::UInt<2>{header.excess_blob_gas},
      {static_cast<uint64_t>(excess_blob_gas), static_cast<uint64_t>(excess_blob_gas >> 64)},
      "the excess blob gas does not follow from the parent");
}

// The Taylor series of e^(excess / fraction), rounded as the EIP rounds it.
U256 ComputeBlobBaseFee(uint64_t excess_blob_gas, const BlobSchedule& blobs) {
  const U384 fraction = {blobs.update_fraction};
  const U384 overflow = fraction << 256;
  U384 sum = {};
  U384 term = fraction;
  for (uint64_t i = 1; !term.IsZero(); ++i) {
    sum = sum + term;
    if (sum >= overflow) return ~U256{};
    term = crypto::Quotient(term * U384{excess_blob_gas}, U384{blobs.update_fraction * i});
  }
  return crypto::Quotient(sum, fraction).Resize<4>();
}

}  // namespace spillway::validator
