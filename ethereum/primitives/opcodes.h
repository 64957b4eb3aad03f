// The EVM's instruction set, as of Osaka.
#ifndef SPILLWAY_ETHEREUM_PRIMITIVES_OPCODES_H_
#define SPILLWAY_ETHEREUM_PRIMITIVES_OPCODES_H_

#include <cstdint>

namespace spillway::validator {

// clang-format off
enum Opcode : uint8_t {
  kStop = 0x00, kAdd, kMul, kSub, kDiv, kSDiv, kMod, kSMod, kAddMod, kMulMod, kExp, kSignExtend,
  kLt = 0x10, kGt, kSLt, kSGt, kEq, kIsZero, kAnd, kOr, kXor, kNot, kByte, kShl, kShr, kSar, kClz,
  kKeccak256 = 0x20,
  kAddress = 0x30, kBalance, kOrigin, kCaller, kCallValue, kCallDataLoad, kCallDataSize,
      kCallDataCopy, kCodeSize, kCodeCopy, kGasPrice, kExtCodeSize, kExtCodeCopy, kReturnDataSize,
      kReturnDataCopy, kExtCodeHash,
  kBlockHash = 0x40, kCoinbase, kTimestamp, kNumber, kPrevRandao, kGasLimit, kChainId, kSelfBalance,
      kBaseFee, kBlobHash, kBlobBaseFee,
  kPop = 0x50, kMLoad, kMStore, kMStore8, kSLoad, kSStore, kJump, kJumpI, kPc, kMSize, kGas,
      kJumpDest, kTLoad, kTStore, kMCopy, kPush0,
  kDup1 = 0x80,
  kSwap1 = 0x90,
  kLog0 = 0xa0,
  kCreate = 0xf0, kCall, kCallCode, kReturn, kDelegateCall, kCreate2,
  kStaticCall = 0xfa,
  kRevert = 0xfd, kInvalid, kSelfDestruct,
};
// clang-format on

}  // namespace spillway::validator

#endif  // SPILLWAY_ETHEREUM_PRIMITIVES_OPCODES_H_
