"""Usage: verify_guest.py MINIMUM_BITS KEY OUTPUT PROOF

Checks a proof that the key's guest exits 0 with the bytes of the file OUTPUT, from docs/formats.md
alone. For a block, OUTPUT holds the 32 bytes of its hash.
"""

import struct
import sys
from pathlib import Path

from formats import Key, Rejected, read_statement
from verify import verify

OUTPUT_BUS = 6


def encode_statement(output: bytes) -> bytes:
    messages = (struct.pack("<QqQQ", OUTPUT_BUS, -1, position, byte)
                for position, byte in enumerate(output))
    return struct.pack("<Q", len(output)) + b"".join(messages)


def main(minimum_bits: str, key_path: str, output_path: str, proof_path: str) -> int:
    try:
        key = Key(Path(key_path).read_bytes())
        statement = read_statement(key, encode_statement(Path(output_path).read_bytes()))
        bits = verify(key, statement, Path(proof_path).read_bytes(), int(minimum_bits))
    except Rejected as reason:
        print(f"rejected: {reason}")
        return 1
    print(f"accepted: {bits:.3f}")
    return 0


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]) if len(sys.argv) == 5 else __doc__)
