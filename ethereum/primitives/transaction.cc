#include "ethereum/primitives/transaction.h"

#include <utility>

#include "ethereum/primitives/reject.h"
#include "ethereum/primitives/rlp.h"
#include "zkvm/crypto/ecdsa.h"

namespace spillway::validator {
namespace {

constexpr char kSubject[] = "the transaction";
constexpr uint8_t kAuthorizationDomain = 5;

// Reads a list, each of whose items `read` takes from the reader.
template <class Read>
auto ReadList(RlpReader items, Arena& arena, const Read& read) {
  size_t count = 0;
  for (RlpReader counter = items; !counter.empty(); counter.Raw()) ++count;
  const std::span list(arena.New<decltype(read(items))>(count), count);
  for (auto& item : list) item = read(items);
  return list;
}

std::span<const Hash> ReadHashes(RlpReader items, Arena& arena) {
  return ReadList(items, arena, [](RlpReader& reader) { return reader.Hash32(); });
}

// Reads the last three items of a list, whose first was at `start`.
Signature ReadSignature(uint8_t domain, const uint8_t* start, RlpReader& fields) {
  const Signature signature = {.domain = domain,
                               .fields = {start, fields.rest().data()},
                               .y_parity = fields.Uint256(),
                               .r = fields.Uint256(),
                               .s = fields.Uint256()};
  fields.End();
  return signature;
}

Authorization ReadAuthorization(RlpReader& list) {
  RlpReader fields = list.List("an authorization");
  const uint8_t* const start = fields.rest().data();
  const Authorization authorization = {
      .chain_id = fields.Uint256(),
      .delegate = fields.Address20(),
      .nonce = fields.Uint64(),
      .signature = ReadSignature(kAuthorizationDomain, start, fields)};
  Require(authorization.signature.y_parity < U256{256},
          "an authorization has an RLP integer that is too large");
  return authorization;
}

// A legacy signature's v is 27 + parity, or 35 + 2 * chain + parity (EIP-155).
void SplitLegacyV(Transaction& transaction) {
  Signature& signature = transaction.signature;
  const U256 v = signature.y_parity;
  if (v >= U256{35}) {
    const U256 chain_id = (v - U256{35}) >> 1;
    RequireAtMost(chain_id, {UINT64_MAX}, "the chain id in the signature is too large");
    transaction.chain_id = signature.legacy_chain_id = chain_id.limb[0];
    signature.y_parity = {~v.limb[0] & 1};
  } else {
    signature.y_parity = v - U256{27};
  }
}

}  // namespace

std::optional<Address> Signature::RecoverSigner(Scratch& scratch) const {
  if (y_parity > U256{1} || s > crypto::kSecp256k1Order >> 1) return std::nullopt;
  RlpWriter message(scratch.Get(fields.size() + 3 * kRlpMaxPrefix));
  if (legacy_chain_id) {
    message.Uint64(0);
    message.Uint64(0);
    message.Uint64(*legacy_chain_id);
  }
  message.Raw(fields);
  message.CloseList();
  if (domain != 0) message.Byte(domain);
  return RecoverAddress(ToWord(Keccak256(message.bytes())), r, s, !y_parity.IsZero());
}

std::optional<Address> RecoverAddress(const U256& hash, const U256& r, const U256& s, bool odd_y) {
  const std::optional<crypto::PublicKey> key = crypto::RecoverSecp256k1(hash, r, s, odd_y);
  if (!key) return std::nullopt;
  alignas(8) uint8_t bytes[2 * U256::kBytes];
  key->x.ToBigEndian(bytes);
  key->y.ToBigEndian(bytes + U256::kBytes);
  return HashToAddress(Keccak256(bytes));
}

Transaction Transaction::Decode(Bytes encoding, Arena& arena) {
  using enum TransactionType;
  Transaction transaction = {};
  if (encoding[0] < kRlpList) {
    transaction.type = static_cast<TransactionType>(encoding[0]);
    if (transaction.type == kLegacy || transaction.type > kSetCode) {
      RejectValue<uint64_t>("the transaction's type is unknown", encoding[0], "1 to ",
                            std::to_underlying(kSetCode));
    }
    encoding = encoding.subspan(1);
  }
  const TransactionType type = transaction.type;
  RlpReader fields = RlpReader::FromList(encoding, kSubject);
  const uint8_t* const start = fields.rest().data();

  if (type != kLegacy) transaction.chain_id = fields.Uint64();
  transaction.nonce = fields.Uint64();
  transaction.max_priority_fee = fields.Uint256();
  transaction.max_fee = type >= kDynamicFee ? fields.Uint256() : transaction.max_priority_fee;
  transaction.gas_limit = fields.Uint64();
  if (RlpReader(fields).String().empty()) {
    Require(type < kBlob, "a blob or set-code transaction cannot create a contract");
    fields.String();
  } else {
    transaction.to = fields.Address20();
  }
  transaction.value = fields.Uint256();
  transaction.data = fields.String();
  if (type != kLegacy) {
    transaction.access_list = ReadList(fields.List("the access list"), arena, [&](RlpReader& list) {
      RlpReader pair = list.List();
      const AccessListEntry entry = {pair.Address20(), ReadHashes(pair.List(), arena)};
      pair.End();
      return entry;
    });
  }
  if (type == kBlob) {
    transaction.max_blob_fee = fields.Uint256();
    transaction.blob_hashes = ReadHashes(fields.List(), arena);
  }
  if (type == kSetCode) {
    transaction.authorizations = ReadList(fields.List(), arena, ReadAuthorization);
  }
  transaction.signature = ReadSignature(static_cast<uint8_t>(type), start, fields);
  if (type == kLegacy) SplitLegacyV(transaction);
  return transaction;
}

}  // namespace spillway::validator
