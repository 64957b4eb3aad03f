// RlpWriter. The host links it without the rest of the validator.
#include "ethereum/primitives/rlp.h"

namespace spillway::validator {

void RlpWriter::Prefix(uint8_t kind, size_t length) {
  if (length > kRlpMaxShort) {
    const size_t mark = size();
    BigEndian(length);
    length = kRlpMaxShort + size() - mark;
  }
  Byte(kind + length);
}

void RlpWriter::Uint64(uint64_t value) {
  const size_t mark = size();
  BigEndian(value);
  CloseString(mark);
}

void RlpWriter::Uint256(const U256& value) {
  const size_t mark = size();
  int top = 3;
  while (top > 0 && value.limb[top] == 0) --top;
  for (int i = 0; i < top; ++i) Store(Reserve(8), crypto::ByteSwap(value.limb[i]));
  BigEndian(value.limb[top]);
  CloseString(mark);
}

}  // namespace spillway::validator
